"""A fitted head's texture, taken from its photos with their lighting removed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.media.color import encode
from facewright.synth.fitting.backdrop import backdrop, distance_px
from facewright.synth.fitting.face_crop import LOG_FLOOR, LUMA, PX_PER_M, sample
from facewright.synth.fitting.model import on_face
from facewright.synth.fitting.terms import PhotoFit, cauchy_weights, harmonics
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.regions import regions
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.template import template

SIZE_PX = 384
_FACE_MARGIN_M, _SKULL_MARGIN_M = 0.0025, 0.012  # from the outline, within which a pixel might be background
# Nothing is taken from below a plane that runs just under the jaw, where a photo may show a collar.
_THROAT_M = -0.135
_EVEN_PX = 9  # about 6 mm: finer differences are the person's own
_SHIRT = 0.16  # linear grey
_MIRROR_CONFIDENCE = 0.004  # of the other side of the face, beside a head-on view of the texel itself


@dataclass(frozen=True, eq=False)
class TextureLayer:
    """What one photo shows of the skin, in the built-in head's UV layout.

    Attributes:
        log_albedo: The (SIZE_PX, SIZE_PX, 3) log of the linear colour, with the light removed.
        confidence: The (SIZE_PX, SIZE_PX) weight of each texel, which is 0 where the photo does not show it.
    """

    log_albedo: NDArray[np.float32]
    confidence: NDArray[np.float32]


def layers(photo_fits: Sequence[PhotoFit]) -> list[TextureLayer]:
    """A layer for each of the `photo_fits`. All are tinted to one skin colour, which is the photos' mean."""
    lights = [_light(photo_fit) for photo_fit in photo_fits]
    skin = np.mean([color for _, color in lights], axis=0)
    return [
        _layer(photo_fit, light, skin - color) for photo_fit, (light, color) in zip(photo_fits, lights, strict=True)
    ]


def blend(layers: Sequence[TextureLayer], layer_weights: Sequence[float]) -> NDArray[np.uint8]:
    """An sRGB texture from the `layers`, each weighted by its confidence and by its entry in `layer_weights`.

    What no photo shows comes from the face's other side, or else from the skin around it.
    """
    total = np.zeros((SIZE_PX, SIZE_PX, 4), np.float32)
    for layer, layer_weight in zip(layers, layer_weights, strict=True):
        total += (
            np.dstack([layer.log_albedo, np.ones_like(layer.confidence)]) * (layer_weight * layer.confidence)[..., None]
        )
    filled = _fill(total + _MIRROR_CONFIDENCE * total[:, ::-1])
    shirt, linear = regions(SIZE_PX).shirt, np.exp(filled) - LOG_FLOOR
    clothed = linear[shirt.top :]
    clothed += np.clip(shirt.field / 2, 0, 1)[..., None] * (_SHIRT - clothed)
    return encode(linear)


def _light(photo_fit: PhotoFit) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The photo's light as weights on `harmonics` that average to 0 over the face, and the log colour of its skin."""
    positions, normals = photo_fit.model.sample_positions(photo_fit.weights), photo_fit.sample_normals()
    seen = (
        photo_fit.is_visible(positions)
        * np.clip(2.5 * photo_fit.view_cosines(positions, normals) - 0.3, 0, 1)
        / (0.1 + photo_fit.model.albedo_std)
    )
    logs = (
        sample(photo_fit.face_crop.log_color, photo_fit.viewpoint.project(positions))
        - photo_fit.model.log_albedo[:, None]
    )
    terms, confidence = harmonics(normals), seen / 10 + 1e-6
    for _ in range(3):
        weighted = terms * confidence[:, None]
        light = np.linalg.solve(
            weighted.T @ weighted + np.diag([0, 1, 1, 1, 6, 6, 6, 6, 6]), weighted.T @ (logs @ LUMA * confidence)
        )
        confidence = seen / 10 * cauchy_weights(logs @ LUMA - terms @ light, 0.25) + 1e-6
    light[0] -= np.average(terms @ light, weights=confidence)
    return light, np.average(logs - (terms @ light)[:, None], axis=0, weights=confidence)


