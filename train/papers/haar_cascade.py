"""Viola and Jones's (2004) cascade of boosted Haar-like features, in the form in which OpenCV runs it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

SIDE_PX = 24  # of a cascade's window
_FLAT = 10  # OpenCV passes over a window whose grey values have no more than this standard deviation


def feature_values(features: NDArray[np.int64], windows: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The (N, F) values of `features` in (N, 24, 24) `windows`, divided by each window's contrast as OpenCV does it.

    The features are (F, 3, 5): three rectangles each, as x, y, width, height and weight.
    """
    x, y, width, height, weights = np.moveaxis(features[..., None], 2, 0)
    pixels = np.arange(SIDE_PX)
    rows, columns = weights * ((y <= pixels) & (pixels < y + height)), (x <= pixels) & (pixels < x + width)
    masks = (rows.mT.astype(np.float32) @ columns.astype(np.float32)).reshape(len(features), SIDE_PX**2)
    sums = masks @ windows.reshape(len(windows), SIDE_PX**2).T.astype(np.float32)
    return (sums / (np.maximum(_contrasts(windows), _FLAT) * (SIDE_PX - 2) ** 2)).T


def has_contrast(windows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which of the (N, 24, 24) `windows` OpenCV shows to a cascade at all."""
    return _contrasts(windows) > _FLAT


def _contrasts(windows: NDArray[np.uint8]) -> NDArray[np.float32]:
    return windows[:, 1:-1, 1:-1].std(axis=(1, 2), dtype=np.float32)


@dataclass(frozen=True, eq=False)
class BoostedStage:
    """A sum of K decision stumps, which a window must pass to reach the next stage.

    Attributes:
        features: (K, 3, 5) what each stump reads, as for `feature_values`.
        splits: (K,) the value at which each stump changes its output.
        leaves: (K, 2) each stump's outputs below and above that value.
        threshold: The lowest sum that passes.
    """

    features: NDArray[np.int64]
    splits: NDArray[np.float64]
    leaves: NDArray[np.float64]
    threshold: float

    def outputs(self, windows: NDArray[np.uint8]) -> NDArray[np.float64]:
        """The (N,) sums for (N, 24, 24) `windows`."""
        below, above = self.leaves.T
        return np.where(feature_values(self.features, windows) < self.splits, below, above).sum(axis=1)

    def passing(self, windows: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Those of the `windows` that pass."""
        return windows[self.outputs(windows) >= self.threshold]


@dataclass(frozen=True, eq=False)
class HaarCascade:
    """One or more `stages`, in the order in which they run."""

    stages: tuple[BoostedStage, ...]

    def for_opencv(self) -> cv2.CascadeClassifier:
        """OpenCV's classifier with these stages. Each thread needs its own."""
        features: list[dict[str, list]] = []
        stages = []
        for stage in self.stages:
            stumps = []
            for rectangles, split, leaves in zip(stage.features, stage.splits, stage.leaves, strict=True):
                stumps.append({"internalNodes": [0, -1, len(features), split], "leafValues": leaves.tolist()})
                features.append({"rects": rectangles[rectangles[:, 4] != 0].tolist()})
            stages.append({"stageThreshold": stage.threshold, "weakClassifiers": stumps})
        header = {"stageType": "BOOST", "featureType": "HAAR", "width": SIDE_PX, "height": SIDE_PX}
        tree = header | {"featureParams": {"maxCatCount": 0}, "stages": stages, "features": features}
        file = cv2.FileStorage(json.dumps({"cascade": tree}, indent=1), cv2.FILE_STORAGE_MEMORY)
        classifier = cv2.CascadeClassifier()
        if not classifier.read(file.getFirstTopLevelNode()):
            raise RuntimeError(f"OpenCV {cv2.__version__} does not read the Haar cascade that was trained")
        return classifier

    def depths(self, images: NDArray[np.uint8], sizes_px: NDArray[np.float64]) -> NDArray[np.float32]:
        """The most stages that any window of each of the `images` passes, plus a fraction that rises with how many do.

        A threshold on this drops stages from the end, which is how Viola and Jones drew their curves. The last stage's
        output would not do, since a few stumps give only a few values. `sizes_px` are as for `cascade_scores`.
        """
        depths, pending = np.zeros(len(images), np.float32), np.arange(len(images))
        for count in range(len(self.stages), 0, -1):
            # Asked for its outputs, a cascade of one stage would take flat windows for faces.
            search = HaarCascade(self.stages[:count]).for_opencv().detectMultiScale
            detections = np.array([len(boxes) for boxes in _searched(search, images[pending], sizes_px)])
            found = detections > 0
            depths[pending[found]], pending = count + 1 - 1 / detections[found], pending[~found]
        return depths


def stock_cascade() -> cv2.CascadeClassifier:
    """OpenCV's default frontal cascade, which learned from photos."""
    folder = Path(cv2.data.haarcascades)  # type: ignore[attr-defined]
    return cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_default.xml"))


def cascade_scores(
    cascade: cv2.CascadeClassifier, images: NDArray[np.uint8], sizes_px: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Two scores for each of the `images` from a `cascade`.

    They are its last stage's highest output and the number of detections, or −inf where it finds none. It tries windows
    of about `sizes_px`, which rise by a constant factor. The images' borders are repeated to hold the largest.
    """
    results = _searched(partial(cascade.detectMultiScale3, outputRejectLevels=True), images, sizes_px)
    scores = [(np.max(outputs), len(outputs)) if len(outputs) else (-np.inf, -np.inf) for _, _, outputs in results]
    return np.array(scores, np.float32).reshape(-1, 2)


def _searched(search: Callable[..., Any], images: NDArray[np.uint8], sizes_px: NDArray[np.float64]) -> Iterator[Any]:
    """What one of OpenCV's ways to `search` gives for each of the `images`, with no grouping of its detections."""
    factor, least = (sizes_px[-1] / sizes_px[0]) ** (1 / (len(sizes_px) - 1)), int(sizes_px[0])
    margin = max(int(sizes_px[-1] - images.shape[1]) // 2 + 1, 0)
    return (search(np.pad(image, margin, "edge"), factor, 0, minSize=(least, least)) for image in images)
