"""The painted eyeball. Lengths here are millimetres on the mean head, seen from the front."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material, Part

SPAN_MM = 32  # the side of the texture, whose middle is the pupil and whose left is towards the nose
IRIS_RADIUS_MM = 5.4
FLESH_UV = 0.06, 0.06  # a corner of the texture that no eyeball reaches, for the caruncle and the lid's wet rim

# Blue, grey, green, hazel, and light to nearly black brown: the colours of the outer iris and of that near the pupil.
_COLOR_STOPS = 0, 0.14, 0.24, 0.33, 0.44, 0.62, 1
_OUTER = (98, 120, 140), (104, 116, 122), (102, 108, 94), (108, 88, 60), (98, 64, 40), (68, 44, 30), (38, 27, 22)
_INNER = (122, 136, 146), (124, 118, 100), (112, 98, 66), (108, 68, 34), (82, 46, 26), (54, 31, 20), (30, 20, 16)
_APEX_M = 3e-5  # vertices within this of the foremost are the cornea's apex
_PATTERNS = 6  # of fibres and veins
_FINEST_PX = 128
_TEAR_FILM = 0.028, 0.08  # its reflectance and roughness


@dataclass(frozen=True)
class _Pattern:
    """The (N, N, 1) fields that all eyes of one pattern share."""

    radius: NDArray[np.float32]
    fibres: NDArray[np.float32]  # about 0, streaked along the radius
    collarette: NDArray[np.float32]  # 1 inside the zigzag ring around the pupil
    blood: NDArray[np.float32]  # the veins, and the pink of the corners
    flesh: NDArray[np.float32]  # 1 around `FLESH_UV`


def pupil_of(eyeball: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the x and y, in metres, at which the pupil is painted on the (N, 3) canonical vertices of an `eyeball`."""
    return eyeball[eyeball[:, 2] > eyeball[:, 2].max() - _APEX_M, :2].mean(0)


def uvs_around(pupil: NDArray[np.float32], places: NDArray[np.float32]) -> NDArray[np.floating]:
    """Return the texture coordinates of (..., 3) canonical `places` on the eyeball that has this `pupil`."""
    return 0.5 + (places[..., :2] - pupil) * (1000 * np.sign(pupil[0]), -1000) / SPAN_MM


def iris_darkness(look: Look) -> float:
    """Return the colour of a `look`'s irises, from 0 for blue to 1 for nearly black. Darker skin has darker eyes."""
    least = min(max(1.5 * (look.skin.tone - 0.16), 0), 0.55)
    return least + (1 - least) * look.eyes.color


def eye_materials(look: Look) -> tuple[Material, Material]:
    """Return the materials of a `look`'s right eye and left eye."""
    rng, size = look.random("eyes"), min(max(look.detail_px // 48 * 8, 32), _FINEST_PX)
    pattern, edge_mm = _pattern(size, int(rng.integers(_PATTERNS))), max(SPAN_MM / size, 0.35)
    darkness, tone, aged = iris_darkness(look), look.skin.tone, min(look.shape.age / 80, 1)
    outer, inner = (
        np.array([np.interp(darkness, _COLOR_STOPS, channel) for channel in zip(*stops, strict=True)], np.float32)
        for stops in (_OUTER, _INNER)
    )
    brightness, streaks, ring, whiteness = rng.uniform((0.85, 0.12, 0.3, 0.86), (1.12, 0.26, 0.65, 1)).tolist()

    limbus = np.clip((pattern.radius - (IRIS_RADIUS_MM - 1.3)) / 1.1, 0, 1)
    iris = (outer + pattern.collarette * (inner - outer)) * (
        brightness * (1 + streaks * pattern.fibres) * (1 - ring * (1 - 0.5 * aged) * limbus)
    )
    iris += np.clip(0.5 + (1.1 + 2.1 * look.eyes.pupil - pattern.radius) / edge_mm, 0, 1) * (9 - iris)
    # The white is bluish in children, and yellows with age and with the skin's pigment.
    white = (whiteness * (np.array([227, 214, 208]) - (0.6 * aged + 0.8 * tone) * np.array([14, 20, 34]))).astype("f")
    sclera = white * (1 - pattern.blood * (0.45 + look.eyes.redness) * np.array([0.1, 0.4, 0.38], np.float32))
    color = iris + np.clip(0.5 + (pattern.radius - IRIS_RADIUS_MM) / max(edge_mm, 0.6), 0, 1) * (sclera - iris)
    color += pattern.flesh * ((np.array([196, 132, 122]) - tone * np.array([92, 72, 68])).astype("f") - color)
    gloss = 255 - 170 * pattern.flesh  # the rim is seen edge-on, where a full mirror would sparkle
    texture = np.concatenate([color.clip(0, 255), gloss], -1).astype(np.uint8)
    right, left = (Material(texture, part, *_TEAR_FILM, two_sided=False) for part in (Part.RIGHT_EYE, Part.LEFT_EYE))
    return right, left


@cache
def _pattern(size: int, number: int) -> _Pattern:
    """Pattern `number`, drawn finely and shrunk to `size`, so that a person's eyes are alike at every size."""
    fields = (cv2.resize(field, (size, size), interpolation=cv2.INTER_AREA) for field in _fine_fields(number))
    return _Pattern(*(np.asarray(field, np.float32)[..., None] for field in fields))


@cache
def _fine_fields(number: int) -> tuple[NDArray[np.float32], ...]:
    rng = stream("eye pattern", number)
    y, x = ((np.indices((_FINEST_PX, _FINEST_PX), np.float32) + 0.5) / _FINEST_PX - 0.5) * SPAN_MM
    radius, turn = cv2.cartToPolar(x, y)

    def noise(around: int, ring_mm: float) -> NDArray:
        cells = rng.standard_normal((32, around), np.float32)
        return cv2.remap(cells, turn * (around / np.float32(2 * np.pi)), radius / ring_mm, 1, None, cv2.BORDER_WRAP)

    fibres = 0.9 * noise(70, 3) + 0.6 * noise(22, 1.2)
    collarette = np.clip((rng.uniform(3.2, 4.2) + 0.35 * noise(18, 9) - radius) / 1.1 + 0.5, 0, 1)
    veins = np.clip(1 - np.abs(noise(26, 2.5)) / 0.14, 0, 1) * np.clip((radius - 7) / 5, 0, 1)
    blood = 0.45 * veins + np.clip((radius - 8) / 6, 0, 1) ** 1.5 * np.where(x < 0, 0.8, 0.55)
    return tuple(field.astype(np.float32) for field in (radius, fibres, collarette, blood, radius > 16))
