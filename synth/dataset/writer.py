"""Write a dataset so that it can be resumed or extended, and never looks whole before it is."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from facewright.synth.dataset import manifest as manifests
from facewright.synth.dataset.encoding import Encoding
from facewright.synth.dataset.manifest import Manifest, differences, read_manifest, write_manifest
from facewright.synth.dataset.preview import write_preview
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import METADATA, StoredDataset
from facewright.synth.errors import InputError
from facewright.synth.folders import locked, require_vacant
from facewright.synth.parallel import ordered_map
from facewright.synth.version import VERSION

# Work in progress stays in a hidden folder, which other programs' loaders pass over.
UNFINISHED, PREVIEW = ".unfinished", "preview.html"

_TASK_PIXELS = 256 * 128**2  # in one task for a worker: about half a second of work
_IMAGE_PIXELS = 128**2  # what an image costs over and above its pixels
_TASKS_IN_PROCESS = 3  # so few are done before workers could have started


@dataclass(frozen=True)
class DatasetWriter:
    config: Mapping[str, Any]  # for the manifest; a folder is only continued with the same one, `count` aside
    encoding: Encoding = Encoding()
    jobs: int | None = None

    def write(self, dataset: RenderedDataset, folder: Path, shares: Mapping[str, float] | None = None) -> int:
        """Returns the number of images. With `shares`, each split is a dataset in a sub-folder of its own."""
        if not shares:
            return self._write_images(dataset, folder)
        splits = dataset.splits(shares)
        if empty := [name for name, split in splits.items() if not len(split)]:
            raise InputError(f"count={len(dataset)} leaves no image for the {empty[0]} split")
        manifest = self._manifest(dataset, sum(map(len, splits.values())), list(splits))
        with _claimed(folder, manifest) as is_done:
            for name, split in splits.items():
                self._write_images(split, folder / name)
            if not is_done:
                write_manifest(folder, manifest)
        return manifest["count"]

    def _manifest(self, dataset: RenderedDataset, count: int, splits: list[str]) -> Manifest:
        return Manifest(
            format=manifests.FORMAT,
            format_version=manifests.FORMAT_VERSION,
            complete=True,
            count=count,
            splits=splits,
            shuffled=dataset.sweep.is_shuffled,
            generator=VERSION,
            sources=dataset.sources,
            config=dict(self.config),
        )

    def _write_images(self, dataset: RenderedDataset, folder: Path) -> int:
        manifest, work = self._manifest(dataset, len(dataset), []), folder / UNFINISHED
        entries = [METADATA, "images", *dataset.labeller.maps]
        with _claimed(folder, manifest, lambda: self._written(dataset, folder)[0] == len(dataset)) as is_done:
            if not is_done:
                work.mkdir(exist_ok=True)
                _move(entries, folder, work)
                (folder / PREVIEW).unlink(missing_ok=True)
                self._render(dataset, work, folder.name)
                _move(entries[::-1], work, folder)
                work.rmdir()
                write_manifest(folder, manifest)
            if not (folder / PREVIEW).exists():
                write_preview(StoredDataset(folder))
        return len(dataset)

    def _written(self, dataset: RenderedDataset, folder: Path) -> tuple[int, int]:
        """How many samples from the first on have a whole line and all their files, and those lines' bytes."""
        count = size = 0
        if (folder / METADATA).exists():
            with (folder / METADATA).open("rb") as lines:
                for line in itertools.islice(lines, len(dataset)):
                    files = _file_names(dataset, self.encoding, count).values()
                    if not (line.endswith(b"\n") and all((folder / name).exists() for name in files)):
                        break
                    count, size = count + 1, size + len(line)
        return count, size

    def _render(self, dataset: RenderedDataset, work: Path, title: str) -> None:
        """A line is appended only after its files are written, so the whole lines say where to resume."""
        done, size = self._written(dataset, work)
        with (work / METADATA).open("ab") as metadata:
            metadata.truncate(size)
            _remove_from(done, work)

            step = max(2 * _TASK_PIXELS // (_IMAGE_PIXELS + dataset.pixels), 1)
            tasks = (range(start, min(start + step, len(dataset))) for start in range(done, len(dataset), step))
            is_short = len(dataset) - done <= _TASKS_IN_PROCESS * step and dataset.renderer == "cpu"
            write = partial(_write_samples, dataset, self.encoding, work.resolve())
            jobs = 1 if is_short and self.jobs is None else self.jobs
            with tqdm(
                desc=title, total=len(dataset), initial=done, unit=" images", delay=1, mininterval=0.5
            ) as progress:
                for lines in ordered_map(write, tasks, jobs, portable=True):
                    metadata.writelines(lines)
                    metadata.flush()
                    progress.update(len(lines))


def _file_names(dataset: RenderedDataset, encoding: Encoding, index: int) -> dict[str, str]:
    """By the sample's key."""
    stem = f"{index // 1000:03d}/{index:06d}"
    return {
        name: f"{'images' if name == 'image' else name}/{stem}{encoding.suffix(name)}"
        for name in ("image", *dataset.labeller.maps)
    }


def _write_samples(dataset: RenderedDataset, encoding: Encoding, work: Path, indices: range) -> list[bytes]:
    if not (work / METADATA).exists():  # or a cluster's worker would write to a folder of its own
        raise InputError(f"{work.parent}: a worker cannot see this folder")
    lines = []
    for index in indices:
        sample: dict[str, Any] = dict(dataset[index])
        files = {}
        for name, file_name in _file_names(dataset, encoding, index).items():
            path = work / file_name
            if index == indices.start or index % 1000 == 0:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encoding.encode(name, sample.pop(name)))
            files["file_name" if name == "image" else f"{name}_file_name"] = file_name
        lines.append(orjson.dumps(files | sample, option=orjson.OPT_APPEND_NEWLINE))
    return lines


@contextmanager
def _claimed(folder: Path, manifest: Manifest, is_intact: Callable[[], bool] = lambda: True) -> Iterator[bool]:
    """Hold a folder that is empty or that `manifest` continues. Yields whether it is already that dataset, whole."""
    _earlier(folder, manifest)  # refuses before anything is touched
    with locked(folder):
        earlier = _earlier(folder, manifest)
        is_done = earlier is not None and earlier["complete"] and earlier["count"] == manifest["count"] and is_intact()
        if not is_done:
            write_manifest(folder, manifest | {"complete": False, "count": earlier["count"] if earlier else 0})
        yield is_done


def _earlier(folder: Path, manifest: Manifest) -> Manifest | None:
    if (folder / manifests.NAME).exists():
        earlier = read_manifest(folder)
        if found := differences(earlier, manifest):
            raise InputError(
                "\n  ".join([f"{folder} holds another dataset; choose a new folder, or undo this:", *found])
            )
        return earlier
    require_vacant(folder, manifests.DRAFT)
    return None


def _move(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).exists():
            (source / name).rename(target / name)


def _remove_from(first: int, work: Path) -> None:
    """Delete what workers wrote beyond the last whole line."""
    for thousand in work.glob("*/[0-9]*"):
        if thousand.name.isdigit() and int(thousand.name) >= first // 1000:
            for path in thousand.glob("[0-9]*.*"):
                if path.stem.isdigit() and int(path.stem) >= first:
                    path.unlink()
            if not any(thousand.iterdir()):
                thousand.rmdir()
