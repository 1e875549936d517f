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
from facewright.synth.fitting.terms import PhotoFit, cauchy, harmonics
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.regions import regions
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.template import template

SIZE_PX = 384
_FACE_MARGIN_M, _SKULL_MARGIN_M = 0.0025, 0.012  # from the outline, within which a pixel might be background
_NECK_M = -0.125  # below this height nothing is taken from a photo, since the fit does not follow the body
_EVEN_PX = 9  # about 6 mm: finer differences are the person's own
_SHIRT = 0.16  # linear grey
_MIRROR_TRUST = 0.004  # of the other side of the face, beside a head-on view of the spot itself


@dataclass(frozen=True, eq=False)
class TextureLayer:
    """What one photo shows of the skin, in the chart's layout."""

    log_albedo: NDArray[np.float32]  # (SIZE_PX, SIZE_PX, 3)
    trust: NDArray[np.float32]  # (SIZE_PX, SIZE_PX), 0 where it shows nothing


def layers(guesses: Sequence[PhotoFit]) -> list[TextureLayer]:
    """One for each photo, all with the same colour of skin, which is the photos' mean."""
    lights = [_light(guess) for guess in guesses]
    skin = np.mean([color for _, color in lights], axis=0)
    return [_layer(guess, light, skin - color) for guess, (light, color) in zip(guesses, lights, strict=True)]


def blend(layers: Sequence[TextureLayer], favours: Sequence[float]) -> NDArray[np.uint8]:
    """An sRGB texture. What no photo shows comes from the face's other side, or else from the skin around it."""
    total = np.zeros((SIZE_PX, SIZE_PX, 4), np.float32)
    for layer, favour in zip(layers, favours, strict=True):
        total += np.dstack([layer.log_albedo, np.ones_like(layer.trust)]) * (favour * layer.trust)[..., None]
    filled = _fill(total + _MIRROR_TRUST * total[:, ::-1])
    shirt, linear = regions(SIZE_PX).necklines[0], np.exp(filled) - LOG_FLOOR
    worn = linear[shirt.top :]
    worn += np.clip(shirt.field / 2, 0, 1)[..., None] * (_SHIRT - worn)
    return encode(linear)


def _light(guess: PhotoFit) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The photo's light as weights on `harmonics` that average to 0 over the face, and the log colour of its skin."""
    places, normals = guess.model.spot_places(guess.weights), guess.spot_normals()
    seen = (
        guess.sees(places)
        * np.clip(2.5 * guess.facing(places, normals) - 0.3, 0, 1)
        / (0.1 + guess.model.albedo_spread)
    )
    logs = sample(guess.face_crop.log_color, guess.viewpoint.project(places)) - guess.model.log_albedo[:, None]
    terms, trust = harmonics(normals), seen / 10 + 1e-6
    for _ in range(3):
        rows = terms * trust[:, None]
        light = np.linalg.solve(rows.T @ rows + np.diag([0, 1, 1, 1, 6, 6, 6, 6, 6]), rows.T @ (logs @ LUMA * trust))
        trust = seen / 10 * cauchy(logs @ LUMA - terms @ light, 0.25) + 1e-6
    light[0] -= np.average(terms @ light, weights=trust)
    return light, np.average(logs - (terms @ light)[:, None], axis=0, weights=trust)


def _layer(guess: PhotoFit, light: NDArray[np.float64], tint: NDArray[np.float64]) -> TextureLayer:
    texels, margin_px, wanted = _texels()
    mesh = guess.mesh
    shading = np.clip(harmonics(mesh.normals) @ light, -1, 0.7)
    at_vertices = np.column_stack([mesh.vertices, guess.facing(mesh.vertices, mesh.normals), shading]).astype(
        np.float32
    )
    values = texels.locate(at_vertices).reshape(SIZE_PX, SIZE_PX, -1)
    places, facing = values[..., :3], values[..., 3]
    pixels = guess.viewpoint.project(places)

    ahead = cv2.erode(
        guess.depth, np.ones((3, 3), np.uint8)
    )  # the far side of a step in depth is as doubtful as its edge
    solid = (guess.depth < 99) & (guess.depth - ahead < 0.012) & guess.face_crop.inside
    room_px = sample(distance_px(np.pad(solid, 1))[1:-1, 1:-1], pixels)
    trust = np.clip(room_px / margin_px - 1, 0, 1) * np.clip(facing - 0.1, 0, 1) ** 3 * (guess.sees(places) & wanted)
    clear_px = sample(distance_px(~backdrop(guess.face_crop, guess.depth < 99, pixels, trust)), pixels)
    trust *= np.clip(clear_px / (_FACE_MARGIN_M * PX_PER_M) - 1, 0, 1)
    trust = np.minimum(trust, cv2.GaussianBlur(cv2.erode(trust, np.ones((3, 3), np.uint8)), (0, 0), 2))
    log_albedo = sample(guess.face_crop.log_color, pixels) - values[..., 4:] + tint
    return TextureLayer(_evened(log_albedo.astype(np.float32), trust), trust.astype(np.float32))


def _evened(log_albedo: NDArray[np.float32], trust: NDArray[np.floating]) -> NDArray[np.float32]:
    """A broad difference in brightness between the face's sides is light that the harmonics could not follow."""
    both = np.minimum(np.minimum(trust, trust[:, ::-1]), 0.05).astype(np.float32)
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
    places = texels.locate(mean.vertices).reshape(SIZE_PX, SIZE_PX, 3)
    facial = cv2.GaussianBlur(on_face(places).astype(np.float64), (0, 0), 4)
    margin_m = _SKULL_MARGIN_M + facial * (_FACE_MARGIN_M - _SKULL_MARGIN_M)
    return texels, margin_m * PX_PER_M, (radii > 0) & (places[..., 1] > _NECK_M)


def _fill(weighted: NDArray[np.float32]) -> NDArray[np.float32]:
    """Colours from (H, W, 4) colours × weights and weights. Where the weights fade, coarser versions take over."""
    weight = weighted[..., 3:]
    if len(weighted) <= 3:
        return np.broadcast_to(weighted[..., :3].sum((0, 1)) / (weight.sum() + 1e-20), (*weight.shape[:2], 3)).copy()
    coarse = cv2.pyrUp(_fill(np.asarray(cv2.pyrDown(weighted), np.float32)))
    return np.asarray((weighted[..., :3] + 2e-5 * coarse) / (weight + 2e-5), np.float32)
