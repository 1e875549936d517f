"""Backdrops that are out of focus, which are drawn small, blurred there, and then enlarged."""

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.lens import disc_blurred

_MOST_DRAWN_PX = 2048


def drawn_size(width: int, height: int, blur: float) -> tuple[int, int]:
    """Return the size at which to draw a picture of `width` by `height`, whose finer detail `blur` would remove."""
    side_px = max(width, height)
    disc_px = 2.2 * max(side_px / 128, 1) ** 0.55  # the more it is enlarged, the rounder its discs have to be
    scale = min(side_px, _MOST_DRAWN_PX, disc_px / max(blur, 1e-6)) / side_px
    return max(round(width * scale), 1), max(round(height * scale), 1)


def defocused(
    squares: NDArray[np.float32], blur: float, width: int, height: int, gain: float = 1.0
) -> NDArray[np.uint8]:
    """Return a picture in sRGB bytes, with the round highlights of a lens.

    Args:
        squares: The squares of its sRGB bytes, which may be brighter than white.
        blur: The diameter of the lens's disc, as a share of the longer side.
        width: That of the result.
        height: That of the result.
        gain: A factor on the bytes.
    """
    if (disc_px := blur * max(squares.shape[:2])) > 0.7:
        squares = disc_blurred(squares, disc_px)
    picture = cv2.convertScaleAbs(cv2.sqrt(squares), alpha=gain)
    return np.asarray(cv2.resize(picture, (width, height)), np.uint8)
