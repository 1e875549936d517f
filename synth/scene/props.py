"""Things that people hold, or that get in the way. Each has its true size, its top at the origin, and y up."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.streams import any_of
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.lettering import word, write
from facewright.synth.heads.appearance.palette import linear
from facewright.synth.heads.appearance.shapes import xyz
from facewright.synth.heads.appearance.sheet import plain, sheet_topology, sheets
from facewright.synth.render.mesh import Material, Mesh, Part

Prop = Callable[[np.random.Generator], Mesh]
Ring = tuple[float, float, ArrayLike]  # of a turned shape: the depth below its top, its radius, and its sRGB colour

STAND_M = 1.3  # the length of what stands on the ground
_BLACK, _STEEL, _WHITE = (26, 26, 28), (150, 152, 156), (232, 230, 224)
_VIVID = (190, 32, 36), (30, 72, 170), (232, 190, 40), (30, 130, 70), (230, 110, 30)
_MATTE = Material(plain((255, 255, 255)), Part.OCCLUDER, specular=0.02, roughness=0.8)
_GLOSSY = Material(plain((255, 255, 255)), Part.OCCLUDER, specular=0.045, roughness=0.3)
_TURN = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.c_[np.sin(_TURN), np.cos(_TURN)]


def microphone(rng: np.random.Generator, length_m: float = 0.2) -> Mesh:
    """Draw from `rng` a microphone with a grille or a foam cover, whose handle or stand is `length_m` long."""
    is_foam = rng.random() < 0.55
    color = _pick(rng, (_BLACK, _BLACK, _BLACK, *_VIVID) if is_foam else (_BLACK, _STEEL))
    radius, long = rng.uniform(0.022, 0.028), 0.025 * is_foam
    head = [(radius * (1 - np.cos(a)) + long * (a > 1.6), radius * np.sin(a), color) for a in np.linspace(0, 2.5, 7)]
    neck = head[-1][0]
    flag = _pick(rng, (_WHITE, *_VIVID))
    badge = [
        (neck + 0.004, 0.028, flag),
        (neck + 0.006, 0.03, flag),
        (neck + 0.04, 0.03, flag),
        (neck + 0.042, 0.02, flag),
    ]
    handle = [(neck + 0.044, 0.015, _BLACK), (0.19, 0.011, _BLACK), (0.192, 0.006, _BLACK), (length_m, 0.006, _BLACK)]
    return _turned([*head, (neck + 0.002, 0.018, _BLACK), *badge * (rng.random() < 0.3), *handle], _MATTE)


def cup(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a mug, or a paper cup with a sleeve."""
    color, drink = _WHITE if rng.random() < 0.55 else palette.any_color(rng), (58, 34, 20)
    band, foot, high = (
        (color, 0.038, 0.1) if rng.random() < 0.5 else (_pick(rng, ((150, 110, 72), *_VIVID)), 0.028, 0.125)
    )
    inside = [(0.015, 0, drink), (0.015, 0.036, drink), (0.014, 0.036, color), (0, 0.038, color), (0, 0.041, color)]
    steps = (0.004, color), (0.035, color), (0.036, band), (0.085, band), (0.086, color), (high - 0.003, color)
    wall = [(depth, 0.04 + (foot - 0.04) * depth / high, paint) for depth, paint in steps]
    return _turned([*inside, *wall, (high, foot - 0.003, color), (high, 0, color)], _GLOSSY)


