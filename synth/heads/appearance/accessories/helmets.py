"""Helmets. Each takes a head, the edge of its helmet and the source of its details."""

import numpy as np
from numpy.random import Generator

from facewright.core.easing import smoothstep
from facewright.synth.heads.appearance.accessories import fabric
from facewright.synth.heads.appearance.accessories.cover import Cover
from facewright.synth.heads.appearance.accessories.crown import Crown
from facewright.synth.heads.appearance.accessories.fabric import plain_texture, print_texture, solid, woven
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.palette import BLACK, GREY, WHITE, any_color, contrasting, one_of
from facewright.synth.heads.appearance.shapes import MIRROR, Points, spline, steps, tube, unit
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Material, Mesh, Part

_SAFETY = WHITE, WHITE, (236, 196, 30), (236, 196, 30), (232, 110, 26), (30, 84, 176), (190, 36, 34)
_FIELD = (84, 88, 60), (150, 134, 102), (108, 110, 92), (40, 42, 44), (104, 146, 196)
# The left half of the straps on the mean head: from the temple to under the chin, and from behind the ear to the fork.
_CHIN_STRAP_M = np.array([(74, 30, -52), (70, -15, -58), (62, -58, -60), (42, -96, -48), (0, -116, -36)]) / 1000
_REAR_STRAP_M = np.array([(68, 0, -125), (63, -40, -104), (61, -58, -80), (61, -62, -60)]) / 1000
# The left half of the bars before the face, from the ear to the midline.
_GUARD_M = (
    np.array(
        [
            [(92, -30, -55), (76, -38, -2), (44, -42, 40), (0, -43, 54)],
            [(90, -52, -58), (72, -66, -2), (42, -74, 38), (0, -76, 50)],
            [(88, -56, -62), (66, -94, -12), (38, -110, 24), (0, -114, 36)],
        ]
    )
    / 1000
)


