"""A head that looks like the person in some photos."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.solver import fit_shape
from facewright.synth.fitting.terms import PhotoFit
from facewright.synth.fitting.texture import TextureLayer, blend, layers
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.organs.mouth import MOUTH, band_material
from facewright.synth.heads.builtin import anatomy
from facewright.synth.heads.head import Head
from facewright.synth.heads.template import template
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Material, Mesh
from facewright.synth.render.view import View

_PREVIEW_CROP = slice(48, 400)  # of a face crop's rows and columns
_GAP_FILLING = 0.003  # the weight of a photo that only fills the main photo's gaps
_UNLIT_MOUTH = replace(MOUTH, texture=MOUTH.texture // 2)  # a stored head has no vertex colours to darken it


@dataclass(frozen=True, eq=False)
class HeadFit:
    """The shape and the texture that one person's photos give.

    Attributes:
        photo_fits: The shape, expression and viewpoint in each photo.
        layers: The texture that each photo shows.
    """

    photo_fits: tuple[PhotoFit, ...]
    layers: tuple[TextureLayer, ...]

    @classmethod
    def fit(cls, face_crops: Sequence[FaceCrop]) -> Self:
        """Fit one head to all the `face_crops`, which must show the same person."""
        photo_fits = fit_shape(face_crops)
        return cls(tuple(photo_fits), tuple(layers(photo_fits)))

    def head(self, name: str, main_photo: int | None = None, mirrored: bool = False) -> Head:
        """The fitted head, with a neutral expression.

        Args:
            name: The head's name in labels.
            main_photo: The index of the photo that gives the texture, so that the others only fill its gaps. By
                default all photos are blended.
            mirrored: Whether the texture is flipped from left to right.
        """
        model, weights = self.photo_fits[0].model, self.photo_fits[0].weights.copy()
        weights[model.identity_count :] = 0
        layer_weights = [1 if main_photo in (None, k) else _GAP_FILLING for k in range(len(self.layers))]
        texture = blend(self.layers, layer_weights)
        return photo_head(name, model.vertices(weights), texture[:, ::-1].copy() if mirrored else texture)

    def preview(self) -> NDArray[np.uint8]:
        """A picture with a row for each photo: the photo, the fitted shape over it, and the textured head alone."""
        texture, rows = blend(self.layers, [1] * len(self.layers)), []
        for photo_fit in self.photo_fits:
            photo = np.where(photo_fit.face_crop.inside[..., None], photo_fit.face_crop.image, np.uint8(200))
            textured = photo_head("", photo_fit.mesh.vertices, texture, centred=False).mesh
            untextured = View(photo_fit.viewpoint.world(photo_fit.mesh)).shade(
                [Light("directional", 0.9, elevation_deg=25)], photo
            )
            alone = View(photo_fit.viewpoint.world(textured)).shade([Light("ambient", 1)], np.full_like(photo, 200))
            rows.append(np.hstack([image[_PREVIEW_CROP, _PREVIEW_CROP] for image in (photo, untextured, alone)]))
        return np.vstack(rows)


def photo_head(name: str, vertices: NDArray[np.float32], texture: NDArray[np.uint8], centred: bool = True) -> Head:
    """A head of the built-in topology with one texture over its skin and eyes.

    Args:
        name: The head's name in labels.
        vertices: Its (V, 3) shape.
        texture: Its sRGB colours, in the built-in head's UV layout.
        centred: Whether the origin is moved to the point between the eyes.
    """
    mean, (uvs, material_ids) = template(), _layout()
    materials = Material(texture, specular=0.02, two_sided=False), band_material(), _UNLIT_MOUTH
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
    """Each triangle's texture coordinates, and its material: 0 for the photo, 1 for teeth and 2 for the mouth."""
    mean = template()
    corners, is_teeth = mean.vertices[mean.triangles], mean.tissues == Tissue.TEETH
    uvs = np.where(is_teeth[:, None, None], anatomy().uvs, chart.corner_uvs(corners))
    return uvs, np.select((is_teeth, mean.tissues == Tissue.MOUTH), (1, 2)).astype(np.int32)
