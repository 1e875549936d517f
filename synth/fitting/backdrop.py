"""Which pixels within a fitted head's outline show what is behind the person."""

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.synth.fitting.face_crop import PX_PER_M, FaceCrop, sample

_LEVELS = 32  # of each channel, in a histogram of colours
_SURROUND_M = 0.002, 0.02  # how far beyond the outline the backdrop's colours are taken from
_MOST_OVERHANG_M = 0.02  # how far a fitted outline may lie beyond the true one
_SCALP_M = 0.006  # how far within the outline the colours of the hair begin to be taken
_ODDS = 2  # how many times as common around the head as on it a colour of the backdrop is


def backdrop(
    face_crop: FaceCrop, covered: NDArray[np.bool_], pixels: NDArray[np.floating], confidence: NDArray[np.floating]
) -> NDArray[np.bool_]:
    """A mask of the pixels that have the colours of the head's surroundings and are connected to them.

    A fitted jaw or ear is often a few millimetres wider than the real one, so no fixed margin keeps the wall out.

    Args:
        face_crop: The photo.
        covered: A mask of the pixels that the fitted head covers.
        pixels: (N, M, 2) positions in the photo from which the head's own colours are taken.
        confidence: The (N, M) weight of each of those.
    """
    beyond_m, within_m = distance_px(~covered) / PX_PER_M, distance_px(covered) / PX_PER_M
    surround = face_crop.inside & (beyond_m > _SURROUND_M[0]) & (beyond_m < _SURROUND_M[1])
    bins = _bins(face_crop.image)
    around = _density(bins[surround])
    own = _density(_bins(sample(face_crop.image, pixels)).ravel(), confidence.ravel())
    near_outline = within_m < _MOST_OVERHANG_M
    like_backdrop = (around > _ODDS * own)[bins] & near_outline
    # Hair also surrounds the head and reaches in, but above the nose it belongs in the texture.
    upper = slice(max(int(face_crop.keypoints[POINT_NAMES.index("nose"), 1]), 0))
    hair = _density(bins[upper][(face_crop.inside & near_outline & (within_m > _SCALP_M))[upper]])
    like_backdrop[upper] &= (around > 2 * _ODDS * hair)[bins[upper]]
    count, numbers = cv2.connectedComponents((like_backdrop | ~covered).view(np.uint8))
    components, reaches_in = np.asarray(numbers, np.int32), np.zeros(count, np.bool_)
    reaches_in[components[~covered]] = True
    return reaches_in[components] & like_backdrop


def distance_px(mask: NDArray[np.bool_]) -> NDArray[np.float32]:
    """How far each pixel is from the nearest one outside the `mask`."""
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3), np.float32)


def _bins(colors: NDArray[np.uint8]) -> NDArray[np.int32]:
    red, green, blue = np.moveaxis(colors // (256 // _LEVELS), -1, 0).astype(np.int32)
    return (red * _LEVELS + green) * _LEVELS + blue


def _density(bins: NDArray[np.int32], weights: NDArray[np.floating] | None = None) -> NDArray[np.float64]:
    """The share of the samples in each bin, blurred by one bin."""
    counts = np.bincount(bins, weights, _LEVELS**3).reshape((_LEVELS,) * 3)
    offsets = np.subtract.outer(range(_LEVELS), range(_LEVELS))
    blur = np.exp(-0.5 * offsets**2) * (np.abs(offsets) <= 3)
    for _ in range(3):
        counts = np.tensordot(counts, blur, (0, 0))
    return counts.ravel() / (counts.sum() + 1e-12)
