"""WebDataset: `<split>-000000.tar` and on, in which each sample keeps its image file and all its labels.

Per-pixel labels are `.npy` arrays, which WebDataset's image decoders would otherwise turn into 8-bit colour.
`parts.json` names the values of any segmentation.
"""

import io
import tarfile
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from facewright.synth.dataset.export.folder import records
from facewright.synth.dataset.export.keypoints import KeypointScheme
from facewright.synth.dataset.metadata import labels_in, map_files
from facewright.synth.dataset.stored import StoredDataset

SAMPLES_PER_SHARD = 1000


def write_shards(splits: Mapping[str, StoredDataset], scheme: KeypointScheme, folder: Path) -> None:
    """Write the `splits` into `folder` as WebDataset shards. They keep every label, whatever the `scheme`."""
    for split, dataset in splits.items():
        if "parts" in dataset.manifest and "segmentation" in map_files(next(dataset.records(), {})):
            (folder / "parts.json").write_bytes(orjson.dumps(dataset.manifest["parts"], option=orjson.OPT_INDENT_2))
        rest = enumerate(records(split, dataset))
        for shard, first in enumerate(rest):
            with tarfile.open(folder / f"{split}-{shard:06d}.tar", "w") as archive:
                for index, record in chain([first], islice(rest, SAMPLES_PER_SHARD - 1)):
                    for suffix, data in _files(dataset, record):
                        member = tarfile.TarInfo(f"{index:06d}{suffix}")
                        member.size = len(data)
                        archive.addfile(member, io.BytesIO(data))


def _files(dataset: StoredDataset, record: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    image = dataset.image_file(record)
    yield image.suffix, image.read_bytes()
    yield ".json", orjson.dumps(labels_in(record))
    if maps := map_files(record):
        sample: Mapping[str, Any] = dataset.sample(record)
        for name in maps:
            array = io.BytesIO()
            np.save(array, sample[name])
            yield f".{name}.npy", array.getvalue()
