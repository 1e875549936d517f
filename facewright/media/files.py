"""The photos and videos that a command's paths lead to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.images import IMAGE_SUFFIXES
from facewright.media.search import find_files

_COUNTED_SUFFIXES = frozenset({".3gp", ".avi", ".m4v", ".mov", ".mp4"})  # the others' frame counts are estimates
VIDEO_SUFFIXES = _COUNTED_SUFFIXES | {".m2ts", ".mkv", ".mpeg", ".mpg", ".mts", ".webm", ".wmv"}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def find_media(path: Path) -> Sequence[Path]:
    """A file itself, or a folder's photos and videos."""
    if not path.is_dir():
        return [path]
    if not (found := find_files(path, IMAGE_SUFFIXES | VIDEO_SUFFIXES)):
        raise InputError(f"{path}: the folder holds no photos or videos")
    return found


@contextmanager
def open_video(path: Path) -> Iterator[tuple[Iterator[NDArray[np.uint8]], float]]:
    """A video's upright RGB frames, and how many it shows in a second."""
    with path.open("rb") as file:  # as a stream, so that FFmpeg never takes the name for an address or a pattern
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        capture = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        try:
            capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
            if not capture.grab():
                raise InputError(f"{path}: not a video that can be read")
            yield _frames(capture, path), capture.get(cv2.CAP_PROP_FPS) or 25.0
        finally:
            capture.release()


def _frames(capture: cv2.VideoCapture, path: Path) -> Iterator[NDArray[np.uint8]]:
    listed, count = capture.get(cv2.CAP_PROP_FRAME_COUNT), 0
    more, frame = capture.retrieve()
    while more:
        yield np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
        (more, frame), count = capture.read(), count + 1
    if path.suffix.lower() in _COUNTED_SUFFIXES and count < 0.9 * listed:
        raise InputError(f"{path}: the video breaks off after {count} of its {listed:.0f} frames")


class VideoFile:
    """Writes RGB frames to an MP4 file."""

    def __init__(self, path: Path, rate: float) -> None:
        self.path, self.rate, self._writer = path, rate, cv2.VideoWriter()

    def write(self, frame: NDArray[np.uint8]) -> None:
        name, codec, size = str(self.path.absolute()), cv2.VideoWriter.fourcc(*"mp4v"), frame.shape[1::-1]
        if not self._writer.isOpened() and not self._writer.open(name, cv2.CAP_FFMPEG, codec, self.rate, size):
            raise InputError(f"{self.path}: cannot write the video")
        self._writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._writer.release()
        if kind is KeyboardInterrupt:  # or it would pass for the whole video
            self.path.unlink(missing_ok=True)
