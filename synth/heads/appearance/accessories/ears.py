"""What is worn on the ears: headphones and earrings."""

import numpy as np
from numpy.random import Generator

from facewright.synth.heads.appearance.accessories.fabric import solid
from facewright.synth.heads.appearance.accessories.fit import Hull, Wearer
from facewright.synth.heads.appearance.palette import BLACK, GREY, WHITE, any_color, one_of
from facewright.synth.heads.appearance.shapes import (
    ACROSS,
    MIRROR,
    UP,
    Points,
    bead,
    lathe,
    spline,
    steps,
    tube,
    unit,
    xyz,
)
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Mesh, Part

_EAR_M = np.array([0.074, -0.016, -0.089])  # the middle of the mean head's left ear, at its root
_LOBE_M = 0.078, -0.037, -0.083
_BOOM_M = np.array([(92, -30, -78), (82, -58, -36), (58, -72, 4), (32, -73, 24)]) / 1000
_HAIR_M = 0.012  # the most hair that lies under the band
_JEWELLERY = (222, 184, 96), (222, 184, 96), (214, 214, 218)


def headphones(wearer: Wearer, kind: str, rng: Generator, under: Points, has_hair: bool) -> list[Mesh]:
    """Return a `kind` of headphones for a `wearer`, with details from `rng`.

    The band goes over the (N, 3) points of what is worn `under` it, and leaves room if the head `has_hair`.
    """
    radius = {"over_ear": 0.04, "on_ear": 0.03, "headset": 0.027}[kind] * rng.uniform(0.92, 1.1)
    tall, sides = 1.22 if kind == "over_ear" else 1.05, 2 * wearer.count(5, 14)
    thick, skull = radius * rng.uniform(0.42, 0.6), wearer.hull("skull_and_ears")
    pads, shells, mounts = [], [], []
    for side in (MIRROR, np.ones(3)):
        ear, axis = wearer.carry(_EAR_M * side), unit(np.array([1, -0.1, 0.16]) * side)
        pad = max(float((skull.onto(ear) - ear) @ axis) + 0.004, 0.014)
        cushion = [(0.6 * radius, -0.008), (0.95 * radius, -0.004), (1.04 * radius, pad / 2), (0.94 * radius, pad)]
        shell = [(0.94, 0), (1, 0.05), (0.97, 0.55), (0.8, 0.92), (0.72, 1), (0, 1.08)] * np.array([radius, thick])
        pads.append(lathe(ear, axis, cushion, sides, tall))
        shells.append(lathe(ear + pad * axis, axis, shell, sides, tall))
        mounts.append(ear + (pad + 0.7 * thick) * axis + 0.4 * radius * UP)
    if len(under):
        skull = Hull.around(np.vstack([wearer.skin("skull_and_ears"), under]), skull.centre)
    angle = 1.15 * (2 * steps(7)[:, 0] - 1)
    arch: Points = skull.centre + xyz(np.sin(angle), np.cos(angle), rng.uniform(-0.1, 0.15) * np.cos(angle))
    arch = skull.onto(arch, 0.005 + _HAIR_M * (has_hair and not len(under)))
    band = spline(np.vstack([mounts[0], arch, mounts[1]]), wearer.count(13, 33))
    width = 0.013 if kind == "headset" else radius * rng.uniform(0.55, 0.8)
    shells.append(tube(band, band - skull.centre, width, 0.005, 6))
    padded = band[len(band) // 4 : -(len(band) // 4)]
    pads.append(tube(padded - 0.003 * unit(padded - skull.centre), padded - skull.centre, 1.1 * width, 0.008, 6))
    if kind == "headset":
        boom = spline(wearer.carry(_BOOM_M * (MIRROR if rng.random() < 0.3 else 1)), wearer.count(5, 12))
        pads += [tube(boom, UP, 0.004), bead(boom[-1], 0.009, 8, 0.8)]
    color = any_color(rng, 0.2) if rng.random() < 0.15 else one_of(rng, (BLACK, BLACK, BLACK, GREY, WHITE))
    return [
        sheets(shells, solid(color, Part.HEADPHONES, rng.uniform(0.3, 0.55))),
        sheets(pads, solid(color if rng.random() < 0.3 else BLACK, Part.HEADPHONES, 0.6)),
    ]


def earrings(wearer: Wearer, kind: str, rng: Generator) -> list[Mesh]:
    """Return a pair of a `kind` of earrings for a `wearer`, with details from `rng`."""
    size, sides, wire_m = rng.random(), 2 * wearer.count(3, 6), max(rng.uniform(0.0012, 0.003), 0.5 * wearer.pixel_m)
    metal = solid(one_of(rng, _JEWELLERY), Part.EARRING, 0.3, 0.85)
    stone = (metal, solid(WHITE, Part.EARRING, 0.25), solid(any_color(rng, 0.1), Part.EARRING, 0.2))[rng.integers(3)]
    wires, stones = [], []
    for side in (-1, 1):
        lobe = wearer.spot(side * _LOBE_M[0], *_LOBE_M[1:]) + np.array([side * 0.001, 0, 0.001])
        if kind == "hoop":
            radius, angle = 0.007 + 0.018 * size**2, 2 * np.pi * steps(wearer.count(9, 25))[:, 0]
            out, fall = radius * np.sin(angle), radius * (np.cos(angle) - 1)
            wires.append(
                tube(lobe + xyz(side * (0.5 * out - 0.12 * fall), fall, 0.87 * out), (0.87 * side, 0, -0.5), wire_m)
            )
            continue
        stones.append(bead(lobe, 0.0022 + 0.0022 * size * (kind == "stud"), sides))
        if kind == "drop":
            end = lobe + np.array([side * 0.002, -0.014 - 0.02 * size, 0])
            wires.append(tube(np.stack([lobe, end]), ACROSS, 0.6 * wire_m))
            stones.append(bead(end, 0.0035 + 0.003 * size, sides, 1.7))
    return [sheets(grids, material) for grids, material in ((wires, metal), (stones, stone)) if grids]
