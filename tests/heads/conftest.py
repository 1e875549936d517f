import json
from pathlib import Path

import numpy as np
import pytest
import trimesh

from facewright.core.face_points import POINT_NAMES
from facewright.media.images import write_image
from facewright.synth.heads.template import template


class HeadFiles:
    """Writes shapes that have the built-in head's topology as a user's files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def mesh(self, name, vertices=None, color=None) -> Path:
        """`color` is that of a texture for an OBJ, and of the vertices for other formats."""
        mean, path = template(), self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        vertices = mean.vertices if vertices is None else vertices
        if path.suffix != ".obj":
            trimesh.Trimesh(vertices, mean.triangles, vertex_colors=color, process=False).export(path)
            return path
        lines = [f"v {x} {y} {z}" for x, y, z in vertices.tolist()] + ["vt 0.5 0.5"]
        for tissue in np.unique(mean.tissues):
            lines.append(f"usemtl tissue{tissue}")
            lines += [f"f {a}/1 {b}/1 {c}/1" for a, b, c in (mean.triangles[mean.tissues == tissue] + 1).tolist()]
        path.write_text("\n".join([f"mtllib {path.stem}.mtl", *lines]))
        texture = "" if color is None else f"map_Kd {path.stem}.png\n"
        path.with_suffix(".mtl").write_text("".join(f"newmtl tissue{t}\n{texture}" for t in np.unique(mean.tissues)))
        if color is not None:
            write_image(path.with_suffix(".png"), np.full((4, 4, 3), color, np.uint8))
        return path

    def sidecar(self, stem, vertices=None, moved=None, **fields) -> Path:
        """`moved` adds points, or puts them somewhere else."""
        positions = template().points.locate(template().vertices if vertices is None else vertices)
        points = dict(zip(POINT_NAMES, positions, strict=True)) | (moved or {})
        path = self.folder / f"{stem}.points.json"
        path.write_text(json.dumps({"points": points, **fields}, default=np.ndarray.tolist))
        return path


@pytest.fixture
def head_files(tmp_path):
    return HeadFiles(tmp_path)
