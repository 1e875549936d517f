"""Telling which of the test images a name in a file of predictions stands for."""

import filecmp
import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path


class ImageNames:
    """Finds images by absolute, relative or bare names, which may come from another machine or lack their suffix.

    Args:
        paths: The test images.
        data: What the user gave as the test data.
        home: The folder of the file that the names are read from.
    """

    def __init__(self, paths: Sequence[Path], data: Path, home: Path) -> None:
        self._paths = paths
        absolute = [Path(os.path.normpath(path.absolute())) for path in paths]
        common = Path(os.path.commonpath({path.parent for path in absolute}))
        self._folders = [folder.resolve() for folder in (common, data) if folder.is_dir()]
        self._starts = Path(), home, *self._folders
        self._real = {path.resolve(): path for path in paths}
        self._ending: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        self._needed = {}  # how many parts tell an image from whatever else may lie beside the data
        for path, whole in zip(paths, absolute, strict=True):
            self._needed[path] = len(whole.parts) - len(common.parts)
            for parts in {_parts(str(whole)), _parts(str(whole.with_suffix("")))}:
                for start in range(len(parts)):
                    self._ending[parts[start:]].append(path)

    def find(self, name: str) -> Path | None:
        """The test image with this `name`, or None for another file of the data, such as one of another split.

        A name that is neither, or that fits several images, raises a `ValueError`.
        """
        written, parts = name.replace("\\", "/"), _parts(name)
        files = _files(self._starts, written)
        if tested := [self._real[file] for file in files if file in self._real]:
            return tested[0]
        ending = next((parts[start:] for start in range(len(parts)) if parts[start:] in self._ending), ())
        fitting = list(dict.fromkeys(self._ending.get(ending, ())))
        if ending != parts and files:  # the name leads to some other file, which counts only if it is a copy
            fitting = [path for path in fitting if path.is_file() and filecmp.cmp(path, files[0], shallow=False)]
        elif ending != parts:  # the name is from another machine
            fitting = [path for path in fitting if len(ending) >= self._needed[path]]
        if len(fitting) > 1:
            raise ValueError(f"{name} may be {fitting[0]} or {fitting[1]}; give more of its path")
        if fitting:
            return fitting[0]
        if not any(file.is_relative_to(folder) for file in files for folder in self._folders):
            raise ValueError(f"{name} is none of the test images, which are such as {self._paths[0]}")
        return None


def _files(folders: Sequence[Path], name: str) -> list[Path]:
    """What the `name` leads to from each of the `folders`, with links followed."""
    try:
        return [path.resolve() for folder in folders if (path := folder / name).is_file()]
    except OSError:  # too long a name, or another user's folder
        return []


def _parts(name: str) -> tuple[str, ...]:
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
