"""A rendered sample as files. Rendering is repeatable, so a file is shown to be Facewright's by rendering it again."""

import os
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from facewright.core.errors import InputError
from facewright.core.files import replacing
from facewright.core.parallel import ordered_map
from facewright.synth.dataset.checksums import checksum
from facewright.synth.dataset.encoding import Encoding, decode
from facewright.synth.dataset.huggingface import structure_of
from facewright.synth.dataset.layout import METADATA, file_name_of, folder_of, place_of
from facewright.synth.dataset.rendered import RenderedDataset

_SAMPLES_PER_TASK = 256


@dataclass
class WrittenSamples:
    """What is left to record of some samples whose files have been written."""

    lines: list[bytes] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)  # by file name
    structures: set[Hashable] = field(default_factory=set)  # of the lines; see `structure_of`


@dataclass(frozen=True)
class SampleFiles:
    """The files that the samples of `dataset` have under `encoding`."""

    dataset: RenderedDataset
    encoding: Encoding

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys of a sample that are stored as files."""
        return ("image", *self.dataset.labeller.maps)

    @property
    def folders(self) -> list[str]:
        """The folders that those files are in."""
        return [folder_of(key) for key in self.keys]

    def names(self, index: int) -> dict[str, str]:
        """The names of the files of sample `index`, by the sample's key."""
        return {key: file_name_of(key, index, self.encoding.suffix(key)) for key in self.keys}

    def index_of(self, file_name: str) -> int | None:
        """Return the index of the sample, if any, that has a file called `file_name`."""
        place = place_of(file_name)
        return place[1] if place and file_name in self.names(place[1]).values() else None

    def found_in(self, folder: Path) -> Iterator[int]:
        """The index of each file in `folder` that has the name of a sample's file."""
        for thousand in (path for name in self.folders for path in (folder / name).glob("[0-9]*") if path.is_dir()):
            for path in thousand.iterdir():
                if (index := self.index_of(f"{thousand.parent.name}/{thousand.name}/{path.name}")) is not None:
                    yield index

    def render(self, index: int) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The record of sample `index`, and its files' contents by their names."""
        sample: dict[str, Any] = dict(self.dataset.at(index))
        names = self.names(index)
        contents = {name: self.encoding.encode(key, sample.pop(key)) for key, name in names.items()}
        listed = {"file_name" if key == "image" else f"{key}_file_name": name for key, name in names.items()}
        return listed | sample, contents

    def write(self, work: Path, indices: range) -> WrittenSamples:
        """Write the files of the samples at `indices` into `work`."""
        if not (work / METADATA).exists():  # or a cluster's worker would write to a folder of its own
            raise InputError(f"{work.parent}: a worker cannot see this folder")
        written = WrittenSamples()
        for index in indices:
            record, contents = self.render(index)
            for name, data in contents.items():
                write_file(work / name, data)
                written.checksums[name] = checksum(data)
            written.lines.append(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
            written.structures.add(structure_of(record))
        return written

    def render_again(
        self, action: Callable[[Path, bytes], None], folder: Path, names: Mapping[int, list[str]], jobs: int | None
    ) -> dict[str, str]:
        """Call `action` with the path in `folder` and the rendered contents of each of the samples' files in `names`.

        Returns the checksums of those contents. `jobs` is the number of workers, if there is work for several.
        """
        samples = list(names.items())
        tasks = [samples[start : start + _SAMPLES_PER_TASK] for start in range(0, len(samples), _SAMPLES_PER_TASK)]
        results = ordered_map(
            partial(self._render_again, action, folder.resolve()), tasks, jobs if len(tasks) > 1 else 1
        )
        return {name: value for result in results for name, value in result.items()}

    def _render_again(
        self, action: Callable[[Path, bytes], None], folder: Path, samples: list[tuple[int, list[str]]]
    ) -> dict[str, str]:
        checksums = {}
        for index, names in samples:
            contents = self.render(index)[1]
            for name in names:
                action(folder / name, contents[name])
                checksums[name] = checksum(contents[name])
        return checksums


def is_rendering(path: Path, data: bytes) -> bool:
    """Whether the file at `path` holds nothing but the rendered file `data`: its start, all of it, or its pixels."""
    if not path.is_file():
        return False
    held = path.read_bytes()
    if data.startswith(held):
        return not path.is_symlink() or held == data
    pixels = decode("image", held)
    return pixels is not None and np.array_equal(pixels, decode("image", data))  # type: ignore[arg-type]


def require_no_loss(path: Path, data: bytes) -> None:
    """Refuse if the rendered file `data` cannot stand at `path` without loss."""
    if os.path.lexists(path) and not is_rendering(path, data):
        cause = "Facewright did not write this file, or it has changed" if path.exists() else "the link leads nowhere"
        raise InputError(f"{path}: {cause}, and a rendered file needs its name; move it away and run this again")


def write_file(path: Path, data: bytes) -> None:
    """Write the rendered file `data` at `path`, or finish it there. A whole file with its pixels is left as it is."""
    if not os.path.lexists(path):
        try:
            path.write_bytes(data)
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return
    require_no_loss(path, data)
    if len(held := path.read_bytes()) < len(data) and data.startswith(held):
        with replacing(path) as whole:
            whole.write(data)
