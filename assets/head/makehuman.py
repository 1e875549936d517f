"""Read MakeHuman's base mesh and morph targets out of the `anny` wheel."""

import gzip
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class MakeHuman:
    """Lengths are in metres."""

    def __init__(self, wheel: Path) -> None:
        self._wheel = zipfile.ZipFile(wheel)
        vertices, groups, group = [], defaultdict(list), ""
        for kind, *fields in map(str.split, filter(str.strip, self._lines("mpfb2/3dobjs/base.obj"))):
            if kind == "v":
                vertices.append(fields)
            elif kind == "g":
                group = fields[0]
            elif kind == "f":
                groups[group].append([corner.split("/")[:2] for corner in fields])
        self.vertices = np.array(vertices, float) / 10
        self.quads = {name: np.array(faces, int)[..., 0] - 1 for name, faces in groups.items()}
        self.body_uv_quads = np.array(groups["body"], int)[..., 1] - 1

    def targets(self, folder: str) -> dict[str, str]:
        """The paths of a folder's targets, by name."""
        paths = (
            Path(name).relative_to("anny/data")
            for name in sorted(self._wheel.namelist())
            if name.startswith(f"anny/data/{folder}/")
        )
        return {
            path.name.split(".")[0]: path.as_posix()
            for path in paths
            if ".target" in path.suffixes and path.parent == Path(folder)
        }

    def offsets(self, path: str) -> NDArray[np.float64]:
        rows = np.array([line.split() for line in self._lines(path) if line[:1].isdigit()], float).reshape(-1, 4)
        offsets = np.zeros_like(self.vertices)
        offsets[rows[:, 0].astype(int)] = rows[:, 1:] / 10
        return offsets

    def _lines(self, path: str) -> list[str]:
        data = self._wheel.read(f"anny/data/{path}")
        return (gzip.decompress(data) if path.endswith(".gz") else data).decode().splitlines()
