"""Cloth that is tied around the head. Each takes a head, the edge of the cloth and the source of its details."""

import numpy as np
from numpy.random import Generator

from facewright.core.easing import smoothstep
from facewright.synth.heads.appearance.accessories import fabric
from facewright.synth.heads.appearance.accessories.cover import Cover
from facewright.synth.heads.appearance.accessories.crown import Crown
from facewright.synth.heads.appearance.accessories.fabric import any_print, plain_texture, print_texture, woven
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.palette import any_color
from facewright.synth.heads.appearance.shapes import FORWARD, bead, spline, steps, tube
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Mesh


def turban(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a turban for a `wearer`, down to its `cover`, with details from `rng`.

    It is two bands of folds that slope opposite ways, and so cross above the forehead.
    """
    peaked = rng.uniform(0.3, 1)
    lower = np.array([-0.014 * peaked, 0.01, 0.024, 0.022, 0.016, 0.008, 0, 0, 0])
    crown = Crown.on(wearer, cover, over_ears=True, lower=lower)
    along, bulk, tall = steps(wearer.count(10, 41)), rng.uniform(0.014, 0.032), rng.uniform(0.008, 0.035)
    layers = []
    for side in (-1, 1):
        lean = np.sin(crown.azimuth) * side
        swell = bulk * np.sin(np.pi * (0.12 + 0.86 * along**1.3)) ** 0.6 + tall * smoothstep(0.8, 0.2, along)
        folds = 0.003 * np.abs(np.sin(8 * np.pi * along)) * (len(along) > 24)
        rows = along * (1 - 0.3 * smoothstep(-0.25, 0.9, -lean))
        layers.append(crown.dome(rows, swell * (1 + 0.2 * np.tanh(4 * lean + 0.6 * side)) * 0.85 + folds))
    texture = print_texture(rng, any_color(rng, 0.4), any_print(rng, 0.22), max(wearer.detail_px, 256))
    return [sheets([crown.lined(layer) for layer in layers], woven(texture, "wraps"))]


def headband(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a band around the head of a `wearer`, along the edge of its `cover`, with details from `rng`."""
    crown, width = Crown.on(wearer, cover, over_ears=False), rng.uniform(0.16, 0.36)
    rows = 1 - width * np.array([1.02, 0.94, 0.5, 0.06, 0])[:, None]
    grid = crown.dome(rows, np.array([-0.006, 0.001, 0.002, 0, -0.006])[:, None])
    texture = plain_texture(any_color(rng, 0.5), wearer.detail_px)
    if rng.random() < 0.4:
        fabric.add_logo(texture, rng, 0.5, (0.08, 0.4))
    return [sheets([grid], woven(texture, "twill" if rng.random() < 0.5 else "folds"))]


def bandana(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a kerchief knotted behind the head of a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=False)
    along = steps(crown.rows)
    creases = 0.0015 * (1 + np.sin(9 * crown.azimuth + 5 * along)) * along * smoothstep(-0.5, 1, -np.cos(crown.azimuth))
    grid = crown.dome(along, creases + 0.002 * (1 - along))
    knot = grid[-1, 0] + (0, 0.008, -0.006)
    ends = []
    for side in (-1, 1):
        bends = np.array([(0, 0, 0), (0.016 * side, -0.03, -0.012), (rng.uniform(0, 0.04) * side, -0.09, -0.008)])
        ends.append(tube(spline(knot + bends, 5), FORWARD, np.array([0.01, 0.024, 0.032, 0.024, 0.002]), 0.004))
    texture = print_texture(rng, any_color(rng, 0.5), any_print(rng, 0.65), max(wearer.detail_px, 256))
    return [sheets([crown.lined(grid), bead(knot, 0.014, 6), *ends], woven(texture, "folds"))]
