"""Where hair grows on a person's scalp."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import ease, smoothstep
from facewright.synth.heads.appearance.hair.scalp_grid import ARCS, AZIMUTHS, F32, MAP_X, MAP_Y, TURNS_DEG, arc_at
from facewright.synth.heads.look import Look

# The hairline's height on the mean head in millimetres, by degrees of turn: forehead, temple, sideburn, ear and nape.
_TURNS = 0, 10, 20, 30, 40, 47, 55, 62, 67, 75, 80, 90, 100, 108, 120, 135, 180
_ROUND = np.array([67, 66, 64, 61, 53, 43, 28, 11, -6, -8, 8, 14, 10, -6, -36, -60, -68])
_SQUARE = np.array([67, 67, 68, 68, 66, 52, 32, 14, -8, -10, 8, 14, 10, -6, -38, -62, -68])
_FOREHEAD = np.array([1, 1, 1, 1, 0.9, 0.7, 0.4, 0.2, 0, 0, 0, 0, 0, 0, 0, 0, 0])
_PEAK = np.array([1, 0.15, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
_SIDEBURN = np.array([0, 0, 0, 0, 0, 0, 0, 0.2, 1, 1, 0, 0, 0, 0, 0, 0, 0])
TYPICAL_HAIRLINE = _TURNS, (_ROUND + _SQUARE) / 2 + 1.5 * _FOREHEAD  # turns and heights, before any hair is lost
_RECESSION = np.interp(TURNS_DEG, (0, 10, 30, 42, 58, 70), (0.62, 0.68, 1, 0.95, 0.35, 0)).astype(F32)
_UNEVEN_M = F32(0.0008)
_CROWN = np.hypot(MAP_X, MAP_Y + 0.045)  # the distance from where a bald patch begins
_TOP = np.hypot(MAP_X, np.minimum(MAP_Y + 0.01, 0) * 0.8) - 0.14 * np.maximum(MAP_Y, 0)  # from the midline


@dataclass(frozen=True, eq=False)
class Hairline:
    """The extent of a person's hair, on the grid of `scalp_grid`.

    Attributes:
        arcs: The (COLUMNS,) arcs at which the hair ends.
        inside_m: Each place's distance from that edge, which is negative on bare skin.
        density: The share of its hair that each place has kept.
        softness_m: How far inside the edge the hair is still thin.
        baldness: How far hair loss has gone, from 0 to 1.
    """

    arcs: NDArray[np.float32]
    inside_m: NDArray[np.float32]
    density: NDArray[np.float32]
    softness_m: float
    baldness: float

    @classmethod
    def of(cls, look: Look) -> Self:
        """Return the hairline of a `look`. It is the person's own, whatever the outfit."""
        rng = look.random("hairline")
        height, square, peak, sideburn, lean, crown, soft = rng.random(7).tolist()
        male = ease(0.35, 0.65, look.shape.sex) * min(look.shape.age / 20, 1)
        baldness = male * min(max(look.hair.balding**2.6 * (look.shape.age - 19) / 32, 0), 1)
        if look.hair.style == "bald":
            baldness = 1.0
        heights = (
            _ROUND + (0.35 * square + 0.65 * male) * (_SQUARE - _ROUND) + _FOREHEAD * (22 * height - 11 + 3 * male)
        )
        heights += -7 * peak**3 * _PEAK - _SIDEBURN * male * (4 + 18 * sideburn)
        arcs = arc_at(np.interp(TURNS_DEG, _TURNS, heights) / 1000)
        arcs -= _RECESSION * F32(0.055 * baldness) + F32(0.004 * (lean - 0.5)) * np.sin(2 * AZIMUTHS)
        arcs += _UNEVEN_M * rng.standard_normal(len(arcs), F32) * (TURNS_DEG < 70)
        slopes = np.gradient(arcs) / F32(0.007)
        inside = (arcs - ARCS) / np.sqrt(1 + np.minimum(slopes * slopes, 4))
        density = np.ones_like(inside)
        if baldness > 0.3:
            patch = 1 - smoothstep(-0.02, 0.015, _CROWN - 0.09 * crown * (baldness - 0.3))
            top = 1 - smoothstep(0.06, 0.112, _TOP)
            density = (1 - patch * min(3 * (baldness - 0.3), 1)) * (1 - top * ease(0.45, 0.95, baldness))
        return cls(arcs, inside, density, 0.005 + 0.004 * soft + 0.008 * min(2 * baldness, 1), baldness)