def _layer(photo_fit: PhotoFit, light: NDArray[np.float64], tint: NDArray[np.float64]) -> TextureLayer:
    texels, margin_px, wanted = _texels()
    mesh = photo_fit.mesh
    shading = np.clip(harmonics(mesh.normals) @ light, -1, 0.7)
    at_vertices = np.column_stack([mesh.vertices, photo_fit.view_cosines(mesh.vertices, mesh.normals), shading]).astype(
        np.float32
    )
    values = texels.locate(at_vertices).reshape(SIZE_PX, SIZE_PX, -1)
    positions, facing = values[..., :3], values[..., 3]
    pixels = photo_fit.viewpoint.project(positions)

    # The far side of a step in depth is as doubtful as its edge.
    nearest_around = cv2.erode(photo_fit.depth, np.ones((3, 3), np.uint8))
    continuous = photo_fit.covered & (photo_fit.depth - nearest_around < 0.012) & photo_fit.face_crop.inside
    edge_distance_px = sample(distance_px(np.pad(continuous, 1))[1:-1, 1:-1], pixels)
    confidence = (
        np.clip(edge_distance_px / margin_px - 1, 0, 1)
        * np.clip(facing - 0.1, 0, 1) ** 3
        * (photo_fit.is_visible(positions) & wanted)
    )
    clear_px = sample(distance_px(~backdrop(photo_fit.face_crop, photo_fit.covered, pixels, confidence)), pixels)
    confidence *= np.clip(clear_px / (_FACE_MARGIN_M * PX_PER_M) - 1, 0, 1)
    confidence = np.minimum(confidence, cv2.GaussianBlur(cv2.erode(confidence, np.ones((3, 3), np.uint8)), (0, 0), 2))
    log_albedo = sample(photo_fit.face_crop.log_color, pixels) - values[..., 4:] + tint
    return TextureLayer(
        _symmetrise_brightness(log_albedo.astype(np.float32), confidence), confidence.astype(np.float32)
    )


def _symmetrise_brightness(log_albedo: NDArray[np.float32], confidence: NDArray[np.floating]) -> NDArray[np.float32]:
    """A broad difference in brightness between the face's sides is light that the harmonics could not follow."""
    both = np.minimum(np.minimum(confidence, confidence[:, ::-1]), 0.05).astype(np.float32)
    level = log_albedo @ LUMA
    excess, weight = (cv2.GaussianBlur(image, (0, 0), _EVEN_PX) for image in (both * (level - level[:, ::-1]), both))
    return log_albedo - (excess / (weight + 0.002) / 2)[..., None]


@cache
def _texels() -> tuple[Anchors, NDArray[np.float64], NDArray[np.bool_]]:
    """Each texel's place on the mesh, its margin in pixels, and whether photos are asked for it."""
    mean = template()
    triangles = mean.triangles[np.isin(mean.tissues, (Tissue.SKIN, Tissue.EYE))]
    radii, ids = chart.outermost(mean.vertices[triangles], SIZE_PX)
    corners = chart.corner_uvs(mean.vertices[triangles])[ids.ravel()]
    offsets = corners - (np.indices((SIZE_PX, SIZE_PX))[::-1].reshape(2, -1).T[:, None] + 0.5) / SIZE_PX
    x, y = np.moveaxis((offsets + 0.5) % 1 - 0.5, -1, 0)
    areas = np.abs(np.roll(x, -1, 1) * np.roll(y, -2, 1) - np.roll(x, -2, 1) * np.roll(y, -1, 1)) + 1e-18
    texels = Anchors(triangles[ids.ravel()], (areas / areas.sum(1, keepdims=True)).astype(np.float32))
    positions = texels.locate(mean.vertices).reshape(SIZE_PX, SIZE_PX, 3)
    facial = cv2.GaussianBlur(on_face(positions).astype(np.float64), (0, 0), 4)
    margin_m = _SKULL_MARGIN_M + facial * (_FACE_MARGIN_M - _SKULL_MARGIN_M)
    above_throat = height_along_jaw(positions) > _THROAT_M
    return texels, margin_m * PX_PER_M, (radii > 0) & above_throat


def _fill(weighted: NDArray[np.float32]) -> NDArray[np.float32]:
    """Colours from (H, W, 4) colours × weights and weights. Where the weights fade, coarser versions take over."""
    weight = weighted[..., 3:]
    if len(weighted) <= 3:
        return np.broadcast_to(weighted[..., :3].sum((0, 1)) / (weight.sum() + 1e-20), (*weight.shape[:2], 3)).copy()
    coarse = cv2.pyrUp(_fill(np.asarray(cv2.pyrDown(weighted), np.float32)))
    return np.asarray((weighted[..., :3] + 2e-5 * coarse) / (weight + 2e-5), np.float32)
