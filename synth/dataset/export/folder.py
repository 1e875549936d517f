"""The folder that an export fills."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from tqdm import tqdm

from facewright.synth.dataset.stored import StoredDataset
from facewright.synth.folders import locked, require_vacant

UNFINISHED = ".unfinished-export"


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A hidden folder to write in, whose contents move up into `out` only once they are whole."""
    require_vacant(out, UNFINISHED)
    with locked(out):
        require_vacant(out, UNFINISHED)
        folder = out / UNFINISHED
        if folder.exists():  # left by an export that was killed
            shutil.rmtree(folder)
        folder.mkdir()
        try:
            yield folder
            for path in sorted(folder.iterdir(), key=lambda path: (path.name != "images", path.is_file())):
                path.rename(out / path.name)  # the images before the files that list them
        finally:
            shutil.rmtree(folder)


def records(split: str, dataset: StoredDataset) -> Iterator[dict[str, Any]]:
    """The dataset's records, with a progress bar."""
    yield from tqdm(dataset.records(), split, len(dataset), unit=" images", disable=None)


def link_images(split: str, dataset: StoredDataset, folder: Path) -> Iterator[tuple[PurePosixPath, dict[str, Any]]]:
    """Hard-link each image into `folder`, or copy it where that fails, and give its path there with its record."""
    for index, record in enumerate(records(split, dataset)):
        source = dataset.folder / record["file_name"]
        name = PurePosixPath("images", split, f"{index // 1000:03d}", f"{index:06d}{source.suffix}")
        if index % 1000 == 0:
            (folder / name.parent).mkdir(parents=True)
        try:
            os.link(source, folder / name)
        except OSError:  # another disk, or one without links
            shutil.copyfile(source, folder / name)
        yield name, record
