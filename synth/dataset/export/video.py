"""Sequences as video: `<split>/000000.mp4`, and `<split>/000000.jsonl` with a line of labels for each frame."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

import cv2
import orjson
from tqdm import tqdm

from facewright.core.errors import InputError
from facewright.synth.dataset.export.keypoints import KeypointScheme
from facewright.synth.dataset.metadata import labels_in
from facewright.synth.dataset.stored import StoredDataset


def write_videos(splits: Mapping[str, StoredDataset], scheme: KeypointScheme, folder: Path) -> None:
    """Write each sequence of the `splits` into `folder`. Its lines keep every label, whatever the `scheme`."""
    from facewright.media.video import TimedFrame  # PyAV is slow to import
    from facewright.media.video_writer import writing_video

    for split, dataset in splits.items():
        sequences = _sequences(dataset)
        rate = Fraction(dataset.fps).limit_denominator(1001)
        (folder / split).mkdir()
        for number, indices in tqdm(sequences.items(), split, unit=" sequences", disable=None):
            path = folder / split / f"{number:06d}.mp4"
            with (
                path.open("wb") as file,
                writing_video(file, rate) as write,
                path.with_suffix(".jsonl").open("wb") as lines,
            ):
                for frame, record in enumerate(map(dataset.record, indices)):
                    image = dataset.image(record)
                    pixels = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else image
                    write(TimedFrame(frame, pixels, frame / rate, 1 / rate))  # type: ignore[arg-type]
                    lines.write(orjson.dumps(labels_in(record), option=orjson.OPT_APPEND_NEWLINE))


def _sequences(dataset: StoredDataset) -> dict[int, list[int]]:
    """The indices of each sequence's frames, in their order, however the lines have been sorted."""
    frames: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, record in enumerate(dataset.records()):
        if not all(type(record.get(key)) is int for key in ("sequence", "frame")):
            raise InputError(
                f"{dataset.folder / record['file_name']} is no frame of a sequence; "
                "for video, render with sequence.frames=60 or task=driver"
            )
        frames[record["sequence"]].append((record["frame"], index))
    for number, own in frames.items():
        own.sort()
        if [frame for frame, _ in own] != list(range(len(own))):
            raise InputError(f"{dataset.folder}: the frames of sequence {number} are not numbered from 0 without a gap")
    return {number: [index for _, index in own] for number, own in frames.items()}
