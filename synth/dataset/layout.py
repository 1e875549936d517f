"""The names of a dataset's files."""

import re

METADATA, PREVIEW = "metadata.jsonl", "preview.html"
UNFINISHED = ".unfinished"  # work in progress stays in a hidden folder, which other programs' loaders pass over

_NUMBERED = re.compile(r"(\w+)/[0-9]{3,}/([0-9]{6,})\.\w+")


def folder_of(name: str) -> str:
    """The folder for a sample's `image`, or for the per-pixel label of that `name`."""
    return "images" if name == "image" else name


def file_name_of(name: str, index: int, suffix: str) -> str:
    """Return the name, with its `suffix`, of sample `index`'s `image` or per-pixel label of that `name`."""
    return f"{folder_of(name)}/{index // 1000:03d}/{index:06d}{suffix}"


def place_of(file_name: str) -> tuple[str, int] | None:
    """The folder and the sample's index in a `file_name` of the form that `file_name_of` gives."""
    match = _NUMBERED.fullmatch(file_name)
    return (match[1], int(match[2])) if match else None
