"""Hoods and headscarves, which frame the face and lie on the shoulders."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.media.color import decode
from facewright.synth.heads.appearance.accessories.cover import Cover
from facewright.synth.heads.appearance.accessories.crown import CLEARANCE_M
from facewright.synth.heads.appearance.accessories.fabric import any_print, plain_texture, print_texture, woven
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.palette import Color, any_color, one_of
from facewright.synth.heads.appearance.shapes import (
    FORWARD,
    MIRROR,
    UP,
    Points,
    circle,
    spline,
    steps,
    unit,
    xyz,
)
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Mesh, Part
from facewright.synth.render.strands.curves import Strands

_CLOTHES_M = 0.016  # the room that is left for clothes on the shoulders
_FURS = (176, 148, 112), (132, 108, 84), (206, 198, 184), (84, 76, 70)


def headscarf(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a hijab for a `wearer`, whose `cover` says how low it sits on the forehead, with details from `rng`."""
    top, snug = 1000 * cover.front_m, rng.uniform(0, 1)
    half: list[tuple[float, float, float]] = [
        (0, top, 4),
        (34, top - 9, -3),
        (60, 18, -26 + 5 * snug),
        (68, -22, -42 + 10 * snug),
    ]
    half += [(58, -66, -40 + 8 * snug), (35, -100, -27), (0, -114, -16)]
    hull, opening = wearer.hull("head"), _opening(wearer, half)
    along, turn = steps(wearer.count(8, 30)), _turn(opening)
    upper = smoothstep(-0.8, 0.4, np.cos(turn))
    bun = rng.uniform(0.004, 0.035) * smoothstep(0.35, 0.85, along) * smoothstep(0.4, 2, np.cos(turn) + 2 * along)
    folds = _folds(rng, along, turn, 5) * (0.0045 - 0.003 * upper) * (len(along) > 12)
    lift = 0.003 + (CLEARANCE_M - 0.002) * smoothstep(0, 0.14, along) + bun + folds * smoothstep(0, 0.1, along)
    around = hull.onto(_backwards(opening, hull.centre, along), lift)
    hem = _onto_skin(wearer, around[0])
    texture = print_texture(rng, any_color(rng, 0.45), any_print(rng, 0.3), max(wearer.detail_px, 256))
    material = woven(texture, "folds", roughness=rng.uniform(0.5, 0.9))
    drape = _drape(wearer, rng, rng.uniform(0.235, 0.275), 0.0)
    meshes = [sheets([np.concatenate([hem[None], around]), drape], material)]
    if rng.random() < 0.45:  # a cap under the scarf shows on the forehead
        brow = np.flatnonzero(np.cos(turn) > 0.3)
        brow = np.roll(brow, len(brow) // 2)
        lowered = opening[brow] - (0.016 * smoothstep(0.3, 0.9, np.cos(turn[brow])))[:, None] * UP
        band = hull.onto(np.stack([around[1, brow], opening[brow], lowered]), np.array([[0.002], [0.002], [0.001]]))
        meshes.append(sheets([band], woven(plain_texture(any_color(rng, 0.8)), "twill"), closed=False))
    return meshes


def hood(wearer: Wearer, cover: Cover, rng: Generator, color: Color) -> list[Mesh]:
    """Return a raised hood of a `color` for a `wearer`, as far forward as its `cover`, with details from `rng`."""
    top, deep = 1000 * cover.front_m, np.interp(cover.front_m, (0.04, 0.07), (22, -4))
    half: list[tuple[float, float, float]] = [
        (0, top + 16, 12 + deep),
        (44, top + 2, 2 + deep),
        (80, 16, deep - 18),
        (92, -34, deep / 2 - 30),
    ]
    half += [(80, -88, -34), (44, -130, -30), (0, -156, -34)]
    hull, opening = wearer.hull("head"), _opening(wearer, half)
    along, turn = steps(wearer.count(8, 26)), _turn(opening)
    seam = rng.uniform(0, 0.014) * np.exp(-((np.sin(turn / 2) / 0.2) ** 2)) * np.sin(np.pi * along**1.5)
    slack = rng.uniform(0.012, 0.02) + 0.022 * smoothstep(0.3, -0.8, np.cos(turn)) * (1 - along**3)
    folds = 0.007 * _folds(rng, along, turn, 3) * smoothstep(1.2, -0.3, np.cos(turn)) * (1 - along**2)
    around = hull.onto(_backwards(opening, hull.centre, along), slack + seam + folds)
    opening = hull.outside(opening, 0.012)
    around += (opening - around[0]) * smoothstep(0.45, 0, along)[..., None]
    is_fur = rng.random() < 0.15
    inward, thick = unit((hull.centre - opening) * (1, 1, 0)), 0.007
    rolled = np.stack(
        [opening + thick * (inward - FORWARD), opening + thick * inward, opening + thick * 0.5 * (inward + FORWARD)]
    )
    inside = hull.onto(around[len(around) // 3], -0.006)
    grid = np.concatenate([inside[None], rolled, around])
    shade = np.ones(grid.shape)
    shade[0], shade[1] = 0.05, 0.45
    drape = _drape(wearer, rng, 0.215, 0.012)
    material = woven(plain_texture(color, wearer.detail_px), "folds", roughness=rng.uniform(0.55, 0.95))
    mesh = sheets([grid, drape], material, np.vstack([shade.reshape(-1, 3), np.ones((drape.size // 3, 3))]))
    return [replace(mesh, strands=(_fur(wearer, opening, inward, rng),)) if is_fur else mesh]


def _fur(wearer: Wearer, opening: Points, inward: Points, rng: Generator) -> Strands:
    """A ruff around the `opening`. It leaves out the throat, which moves with the body."""
    count = wearer.count(300, 6000)
    place, angle = rng.uniform(-0.4, 0.4, count) * len(opening), rng.uniform(-0.6, 4.2, (count, 1))
    root, into = (
        xyz(*(np.interp(place, np.arange(len(ring)), axis, period=len(ring)) for axis in ring.T))
        for ring in (opening, inward)
    )
    out = np.cos(angle) * into + np.sin(angle) * FORWARD
    along = steps(3)[:, 0]
    reach = (0.004 + rng.uniform(0.01, 0.02, (count, 1)) * along)[..., None]
    points = root[:, None] + reach * (out[:, None] + along[:, None] * rng.normal(0, 0.25, (count, 1, 3)))
    colors = decode(one_of(rng, _FURS) / 255) * (rng.uniform(0.5, 1.4, (count, 1)) * (0.8 + 0.3 * along))[..., None]
    vectors = (np.moveaxis(np.broadcast_to(each, points.shape), -1, 0) for each in (points, out[:, None], colors))
    values = (
        np.tile(each, (count, 1))
        for each in (0.2 / np.sqrt(count) * (1 - 0.5 * along), 1 - 0.75 * along, 0.5 + 0.5 * along)
    )
    places, normals, albedos, widths, opacity, openness = (
        np.ascontiguousarray(each, np.float32) for each in (*vectors, *values)
    )
    return Strands(places, normals, albedos, widths, opacity, openness, Part.HAT, shine=0.3)


def _opening(wearer: Wearer, left_half_mm: list[tuple[float, float, float]]) -> Points:
    """The loop around the face, from the forehead down the left side, given half of it on the mean head."""
    half = np.array(left_half_mm) / 1000
    loop = spline(np.vstack([half, half[-2:0:-1] * MIRROR]), 12 * wearer.count(2, 6) + 1, loop=True)
    return wearer.carry(loop[:-1])


def _turn(opening: Points) -> NDArray[np.floating]:
    """The angle of each column around the face, from 0 at the forehead."""
    return circle(len(opening)) + np.pi


def _backwards(opening: Points, centre: Points, along: NDArray[np.floating]) -> Points:
    """Rows of points about a `centre`, from the `opening` at 0 to the back of the head at 1."""
    rim, back = unit(opening - centre), unit(np.array([0, -0.1, -1]))
    cosine = rim @ back
    angle = ((1 - along**1.3) * np.arccos(cosine))[..., None]
    return centre + np.cos(angle) * back + np.sin(angle) * unit(rim - cosine[:, None] * back)


def _onto_skin(wearer: Wearer, edge: Points) -> Points:
    """A row under the skin that closes the gap at the cloth's `edge`."""
    return edge + 0.014 * unit(wearer.carry((0, -0.03, -0.07)) - edge)


def _folds(
    rng: Generator, along: NDArray[np.floating], turn: NDArray[np.floating], count: float
) -> NDArray[np.floating]:
    """Heights from 0 to 1 of about `count` rounded folds that run around the rows, and wander."""
    first, second, third = rng.uniform(0, 2 * np.pi, 3)
    wander = 0.5 * np.sin(turn + first) + 0.3 * np.sin(2 * turn + second + 4 * along)
    return np.abs(np.sin(np.pi * (count * along + wander))) * (0.7 + 0.3 * np.sin(3 * turn + third + 9 * along))


def _drape(wearer: Wearer, rng: Generator, reach_m: float, open_m: float) -> Points:
    """Cloth from inside the head's part down to `reach_m` below the eyes, and `open_m` lower at the throat."""
    azimuth, along = circle(4 * wearer.count(5, 14)), steps(wearer.count(6, 28))
    across, ahead = np.sin(azimuth), np.cos(azimuth)
    front = np.maximum(ahead, 0)
    rings = [
        xyz(0.06 * across, -0.055 - (0.045 + 4 * open_m) * front, 0.062 * ahead - 0.092),
        xyz(0.066 * across, -0.1 - (0.028 + 3 * open_m) * front, 0.066 * ahead - 0.098),
        xyz(0.085 * across, -0.135 - (0.035 + open_m) * front, 0.072 * ahead - 0.108),
        xyz(0.55 * reach_m * across, -0.16 - (reach_m - 0.16) * ahead**2, 0.085 * ahead - 0.11),
    ]
    grid, hull = wearer.carry(spline(rings, len(along))), wearer.hull("shoulders")
    lift = 0.005 + (_CLOTHES_M - 0.005) * smoothstep(0.1, 0.5, along) * smoothstep(1.25, 0.9, along)
    grid = hull.outside(grid, lift)
    folds = (
        _folds(rng, along, azimuth, min(5, len(along) / 3)) * smoothstep(0, 0.2, along) * smoothstep(1.1, 0.8, along)
    )
    return grid + 0.009 * folds[..., None] * unit(xyz(across, 0.4, ahead))
