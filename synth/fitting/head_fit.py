"""A head that looks like the person in some photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.solver import fit_shape
from facewright.synth.fitting.terms import PhotoFit
from facewright.synth.fitting.texture import TextureLayer, blend, layers
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance import chart, organs
from facewright.synth.heads.builtin import anatomy
from facewright.synth.heads.head import Head
from facewright.synth.heads.template import template
from facewright.synth.render.cpu import CpuRenderer
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Material, Mesh

_SHOWN = slice(48, 400)  # of a sitting's rows and columns


@dataclass(frozen=True, eq=False)
class HeadFit:
    guesses: tuple[PhotoFit, ...]  # one for each photo
    layers: tuple[TextureLayer, ...]

    @classmethod
    def fit(cls, face_crops: Sequence[FaceCrop]) -> Self:
        guesses = fit_shape(face_crops)
        return cls(tuple(guesses), tuple(layers(guesses)))

    def head(self, name: str, favourite: int | None = None, mirrored: bool = False) -> Head:
        """With no expression. The texture blends the photos; given a favourite, the others only fill its gaps."""
        model, weights = self.guesses[0].model, self.guesses[0].weights.copy()
        weights[model.identity_count :] = 0
        texture = blend(self.layers, [1 if favourite in (None, k) else 0.003 for k in range(len(self.layers))])
        return photo_head(name, model.vertices(weights), texture[:, ::-1].copy() if mirrored else texture)

    def sheet(self) -> NDArray[np.uint8]:
        """A row for each photo: the photo, the fitted shape over it, and the textured head alone."""
        texture, renderer, rows = blend(self.layers, [1] * len(self.layers)), CpuRenderer(), []
        for guess in self.guesses:
            photo = np.where(guess.face_crop.inside[..., None], guess.face_crop.image, np.uint8(200))
            textured = photo_head("", guess.mesh.vertices, texture, centred=False).mesh
            clay = renderer.view(guess.viewpoint.world(guess.mesh)).shade(
                [Light("directional", 0.9, elevation_deg=25)], photo
            )
            alone = renderer.view(guess.viewpoint.world(textured)).shade(
                [Light("ambient", 1)], np.full_like(photo, 200)
            )
            rows.append(np.hstack([image[_SHOWN, _SHOWN] for image in (photo, clay, alone)]))
        return np.vstack(rows)


def photo_head(name: str, vertices: NDArray[np.float32], texture: NDArray[np.uint8], centred: bool = True) -> Head:
    """The built-in topology with one texture over its skin and eyes."""
    mean, (uvs, material_ids) = template(), _layout()
    materials = Material(texture, specular=0.15, two_sided=False), organs.teeth_material(1), organs.MOUTH
    origin = mean.points.locate(vertices)[:2].mean(0).astype(np.float32) if centred else 0
    mesh = Mesh(vertices - origin, mean.triangles, uvs, materials, material_ids, canonical=mean.vertices)
    return Head(
        name,
        mesh,
        mean.points,
        landmarks=mean.landmarks,
        jaw_paths=mean.jaw_paths,
        expressions=mean.expressions,
        eyeballs=anatomy().eyeballs,
        torso=anatomy().torso,
    )


@cache
def _layout() -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    mean = template()
    corners, is_teeth = mean.vertices[mean.triangles], mean.tissues == Tissue.TEETH
    kinds = is_teeth, mean.tissues == Tissue.MOUTH
    return np.where(is_teeth[:, None, None], anatomy().uvs, chart.corner_uvs(corners)), np.select(kinds, (1, 2)).astype(
        np.int32
    )
