"""A user's own meshes, which people wear or hold before them."""

from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Self

import numpy as np
from cachetools import LRUCache, cached

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.synth.heads.readers.formats import linked_files
from facewright.synth.heads.readers.links import check_textures
from facewright.synth.heads.readers.mesh_file import load_mesh
from facewright.synth.heads.readers.textures import UNCOLORED, TextureFile, flat
from facewright.synth.render.mesh import Mesh

_GREY = flat(150)  # for surfaces that the file gives no colour
_REACH_M = 2.0  # from the head; a mesh that goes further is in other units than metres, or about another origin
_LEAST_M = 0.0005
_KEPT = 64  # meshes, by each process


@dataclass(frozen=True)
class AttachmentFile:
    """A mesh file, with what turns it into a mesh in metres.

    Attributes:
        path: The file.
        texture: An image that takes the place of its colours.
        origin: The spot in the file's coordinates by which it is placed.
        scale: Metres for each of the file's units.
        part: Its value in the `segmentation` label.
        fingerprint: A digest of all the files that it is read from.
    """

    path: Path
    texture: Path | None
    origin: tuple[float, float, float]
    scale: float
    part: int
    fingerprint: str

    @classmethod
    def read(
        cls, path: Path, texture: Path | None, origin: tuple[float, float, float], scale: float, part: int
    ) -> Self:
        """Check and read the files. `path`, `texture`, `origin`, `scale` and `part` are the attributes."""
        path, texture = path.absolute(), texture and texture.absolute()
        files = [path, *linked_files(path, colors=texture is None, alpha=True)]
        if texture is not None:
            check_textures([texture])
            files.append(texture)
        file = cls(path, texture, origin, scale, part, digest(files))
        vertices = file.mesh().vertices
        if np.abs(vertices).max() > _REACH_M or np.ptp(vertices, axis=0).max() < _LEAST_M:
            ends = np.array([vertices.min(axis=0), vertices.max(axis=0)]) / scale + origin
            low, high = (", ".join(f"{x:.4g}" for x in end) for end in ends)
            raise InputError(
                f"{path}: it runs from [{low}] to [{high}], which with scale={scale:g} and origin={list(origin)} is "
                "too large, too small or too far away for a head; give its `scale` in metres per unit and its `origin`"
            )
        return file

    def __repr__(self) -> str:
        """A dataset's fingerprint is made of this, and must not change when the files are moved."""
        return f"AttachmentFile{self.fingerprint, self.origin, self.scale, self.part}"

    @cached(LRUCache(_KEPT), lock=Lock())
    def mesh(self) -> Mesh:
        """Return the mesh, in metres from its origin."""
        file = load_mesh(self.path, None if self.texture is None else TextureFile(self.texture), alpha=True)
        vertices = (file.mesh.vertices + (file.origin - self.origin)) * self.scale
        part = np.full((1, 1), self.part, np.uint8)
        labelled = {each: replace(_GREY if each is UNCOLORED else each, part=part) for each in file.mesh.materials}
        materials = tuple(labelled[each] for each in file.mesh.materials)
        return replace(file.mesh, vertices=vertices.astype(np.float32), materials=materials)
