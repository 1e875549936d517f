"""Read a dataset that `facewright render` wrote."""

import logging
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.synth.dataset.checksums import UNKNOWN, checksum, recorded_checksum
from facewright.synth.dataset.encoding import decode
from facewright.synth.dataset.layout import METADATA
from facewright.synth.dataset.manifest import Manifest, read_manifest
from facewright.synth.dataset.metadata import MetadataLine, files_in, labels_in, parse_record, read_records
from facewright.synth.dataset.sample import Sample, Samples

log = logging.getLogger(__name__)


class MissingFileError(InputError, FileNotFoundError):
    """A file that a dataset lists is not there."""


class StoredDataset(Samples):
    """The images in one `folder`. A dataset with splits has one of these for each: see `open_splits`."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.manifest = _whole_manifest(self.folder)
        self._has_warned = False
        if splits := self.manifest["splits"]:
            raise InputError(f"{folder}: the dataset has splits; choose one, such as {self.folder / splits[0]}")

    def __len__(self) -> int:
        return len(self._offsets)

    def at(self, index: int) -> Sample:
        """Read sample `index`."""
        return self.sample(self.record(index))

    def record(self, index: int) -> dict[str, Any]:
        """Read the line of sample `index`, without its pixels."""
        with (self.folder / METADATA).open("rb") as lines:
            lines.seek(self._offsets[index])
            return parse_record(lines.readline(), lines.name)

    def records(self) -> Iterator[dict[str, Any]]:
        """The lines of `metadata.jsonl`, without reading any image."""
        return (record for _, record in self._lines())

    def sample(self, record: dict[str, Any]) -> Sample:
        """A `record` with its files' pixels in place of their names."""
        pixels = {key: self._pixels(key, record, self._read(name)) for key, name in sorted(files_in(record).items())}
        return cast(Sample, pixels | labels_in(record))

    def image(self, record: dict[str, Any]) -> NDArray[np.uint8]:
        """The pixels of a `record`'s image, without reading its per-pixel labels."""
        return self._pixels("image", record, self._read(record["file_name"]))

    @property
    def fps(self) -> float:
        """The frames in a second, in a dataset of sequences."""
        return float(self.manifest["config"]["sequence"]["fps"])

    def hook_labels(self, kind: str) -> list[str]:
        """The names of the labels that the user's functions of a `kind`, `labels` or `face_labels`, may have added."""
        return list(self.manifest["config"].get("hooks", {}).get(kind, ()))

    def image_file(self, record: dict[str, Any]) -> Path:
        """The path of a `record`'s image, which is checked to be whole and of the size that its labels state."""
        data = self._read(record["file_name"])
        if checksum(data) != self._checksum(record["file_name"]):
            self._pixels("image", record, data)
        return self.folder / record["file_name"]

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the labels and the images."""
        return digest([self.folder / METADATA, *map(self.image_file, self.records())])

    def _read(self, file_name: str) -> bytes:
        path = self.folder / file_name
        if not path.is_file():
            raise MissingFileError(f"{path}: the file is missing; run the dataset's render command again")
        return path.read_bytes()

    def _checksum(self, file_name: str) -> str:
        return recorded_checksum(self.manifest.get("checksums", {}), file_name)

    def _pixels(self, key: str, record: dict[str, Any], data: bytes) -> NDArray:
        name = files_in(record)[key]
        if (pixels := decode(key, data)) is None:
            raise InputError(f"{self.folder / name}: the file is damaged; run the dataset's render command again")
        require_size(self.folder / name, pixels, record)
        if not self._has_warned and self._checksum(name) not in (UNKNOWN, checksum(data)):
            self._has_warned = True
            log.warning(
                "%s has changed since it was rendered, so its labels may not fit; the render command counts such files",
                self.folder / name,
            )
        return pixels

    @cached_property
    def _offsets(self) -> NDArray[np.int64]:
        return np.fromiter((line.offset for line, _ in self._lines()), np.int64)

    def _lines(self) -> Iterator[tuple[MetadataLine, dict[str, Any]]]:
        count, expected = 0, self.manifest["count"]
        for line in read_records(self.folder / METADATA):
            count += 1
            yield line
        if count != expected:
            advice = "; run its render command again to restore the others" * (count < expected)
            raise InputError(
                f"{self.folder / METADATA}: it has {count} lines, but the manifest lists {expected} images{advice}"
            )


def require_size(path: Path, pixels: NDArray, record: Mapping[str, Any]) -> None:
    """Refuse the `pixels` of the file at `path` unless they have the size that the labels in `record` are for."""
    (height, width), camera = pixels.shape[:2], record["camera"]
    if (width, height) != (camera["width"], camera["height"]):
        raise InputError(
            f"{path}: it is {width} × {height} pixels, but its labels are for {camera['width']} × {camera['height']}; "
            "move it away, and run the dataset's render command again"
        )


def open_splits(folder: Path | str) -> dict[str, StoredDataset]:
    """Open each split of the dataset in `folder`, by name. A dataset without splits is all `train`."""
    splits = _whole_manifest(Path(folder))["splits"]
    return {name: StoredDataset(Path(folder, name)) for name in splits} or {"train": StoredDataset(folder)}


def _whole_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not manifest["complete"]:
        raise InputError(f"{folder}: the dataset is unfinished; run its render command again to finish it")
    return manifest
