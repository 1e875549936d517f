"""The photos and videos that a command's paths lead to."""

from collections.abc import Sequence
from pathlib import Path

from facewright.core.errors import InputError
from facewright.media.images import IMAGE_SUFFIXES
from facewright.media.search import find_files

VIDEO_SUFFIXES = {
    ".3gp",
    ".avi",
    ".flv",
    ".m2ts",
    ".m4v",
    ".mkv",
    ".mov",
    ".mp4",
    ".mpeg",
    ".mpg",
    ".mts",
    ".ogv",
    ".ts",
    ".webm",
    ".wmv",
}


def is_video(path: Path) -> bool:
    """Whether the suffix of `path` is a video's."""
    return path.suffix.lower() in VIDEO_SUFFIXES


def find_media(path: Path) -> Sequence[Path]:
    """The file at `path` itself, or the photos and videos in and below the folder there."""
    if not path.is_dir():
        return [path]
    if not (found := find_files(path, IMAGE_SUFFIXES | VIDEO_SUFFIXES)):
        raise InputError(f"{path}: the folder holds no photos or videos")
    return found
