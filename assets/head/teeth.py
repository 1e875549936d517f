"""How the two bands of teeth follow the morphs. They take the place of MakeHuman's stand-ins for teeth."""

import numpy as np
from numpy.typing import NDArray

from facewright.assets.head.bust import Bust
from facewright.synth.heads.appearance.organs.arches import ARCHES, LOWER, UPPER
from facewright.synth.heads.points import Anchors

CORNER_SHARE = 0.6  # of a wider or deeper mouth that is due to the arch behind it


def behind_lips(offsets: NDArray[np.float64], bust: Bust, landmarks: Anchors) -> NDArray[np.float64]:
    """Return (..., V, 3) `offsets` of identity in which the teeth keep their place behind the lips' `landmarks`."""
    rest, moved = landmarks.locate(bust.vertices), offsets.copy()
    for each in moved.reshape(-1, *bust.vertices.shape):
        shifts = landmarks.locate(each)
        stretch = CORNER_SHARE * _extents(shifts) / _extents(rest)
        for row, arch in zip(bust.teeth, ARCHES, strict=True):
            each[row] = shifts[[62, 66]].mean(0) + stretch * (arch.band.reshape(-1, 3) - UPPER.place(0, 2, 0))
    return moved


def with_jaw(name: str, offsets: NDArray[np.float64], bust: Bust) -> NDArray[np.float64]:
    """Return the `offsets` of the expression of this `name`, in which only the jaw moves teeth, and only the lower."""
    moved, (upper, lower) = offsets.copy(), bust.teeth
    moved[upper] = moved[lower] = 0
    if name.startswith("jaw"):
        ones = np.ones(len(lower))
        affine = np.linalg.lstsq(np.c_[bust.vertices[lower], ones], offsets[lower], rcond=None)[0]
        moved[lower] = np.c_[LOWER.band.reshape(-1, 3), ones] @ affine
    return moved


def _extents(landmarks: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mouth's width, the height from chin to nose, and the depth from the cheeks to the lips."""
    return np.array(
        [
            landmarks[54, 0] - landmarks[48, 0],
            landmarks[33, 1] - landmarks[8, 1],
            landmarks[[62, 66], 2].mean() - landmarks[[48, 54, 4, 12], 2].mean(),
        ]
    )
