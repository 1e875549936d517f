"""Write a dataset so that it can be resumed, repaired or extended, and never looks whole before it is."""

import heapq
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tqdm import tqdm

from facewright.core.errors import InputError
from facewright.core.files import replacing
from facewright.core.folders import locked, require_vacant
from facewright.core.parallel import cores, ordered_map
from facewright.core.version import VERSION, code_digest
from facewright.synth.dataset import manifest as manifests
from facewright.synth.dataset.checksums import UNKNOWN
from facewright.synth.dataset.encoding import Encoding
from facewright.synth.dataset.folder_status import FolderStatus, examine_folder
from facewright.synth.dataset.huggingface import update_archives
from facewright.synth.dataset.layout import METADATA, PREVIEW, folder_of
from facewright.synth.dataset.manifest import Manifest, differences, read_manifest, write_manifest
from facewright.synth.dataset.metadata import read_lines
from facewright.synth.dataset.preview import is_unedited, write_preview
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample_files import SampleFiles, write_file
from facewright.synth.dataset.stored import StoredDataset
from facewright.synth.dataset.unfinished import drop_cut_line, hide, reveal
from facewright.synth.heads.look.trait_names import TRAIT_NAMES
from facewright.synth.render.cpu import CpuBackend
from facewright.synth.render.mesh import Part

log = logging.getLogger(__name__)

_TASK_PIXELS = 256 * 128**2  # in one task for a worker: about a second of work
_IMAGE_PIXELS = 128**2  # what an image costs over and above its pixels
_TASKS_IN_PROCESS = 3  # up to this many tasks end before workers could have started


