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
        self._paths, self._starts = paths, (Path(), home)
        absolute = [os.path.abspath(path) for path in paths]
        common = Path(os.path.commonpath([os.path.dirname(path) for path in absolute]))
        self._folders = [folder.resolve() for folder in (common, data) if folder.is_dir()]
        self._real = {os.path.realpath(path): path for path in paths}
        self._ending: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        self._needed = {}  # how many parts tell an image from whatever else may lie beside the data
        for path, whole in zip(paths, absolute, strict=True):
            self._needed[path] = len(_parts(whole)) - len(_parts(str(common)))
            for parts in {_parts(whole), _parts(os.path.splitext(whole)[0])}:
                for start in range(len(parts)):
                    self._ending[parts[start:]].append(path)

    def find(self, name: str) -> Path | None:
        """The test image with this `name`, or None for another file of the data, such as one of another split.

        A name that is neither, or that fits several images, raises a `ValueError`.
        """
        written, parts = name.replace("\\", "/"), _parts(name)
        files = [Path(os.path.realpath(path)) for start in self._starts if os.path.isfile(path := start / written)]
        if tested := [self._real[str(file)] for file in files if str(file) in self._real]:
            return tested[0]
        ending = next((parts[start:] for start in range(len(parts)) if parts[start:] in self._ending), ())
        fitting = list(dict.fromkeys(self._ending.get(ending, ())))
        if ending != parts:
            fitting = [
                path
                for path in fitting
                if (
                    path.is_file() and filecmp.cmp(path, files[0], False)
                    if files
                    else len(ending) >= self._needed[path]
                )
            ]
        if len(fitting) > 1:
            raise ValueError(f"{name} may be {fitting[0]} or {fitting[1]}; give more of its path")
        if fitting:
            return fitting[0]
        files += [path.resolve() for folder in self._folders if os.path.isfile(path := folder / written)]
        if not any(file.is_relative_to(folder) for file in files for folder in self._folders):
            raise ValueError(f"{name} is none of the test images, which are such as {self._paths[0]}")
        return None


def _parts(name: str) -> tuple[str, ...]:
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
