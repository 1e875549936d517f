"""Flat noise, for textures."""

import cv2
import numpy as np
from numpy.typing import NDArray

_REACH = 2  # cells on each side that cubic interpolation reads


def smooth_noise(rng: np.random.Generator, size: tuple[int, int], cells: tuple[int, int]) -> NDArray[np.float32]:
    """Draw noise with unit variance from `rng`, whose left edge meets its right.

    It has this `size` in texels, and so many `cells` of one random value each. Both are across, then down.
    """
    (width, height), (across, down) = size, cells
    coarse = np.pad(rng.standard_normal((down, across), np.float32), ((0, 0), (_REACH, _REACH)), "wrap")
    margin = round(_REACH * width / across)
    noise = cv2.resize(coarse, (width + 2 * margin, height), interpolation=cv2.INTER_CUBIC)[:, margin : margin + width]
    return np.asarray(noise / noise.std(), np.float32)