def hard_hat(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a builder's helmet for a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=False, columns=4 * wearer.count(7, 22))
    along = steps(crown.rows + 2)
    lift = 0.01 + 0.013 * np.cos(along * np.pi / 2)
    side = np.abs(crown.dome(along, lift)[..., 0])
    ridges = smoothstep(0.02, 0.012, side) + rng.integers(2) * 0.6 * np.exp(-(((side - 0.043) / 0.007) ** 2))
    grid = crown.dome(along, lift + 0.007 * ridges * smoothstep(0.92, 0.7, along))
    width = 0.03 if rng.random() < 0.2 else 0.009 + 0.03 * smoothstep(0.35, 0.95, np.cos(crown.azimuth))
    texture = plain_texture(one_of(rng, _SAFETY), wearer.detail_px)
    if rng.random() < 0.5:
        fabric.add_logo(texture, rng, 0.8, (0.09, 0.2))
    return [
        sheets([grid], _shell(texture, 0.32)),
        sheets([crown.brim(grid[-1], width, 0.35)], solid(texture[0, 0], Part.HAT, 0.32)),
        _padding(crown, grid, rng.random() < 0.3),
    ]


def cycling_helmet(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a vented helmet for a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=False)
    along = steps(crown.rows + 1)
    tail = rng.uniform(0.005, 0.03) * smoothstep(0.3, 1, -np.cos(crown.azimuth)) * np.sin(np.pi * along**1.8)
    grid = crown.dome(along, 0.021 - 0.009 * along**8 + tail)
    color = any_color(rng, 0.55)
    texture = plain_texture(color, max(wearer.detail_px, 256))
    u, v = fabric.texel_uvs(texture.shape[1])
    x, z = -v * np.sin(2 * np.pi * u), -v * np.cos(2 * np.pi * u)  # as seen from above
    lane = np.abs(x) / np.sqrt(1.25 - z * z) * rng.uniform(3.2, 4.6)
    slots = np.cos(2 * np.pi * lane) + 0.7 * np.cos(rng.uniform(7, 10) * z + np.pi * np.round(lane))
    texture[(slots < -0.9) & (v < 0.9)] = contrasting(color, rng.random()) if rng.random() < 0.6 else color
    texture[((slots > 0.45) & (v < 0.84)) | (v > 0.93)] = 14
    return [sheets([grid], _shell(texture, 0.28)), _padding(crown, grid, strapped=True)]


def sports_helmet(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a helmet that covers the ears of a `wearer`, down to its `cover`, with details from `rng`."""
    lower = np.array([0, 0, 0.002, 0.07, 0.062, 0.036, 0.018, 0.006, 0, 0]) * rng.uniform(0.75, 1.15)
    crown = Crown.on(wearer, cover, over_ears=True, lower=lower, columns=18 * wearer.count(2, 4))
    along, color = steps(crown.rows + 2), any_color(rng, 0.5)
    grid = crown.dome(along, 0.022 - 0.012 * along**3)
    texture = plain_texture(color, max(wearer.detail_px, 256))
    u, v = fabric.texel_uvs(texture.shape[1])
    if rng.random() < 0.5:
        texture[np.abs(v * np.sin(2 * np.pi * u)) < rng.uniform(0.06, 0.14)] = contrasting(color, rng.random())
    else:
        fabric.add_logo(texture, rng, 0.75, (0.1, 0.24))
    texture[np.hypot((np.abs(u - 0.5) - 0.25) / 0.012, (v - 0.84) / 0.035) < 1] = 14
    meshes = [sheets([grid], _shell(texture, rng.uniform(0.2, 0.45))), _padding(crown, grid, strapped=True)]
    if (sport := rng.random()) < 0.4:
        halves = wearer.carry(_GUARD_M)
        bars = [spline(np.vstack([half, half[-2::-1] * MIRROR]), wearer.count(9, 25)) for half in halves]
        posts = [halves[:, 2], halves[:, 2] * MIRROR]
        guard = [tube(path, unit(path - crown.hull.centre), 0.005) for path in bars + posts]
        meshes.append(sheets(guard, solid(one_of(rng, (BLACK, WHITE, GREY)), Part.HAT)))
    elif sport < 0.65:
        meshes.append(sheets([crown.peak(grid[-2], 0.045, 0.2, 0.004)], solid(color, Part.HAT, 0.3)))
    return meshes


def military_helmet(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a soldier's helmet for a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=True, lower=np.array([0, 0, -0.004, 0.022, 0.018, 0.01, 0.004, 0, 0]))
    along, color = steps(crown.rows + 1), one_of(rng, _FIELD)
    grid = crown.dome(along, 0.02 - 0.008 * np.sin(np.pi * along**3) - 0.003 * along)
    is_covered = color[2] < color[0] and rng.random() < 0.7
    texture = print_texture(rng, color, "camouflage" if is_covered else "plain", wearer.detail_px)
    height, width = texture.shape[:2]
    if rng.random() < 0.5:
        texture[int(0.74 * height) : int(0.82 * height)] = 0.6 * color
    if rng.random() < 0.4:  # the mount for a lamp
        texture[int(0.62 * height) : int(0.88 * height), int(0.47 * width) : int(0.53 * width)] = BLACK
    return [sheets([grid], woven(texture, "twill", roughness=0.7)), _padding(crown, grid, strapped=True)]


def _shell(texture: np.ndarray, roughness: float) -> Material:
    return Material(texture, Part.HAT, 0.045, roughness)


def _padding(crown: Crown, grid: Points, strapped: bool) -> Mesh:
    """The dark inside of the shell whose `grid` this is, and any straps."""
    grids, wearer = [crown.lining(grid)], crown.wearer
    if strapped:
        jaw, side = wearer.hull("face"), wearer.count(7, 15)
        chin = spline(np.vstack([_CHIN_STRAP_M, _CHIN_STRAP_M[-2::-1] * MIRROR]), 2 * side + 1)
        rear = spline(_REAR_STRAP_M, side)
        for path in (chin, rear, rear * MIRROR):
            fitted = wearer.carry(path)
            facing = unit(fitted - crown.hull.centre + (0, 0.04, 0))
            grids.append(tube(jaw.outside(fitted + 0.002 * facing, 0.002), facing, 0.011, 0.002))
    return sheets(grids, solid(BLACK, Part.HAT, 0.8))
