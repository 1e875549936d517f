"""Arms, legs and feet, as tubes around two bones each."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.body.panel import TILE_M, Fabric, Panel

ARMS, LEGS, FEET = (0, 1), (2, 3), (4, 5)  # the limbs' numbers, left and right
SLEEVES = {"none": -1.0, "short": 0.55, "rolled": 1.25, "long": 1.93}  # where each ends, in bones from the shoulder
TROUSERS = {"none": -1.0, "short": 0.8, "long": 2.0}  # likewise, from the hip
_SIDES = 5, 8, 14  # for each level of detail
_STEP = 0.9, 0.3, 0.1  # the longest stretch of cloth without a ring of vertices, in bones
# Radii in metres, by the way along the limb in bones.
_ARM = (
    (-0.2, -0.13, 0, 0.2, 0.55, 0.9, 1, 1.25, 1.7, 1.95, 2.06),
    (0.004, 0.034, 0.049, 0.054, 0.047, 0.039, 0.038, 0.041, 0.031, 0.025, 0.016),
)
_MITTEN = (2.05, 2.35, 2.7), (0.025, 0.04, 0.012)  # stands for the hand of a tiny person
_LEG = (-0.15, 0.1, 0.55, 0.9, 1, 1.3, 1.8, 2), (0.08, 0.095, 0.078, 0.056, 0.054, 0.058, 0.036, 0.034)
_FOOT = (-0.3, 0, 1, 1.7, 2), (0.005, 0.042, 0.046, 0.036, 0.01)
_BONE_M = 0.26
_SHOULDER_ON_TILE_M = 0.17  # down the cloth's texture, where it has the fewest creases


def arm(number: int, detail: int, sleeve: float, ease_m: float, end: float) -> list[Panel]:
    """Return the panels of the arm of this `number`, at a level of `detail`.

    Its sleeve stands `ease_m` off the skin and ends at `sleeve`. Nothing beyond `end` is made. Both are in bones.
    """
    profile = np.array(_ARM)
    if not detail:
        profile = np.hstack([profile[:, [0, 2, 6]], np.array(_MITTEN) if end > 2 else profile[:, -1:]])
        end = profile[0, -1] if end > 2 else end
    return _clothed(number, detail, profile, Fabric.TOP, sleeve, ease_m, end)


def leg(side: int, detail: int, trousers: float) -> list[Panel]:
    """Return the leg and the shoe of a `side`, 0 or 1, at a level of `detail`, with `trousers` so many bones long."""
    shin, foot = np.array(_LEG), np.array(_FOOT)
    if not detail:
        shin, foot = shin[:, [0, 4, 7]], foot[:, [0, 1, 4]]
    shoe = _tube(FEET[side], detail, Fabric.SHOES, foot[0], foot[1], 0)
    return [*_clothed(LEGS[side], detail, shin, Fabric.TROUSERS, trousers, 0.012, 2), shoe]


def _clothed(
    number: int, detail: int, profile: NDArray[np.floating], fabric: Fabric, hem: float, ease_m: float, end: float
) -> list[Panel]:
    stops, panels, end = profile[0], [], min(end, profile[0, -1])
    if hem > stops[0]:
        last = min(hem, end)
        ways = np.r_[stops[stops < last - 0.02], last]
        ways = np.unique(np.r_[ways, np.arange(0.3, last - 0.05, _STEP[detail]) if detail else []].round(2))
        hanging = np.maximum(np.interp(ways, *profile), np.interp(ways, (0, 0.2, 2), (0, 0.046, 0.031)))
        radii = hanging + ease_m * np.interp(ways, (-0.2, 0.1), (0.5, 1))
        panels.append(_tube(number, detail, fabric, ways, radii, 0.07 * (detail > 0)))
    if hem < end:
        first, skin = max(hem - 0.1, stops[0]), Fabric.LEG if number in LEGS else Fabric.ARM
        ways = np.r_[first, stops[(stops > first) & (stops < end)], end]
        panels.append(_tube(number, detail, skin, ways, np.interp(ways, *profile), 0))
    return panels


def _tube(
    number: int, detail: int, fabric: Fabric, ways: NDArray[np.floating], radii: NDArray[np.floating], creases: float
) -> Panel:
    turn, way = np.meshgrid(np.linspace(0, 2 * np.pi, _SIDES[detail] + 1), ways)
    waves = np.sin(17 * way + 2.5 * np.sin(turn + 3 * way + number) + np.sin(3 * turn))
    waves *= creases * np.interp(way, (0, 0.6, 1, 1.5), (0, 0.6, 1.3, 0.7))
    radius = radii[:, None] * (1 + waves)
    places = np.stack([way, radius * np.cos(turn), radius * np.sin(turn), np.full_like(way, number)], -1)
    # Sleeves take the texture's margin, which lettering leaves free. A narrow ring takes as narrow a piece of it, or
    # the cloth's creases would be squeezed into a pinch at the shoulder.
    uvs = np.stack([radii[:, None] * np.cos(turn + 0.8), _SHOULDER_ON_TILE_M + way * _BONE_M], -1) / TILE_M
    return Panel(places, uvs, 1 + 1.5 * waves - creases, fabric, is_ring=True)
