"""Patterns from images with no face: at random, or those that a linear classifier takes most readily for faces."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.threads import in_threads
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.sliding import slide
from facewright.train.papers.baselines import equalised, fit_lda
from facewright.train.papers.crops import square_frames

Images = Sequence[NDArray[np.uint8]]
_LDA_PX = 19
_STEP = 2 ** (1 / 3)  # between the scales of a search


def at_random(images: Images, count: int, side_px: int, rng: Generator) -> NDArray[np.uint8]:
    """`count` patterns of `side_px`, which `rng` draws from the `images`, each from one to two windows wide there."""
    sources = np.arange(count) * len(images) // count
    sizes = side_px * 2 ** rng.random(count)
    room = np.array([images[source].shape[::-1] for source in sources.tolist()]) - sizes[:, None]
    return _cut(images, sources, sizes[:, None] / 2 + rng.random((count, 2)) * room, sizes, Window(side_px, side_px))


def face_like(
    images: Images, weights: NDArray[np.float32], count: int, smallest_px: float, window: Window, jobs: int | None
) -> NDArray[np.uint8]:
    """The `count` patterns in the `images` that give square `weights` the highest outputs, found by `jobs` threads.

    Each is higher than all that are near it. A pattern is the `window`'s frame, and is `smallest_px` or more wide in
    its image.
    """
    found = list(in_threads(lambda image: _peaks(image, weights, smallest_px), images, jobs, "non-faces"))
    sources, peaks = np.repeat(np.arange(len(images)), [len(own) for own in found]), np.concatenate(found)
    if not len(peaks):
        raise InputError(f"no background image is {smallest_px:.0f} pixels high and wide")
    best = np.sort(np.argsort(-peaks[:, 0], kind="stable")[:count])
    return _cut(images, sources[best], peaks[best, 1:3], peaks[best, 3], window)


def lda_weights(faces: NDArray[np.uint8], non_faces: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The (19, 19) weights of an LDA of `faces` against `non_faces`. Test patterns that it picks favour no system."""
    small = [cv2.resize(image, (_LDA_PX, _LDA_PX), interpolation=cv2.INTER_AREA) for image in (*faces, *non_faces)]
    lda = fit_lda(equalised(np.array(small)), np.repeat([0, 1], [len(faces), len(non_faces)]))
    return (lda.weights[0] - lda.weights[1]).reshape(_LDA_PX, _LDA_PX)


def _peaks(image: NDArray[np.uint8], weights: NDArray[np.float32], size: float) -> NDArray[np.float64]:
    """(N, 4): each one's output, its centre's x and y, and its size."""
    side, peaks = len(weights), [np.empty((0, 4))]
    near = np.ones((side // 4 * 2 + 1,) * 2, np.uint8)
    while size <= min(image.shape):
        extent = np.rint(np.array(image.shape[::-1]) * side / size).astype(int)
        small = np.asarray(cv2.resize(image, extent.tolist(), interpolation=cv2.INTER_AREA), np.uint8)
        outputs = slide(small[None], weights)[0].copy()
        y, x = np.nonzero((outputs == cv2.dilate(outputs, near)) & (outputs > cv2.erode(outputs, near[:3, :3])))
        centres = (np.column_stack([x, y]) + side / 2) * image.shape[::-1] / extent
        peaks.append(np.column_stack([outputs[y, x], centres, np.full(len(x), size)]))
        size *= _STEP
    return np.concatenate(peaks)


def _cut(images: Images, sources: NDArray, centres: NDArray, sizes: NDArray, window: Window) -> NDArray[np.uint8]:
    pyramids = [Pyramid(image) for image in images]
    return window.cut([pyramids[source] for source in sources], square_frames(centres, sizes))