@dataclass(frozen=True)
class DatasetWriter:
    """Writes rendered datasets to folders.

    Attributes:
        config: The settings for the manifest. A folder is only continued with the same ones, `count` aside.
        encoding: How the images are stored.
        jobs: The number of worker processes, or None for one on each core.
    """

    config: Mapping[str, Any]
    encoding: Encoding = Encoding()
    jobs: int | None = None

    def write(self, dataset: RenderedDataset, folder: Path, shares: Mapping[str, float] | None = None) -> int:
        """Write a `dataset` to `folder`, and return the number of images.

        With `shares`, each split is a dataset in a sub-folder of its own.
        """
        splits = dataset.splits(shares) if shares else {}
        if empty := [name for name, split in splits.items() if not len(split)]:
            raise InputError(f"count={len(dataset)} leaves no image for the {empty[0]} split")
        parts = {folder / name: split for name, split in splits.items()} or {folder: dataset}
        whole = self._manifest(dataset, sum(map(len, parts.values())), list(splits))
        with ExitStack() as locks:
            earlier = _claim(folder, whole, locks) if splits else None
            if splits and not earlier:
                _mark_unfinished(folder, whole, None)
            # Every split is examined before any is changed, so that a refusal leaves a whole dataset whole.
            statuses = {}
            for place, part in parts.items():
                own = _claim(place, self._manifest(part, len(part), []), locks)
                drop_cut_line(place)
                reveal(place)
                statuses[place] = own, examine_folder(SampleFiles(part, self.encoding), place, own, self.jobs)
            is_growing = not (earlier and earlier["complete"] and earlier["count"] == whole["count"])
            if earlier and is_growing:
                _mark_unfinished(folder, whole, earlier)
            for place, part in parts.items():
                self._complete(SampleFiles(part, self.encoding), place, *statuses[place])
            if splits and is_growing:
                write_manifest(folder, earlier | whole if earlier else whole)
            is_all_new = not any(status.offsets for _, status in statuses.values())
            structures = {structure for _, status in statuses.values() for structure in status.structures}
            update_archives(folder, is_uniform=is_all_new and len(structures) == 1)
        return whole["count"]

    def _manifest(self, dataset: RenderedDataset, count: int, splits: list[str]) -> Manifest:
        return Manifest(
            format=manifests.FORMAT,
            format_version=manifests.FORMAT_VERSION,
            complete=True,
            count=count,
            splits=splits,
            shuffled=dataset.sweep.is_shuffled,
            generator=VERSION,
            code=code_digest(),
            sources=dataset.sources,
            parts={part.name.lower(): int(part) for part in Part} | dataset.cast.parts,
            trait_names=TRAIT_NAMES,
            config=dict(self.config),
        )

    def _complete(self, files: SampleFiles, folder: Path, earlier: Manifest | None, status: FolderStatus) -> None:
        """Do in `folder` what the `status` found to be needed."""
        count = len(files.dataset)
        if status.unlisted or status.broken or not (earlier and earlier["complete"]):
            manifest = self._manifest(files.dataset, count, [])
            _mark_unfinished(folder, manifest, earlier)
            if is_unedited(folder / PREVIEW):
                (folder / PREVIEW).unlink()
            _repair(files, folder, status, self.jobs)
            work = hide(folder, [METADATA, *files.folders])
            self._append(files, work, status, folder.name)
            reveal(folder)
            _put_in_order(folder / METADATA, [index for index in status.offsets if index < count], status.unlisted)
            if earlier and (restored := [index for index in status.unlisted if index < earlier["count"]]):
                name = files.names(restored[0])["image"]
                log.warning(
                    "%s: missing lines are restored: %d, from that of %s", folder / METADATA, len(restored), name
                )
            names = [files.names(index) for index in range(count)]
            manifest["checksums"] = {
                folder_of(key): "".join(status.checksums.get(own[key], UNKNOWN) for own in names) for key in files.keys
            }
            write_manifest(folder, earlier | manifest if earlier else manifest)
        elif os.path.lexists(folder / PREVIEW):
            return
        write_preview(StoredDataset(folder))

    def _append(self, files: SampleFiles, work: Path, status: FolderStatus, title: str) -> None:
        """A line is appended only after its files are written, so the whole lines say where to resume."""
        dataset, left = files.dataset, len(status.unlisted)
        step = max(2 * _TASK_PIXELS // (_IMAGE_PIXELS + dataset.pixels), 1)
        is_short = left <= _TASKS_IN_PROCESS * step and dataset.renderer == CpuBackend()
        jobs = 1 if is_short and self.jobs is None else self.jobs
        done = len(dataset) - left
        with (
            (work / METADATA).open("a+b") as metadata,
            tqdm(desc=title, total=len(dataset), initial=done, unit=" images", delay=1, mininterval=0.5) as progress,
        ):
            if left and metadata.tell():
                metadata.seek(-1, os.SEEK_END)
                metadata.write(b"" if metadata.read(1) == b"\n" else b"\n")
            write = partial(files.write, work.resolve())
            tasks = _runs(status.unlisted, step, dataset.sweep.images_per_head * dataset.sweep.frames, cores(jobs))
            for written in ordered_map(write, tasks, jobs, portable=True, takes_part=True):
                metadata.writelines(written.lines)
                metadata.flush()
                status.checksums |= written.checksums
                status.structures |= written.structures
                progress.update(len(written.lines))


def _claim(folder: Path, manifest: Manifest, locks: ExitStack) -> Manifest | None:
    """Hold a folder that is empty or that `manifest` continues, and return the manifest that it has."""
    _earlier(folder, manifest)  # refuses before anything is touched
    locks.enter_context(locked(folder))
    return _earlier(folder, manifest)


def _earlier(folder: Path, manifest: Manifest) -> Manifest | None:
    if (folder / manifests.NAME).exists():
        earlier = read_manifest(folder)
        if found := differences(earlier, manifest):
            if "code" not in earlier:  # its config has other keys too, which the user cannot undo
                raise InputError(
                    f"{folder} holds a dataset from an earlier Facewright, which drew other images;"
                    " it still opens, but new images need a new folder"
                )
            raise InputError(
                "\n  ".join(
                    [f"{folder} holds another dataset; choose a new folder, delete that one, or undo this:", *found]
                )
            )
        return earlier
    if folder.is_symlink() and not folder.exists():
        raise InputError(f"{folder}: the link leads nowhere; restore it or move it away")
    require_vacant(folder, manifests.DRAFT)
    return None


def _mark_unfinished(folder: Path, manifest: Manifest, earlier: Manifest | None) -> None:
    unfinished = earlier | manifest if earlier else manifest
    write_manifest(folder, unfinished | {"complete": False, "count": earlier["count"] if earlier else 0})


def _repair(files: SampleFiles, folder: Path, status: FolderStatus, jobs: int | None) -> None:
    """Render broken files again, and remove what an interrupted run wrote beyond the count."""
    count, metadata = len(files.dataset), folder / METADATA
    broken = {index: names for index, names in status.broken.items() if index < count}
    if repaired := files.render_again(write_file, folder, broken, jobs):
        status.checksums.update(repaired)
        log.warning("%s: missing or cut files are rendered again: %d, from %s", folder, len(repaired), min(repaired))

    # Lines go into a copy of a linked file, which a backup or another dataset may share.
    is_shared = metadata.exists() and (metadata.is_symlink() or metadata.stat().st_nlink > 1)
    if (is_shared and status.unlisted) or any(index >= count for index in status.offsets):
        _rewrite(metadata, [offset for index, offset in status.offsets.items() if index < count])
    for path in status.surplus:
        path.unlink()
    for parent in {path.parent for path in status.surplus}:
        with suppress(OSError):  # it holds other files
            parent.rmdir()


def _put_in_order(metadata: Path, listed: list[int], appended: list[int]) -> None:
    """Move appended lines that fill gaps to their places. The lines that were there keep their order."""
    if listed and appended and appended[0] < max(listed):
        lines = list(zip(listed + appended, (line.offset for line in read_lines(metadata)), strict=True))
        _rewrite(metadata, [offset for _, offset in heapq.merge(lines[: len(listed)], lines[len(listed) :])])


def _rewrite(metadata: Path, offsets: Iterable[int]) -> None:
    """Keep the lines that start at `offsets`, in that order."""
    with replacing(metadata) as new, metadata.open("rb") as old:
        for offset in offsets:
            old.seek(offset)
            new.write(old.readline().removesuffix(b"\n") + b"\n")


def _runs(indices: list[int], longest: int, images_per_head: int, workers: int) -> Iterator[range]:
    """Ascending `indices` as ranges, which end where a head does and get shorter, so that `workers` end together."""
    left = len(indices)
    for _, group in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]):
        run = [index for _, index in group]
        start, stop = run[0], run[-1] + 1
        while start < stop:
            wanted = max(left // (4 * workers), longest // 8, images_per_head) if workers > 1 else longest
            end = start + min(wanted, longest)
            if end - end % images_per_head > start:
                end -= end % images_per_head
            end = min(end, stop)
            yield range(start, end)
            start, left = end, left - (end - start)