def bottle(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a bottle with a cap and a label."""
    glass = _pick(rng, ((176, 198, 210), (176, 198, 210), (34, 72, 36), (70, 40, 16), (34, 20, 16)))
    cap, label = _pick(rng, (_WHITE, *_VIVID)), _pick(rng, (_WHITE, *_VIVID))
    top = [(0, 0, cap), (0, 0.013, cap), (0.002, 0.015, cap), (0.015, 0.015, cap), (0.016, 0.013, glass)]
    body = [(0.03, 0.014, glass), (0.055, 0.027, glass), (0.075, 0.032, glass), (0.09, 0.032, glass)]
    rest = [(0.091, 0.032, label), (0.15, 0.032, label), (0.151, 0.032, glass), (0.22, 0.032, glass), (0.225, 0, glass)]
    return _turned([*top, *body, *rest], _GLOSSY)


def phone(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a phone in its case."""
    color = _pick(rng, (_BLACK, _BLACK, _STEEL, _WHITE, palette.any_color(rng)))
    rings = [
        (0, 0),
        (0, 0.028),
        (0.003, 0.033),
        (0.009, 0.035),
        (0.136, 0.035),
        (0.142, 0.033),
        (0.145, 0.028),
        (0.145, 0),
    ]
    slab = np.sign(_CIRCLE) * np.abs(_CIRCLE.round(6)) ** 0.2 * (1, 0.13)
    return _turned([(depth, radius, color) for depth, radius in rings], _GLOSSY, slab)


def pole(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a post or a rail, 30 mm thick."""
    color = _pick(rng, (_BLACK, _STEEL, _STEEL, _WHITE, (128, 92, 58), _pick(rng, _VIVID)))
    return _turned([(0, 0, color), (0, 0.014, color), (0.01, 0.015, color), (2 * STAND_M, 0.015, color)], _GLOSSY)


def ball(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a ball with seams or patches, 0.1 m across."""
    texture = np.full((64, 128, 3), _pick(rng, (_WHITE, _WHITE, (204, 98, 40), (200, 216, 70), *_VIVID[:2])), np.uint8)
    if rng.random() < 0.5:
        texture[:, ::32] = texture[31:33] = _BLACK
    else:
        for x, y in np.c_[np.arange(10) * 12.8 + 6, [22, 42] * 5].astype(int).tolist():
            cv2.circle(texture, (x, y), 6, _pick(rng, (_BLACK, _BLACK, _VIVID[1])), -1, cv2.LINE_AA)
    rings = [(0.05 - 0.05 * np.cos(a), 0.05 * np.sin(a), (255, 255, 255)) for a in np.linspace(0, np.pi, 11)]
    return _turned(rings, Material(texture, Part.OCCLUDER, roughness=0.5))


def paper(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a printed page."""
    texture = np.full((128, 96, 3), _WHITE, np.uint8)
    lines = np.repeat(rng.random((26, 20)) < 0.8, 4, axis=1)
    texture[18:122:4, 8:88][lines] = 110
    write(texture, word(rng), (0.4, 0.1), 0.45, _pick(rng, (_BLACK, *_VIVID)), 2)
    return _board(texture, 0.21, 0.3, rng.uniform(-0.02, 0.02))


def sign(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a placard with lettering."""
    ground, ink = _pick(rng, (_WHITE, _WHITE, (176, 140, 98), _VIVID[2])), _pick(rng, (_BLACK, *_VIVID[:2]))
    ground, ink = (ink, ground) if rng.random() < 0.3 else (ground, ink)
    texture, font = np.full((128, 128, 3), ground, np.uint8), int(rng.integers(4))
    for line in range(3):
        write(texture, word(rng), (0.5, 0.17 + 0.32 * line), rng.uniform(0.7, 0.92), ink, font)
    return _board(texture, 0.34, 0.34, 0.002)


def leaves(rng: np.random.Generator) -> Mesh:
    """Draw from `rng` a twig with leaves, which spread about 0.1 m."""
    count, green = 16, _pick(rng, ((58, 96, 40), (40, 70, 36), (104, 136, 52), (176, 124, 44)))
    way, across = np.linspace(0, 1, 6)[:, None], np.array([-1, 0, 1])
    width = np.sin(np.pi * way**0.8) * rng.uniform(0.011, 0.02) * across
    angles = (rng.uniform(0.4, 1.2, count) * (-1) ** np.arange(count) * (np.arange(count) > 0))[:, None, None]
    length, (tilt, twist) = way * rng.uniform(0.045, 0.07, (count, 1, 1)), rng.uniform(-0.6, 0.6, (2, count, 1, 1))
    x = length * np.sin(angles) + width * np.cos(angles)
    y = length * np.cos(angles) - width * np.sin(angles) - 0.055 - 0.024 * np.arange(count)[:, None, None]
    grids = np.stack([x, y, tilt * length + twist * width + 0.4 * np.abs(width)], -1)
    stem = np.stack(np.broadcast_arrays(0.002 * across, -0.055 - STAND_M * way, 0.0), -1)
    colors = np.vstack([linear(green) * rng.uniform(0.6, 1.4, (count, 1)), (0.06, 0.04, 0.02)])
    triangles, uvs = sheet_topology(6, 3, closed=False)
    return Mesh(
        np.concatenate([grids, stem[None]], dtype=np.float32).reshape(-1, 3),
        (triangles + 18 * np.arange(count + 1, dtype=np.int32)[:, None, None]).reshape(-1, 3),
        np.tile(uvs, (count + 1, 1, 1)),
        (_GLOSSY,),
        colors=colors.repeat(18, axis=0).astype(np.float32),
    )


def _pick(rng: np.random.Generator, colors: Sequence[ArrayLike]) -> tuple[int, ...]:
    return tuple(np.array(any_of(colors, rng)).astype(int).tolist())


def _turned(rings: Sequence[Ring], material: Material, section: NDArray[np.floating] = _CIRCLE) -> Mesh:
    depths, radii, colors = map(np.array, zip(*rings, strict=True))
    x, z = radii[:, None] * section.T[:, None]
    return sheets([xyz(x, -depths[:, None], z)], material, linear(colors).repeat(len(section), axis=0))


def _board(texture: NDArray[np.uint8], width_m: float, height_m: float, curl_m: float) -> Mesh:
    across = np.linspace(-1, 1, 5)
    grid = xyz(across * width_m / 2, [[0.0], [-height_m]], curl_m * across**2)
    return sheets([grid], Material(texture, Part.OCCLUDER, specular=0.02, roughness=0.8), closed=False)
