"""Lashes and the rims of the lids, as vertex colours: the mesh is finer there than the texture."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.regions import LOWER_LID, UPPER_LID
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.look import Look


def lash_lines(canonical: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return (5, V) weights from 0 to 1 for vertices at `canonical` places on the mean head.

    The rows are the upper lashes, their wing past the outer corner, the lower lashes, the lower lid's pale rim above
    those, and the pale inner corner.
    """
    x, y, z = 1000 * canonical.T
    side = np.abs(x)
    above, below = y - np.interp(side, *UPPER_LID), np.interp(side, *LOWER_LID) - y
    along = np.interp(side, (19, 25, 44.5, 46), (0, 1, 1, 0))
    lines = (
        np.clip(1.35 - np.abs(above - 0.4) / 1.5, 0, 1) * along,
        np.clip(1.3 - np.abs(above - 0.3) / 2, 0, 1) * np.interp(side, (42, 45, 47, 50), (0, 1, 0.8, 0)),
        np.clip(1.2 - np.abs(below - 1.7) / 0.9, 0, 1) * along,
        np.clip(1.3 - np.abs(below) / 0.8, 0, 1) * np.interp(side, (19, 22, 41, 43.5), (0, 1, 1, 0)),
        np.clip(1.4 - np.hypot(side - 19.8, y + 1) / 2.2, 0, 1),
    )
    return (np.array(lines) * (z > -18)).astype(np.float32)


def lash_shades(lines: NDArray[np.float32], look: Look, style: Style) -> NDArray[np.float32]:
    """Return (V, 1) factors on the skin's colour, which darken the `lines` by a `look` and its `style`'s make-up."""
    darkness = look.random("lashes").uniform((0.75, 0, 0.05, -0.6, -0.9), (1, 0.8, 0.5, 0.2, 0))
    darkness += style.makeup * np.array([0.5, 0.6, 0.4, 0.3, 0])
    return np.maximum(1 - np.einsum("k,kv->v", darkness.astype(np.float32), lines), np.float32(0.03))[:, None]
