"""The folder that an export fills."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from facewright.core.folders import LOCK, locked, require_vacant
from facewright.synth.dataset.stored import StoredDataset

log = logging.getLogger(__name__)

UNFINISHED = ".unfinished-export"


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Yield a new hidden folder to write in, whose contents move up into `out` only once they are whole."""
    _leftovers(out)
    with locked(out):
        leftovers = _leftovers(out)
        with TemporaryDirectory(prefix=f"{UNFINISHED}-", dir=out) as name:
            yield Path(name)
            _leftovers(out)  # files may have been put there since
            for path in sorted(Path(name).iterdir(), key=lambda path: (path.name != "images", path.is_file())):
                path.rename(out / path.name)  # the images before the files that list them
        for leftover in leftovers:
            _remove_repeats(leftover, out)
            if leftover.exists():
                log.warning("%s is left from an earlier export, and holds files that this one does not", leftover)
    (out / LOCK).unlink(missing_ok=True)  # from here on, the export's own files keep other commands out


def _leftovers(out: Path) -> list[Path]:
    """The hidden folders of exports that were killed. Anything else in `out` is refused."""
    found = [path for path in out.glob(f"{UNFINISHED}*") if path.is_dir() and not path.is_symlink()]
    require_vacant(out, *(path.name for path in found))
    return found


def _remove_repeats(leftover: Path, export: Path) -> None:
    """Delete the files in `leftover` that the whole `export` repeats or continues, and any emptied folders."""
    for path in list(leftover.iterdir()):
        twin = export / path.name
        if path.is_symlink():
            continue
        if path.is_dir():
            _remove_repeats(path, twin)
        elif twin.is_file() and _starts_with(twin, path):
            path.unlink()
    if not any(leftover.iterdir()):
        leftover.rmdir()


def _starts_with(whole: Path, start: Path) -> bool:
    with whole.open("rb") as one, start.open("rb") as other:
        return all(one.read(len(block)) == block for block in iter(lambda: other.read(1 << 20), b""))


def records(split: str, dataset: StoredDataset) -> Iterator[dict[str, Any]]:
    """Yield the `dataset`'s records, with a progress bar that is titled `split`."""
    yield from tqdm(dataset.records(), split, dataset.manifest["count"], unit=" images", disable=None)


def link_images(split: str, dataset: StoredDataset, folder: Path) -> Iterator[tuple[PurePosixPath, dict[str, Any]]]:
    """Link or copy each image of a `split`'s `dataset` into `folder`, and yield its path there with its record."""
    for index, record in enumerate(records(split, dataset)):
        source = dataset.image_file(record)
        name = PurePosixPath("images", split, f"{index // 1000:03d}", f"{index:06d}{source.suffix}")
        if index % 1000 == 0:
            (folder / name.parent).mkdir(parents=True)
        try:
            os.link(source.resolve() if source.is_symlink() else source, folder / name)
        except OSError:  # another disk, or one without links
            shutil.copyfile(source, folder / name)
        yield name, record
