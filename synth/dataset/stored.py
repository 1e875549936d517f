"""Read a dataset that `facewright render` wrote."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, cast

import numpy as np
import orjson
from numpy.typing import NDArray

from facewright.synth.dataset.encoding import decode
from facewright.synth.dataset.manifest import Manifest, read_manifest
from facewright.synth.dataset.sample import Sample, Samples
from facewright.synth.errors import InputError
from facewright.synth.files import digest

METADATA = "metadata.jsonl"


class StoredDataset(Samples):
    """One folder of images. A dataset with splits has one of these for each: see `open_splits`."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.manifest = _whole_manifest(self.folder)
        if splits := self.manifest["splits"]:
            raise InputError(f"{folder}: the dataset has splits; choose one, such as {self.folder / splits[0]}")

    def __len__(self) -> int:
        return self.manifest["count"]

    def at(self, index: int) -> Sample:
        with (self.folder / METADATA).open("rb") as lines:
            lines.seek(self._offsets[index])
            return self.sample(self._parse(lines.readline(), index))

    def records(self) -> Iterator[dict[str, Any]]:
        """The lines of `metadata.jsonl`, without reading any image."""
        return (self._parse(line, index) for index, line in enumerate(self._lines()))

    def sample(self, record: dict[str, Any]) -> Sample:
        """A record with its files' pixels in place of their names."""
        files = {"image": record["file_name"]} | map_files(record)
        pixels = {name: decode(name, self.folder / files[name]) for name in sorted(files)}
        return cast(Sample, pixels | labels_in(record))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the labels and the images."""
        images = [self.folder / record["file_name"] for record in self.records()]
        return digest([self.folder / METADATA, *images])

    @cached_property
    def _offsets(self) -> NDArray[np.int64]:
        lengths = np.fromiter(map(len, self._lines()), np.int64)
        return np.cumsum(lengths) - lengths

    def _lines(self) -> Iterator[bytes]:
        count = 0
        with (self.folder / METADATA).open("rb") as lines:
            for line in lines:
                count += 1
                yield line
        if count != len(self):
            raise InputError(
                f"{self.folder / METADATA}: it has {count} lines, but the manifest lists {len(self)} images"
            )

    def _parse(self, line: bytes, index: int) -> dict[str, Any]:
        where = f"{self.folder / METADATA}, line {index + 1}"
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise InputError(f"{where}: the line is damaged: {error.msg}") from None
        if not isinstance(record, dict) or not record.keys() >= {"file_name", "faces", "camera"}:
            raise InputError(f"{where}: expected an object with file_name, camera and faces")
        for name in (PurePosixPath(str(value)) for key, value in record.items() if key.endswith("file_name")):
            if name.is_absolute() or ".." in name.parts:
                raise InputError(f"{where}: {name} lies outside the dataset")
        return record


def map_files(record: Mapping[str, Any]) -> dict[str, str]:
    """The files of a record's per-pixel labels, by the label's name."""
    return {key.removesuffix("_file_name"): value for key, value in record.items() if key.endswith("_file_name")}


def labels_in(record: Mapping[str, Any]) -> dict[str, Any]:
    """A record without its files."""
    return {key: value for key, value in record.items() if not key.endswith("file_name")}


def open_splits(folder: Path | str) -> dict[str, StoredDataset]:
    """Each split by name. A dataset without splits is all `train`."""
    splits = _whole_manifest(Path(folder))["splits"]
    return {name: StoredDataset(Path(folder, name)) for name in splits} or {"train": StoredDataset(folder)}


def _whole_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not manifest["complete"]:
        raise InputError(f"{folder}: the dataset is unfinished; run its render command again to finish it")
    return manifest
