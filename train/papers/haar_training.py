"""Training a Haar cascade: scikit-image's features, scikit-learn's boosting, and non-faces that OpenCV bootstraps."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray
from skimage.feature import haar_like_feature_coord
from sklearn.ensemble import GradientBoostingClassifier

from facewright.core.errors import InputError
from facewright.core.limits import Count, Within
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.train.papers.haar_cascade import SIDE_PX, BoostedStage, HaarCascade, feature_values, has_contrast
from facewright.train.papers.scales import resized

log = logging.getLogger(__name__)
_FEWEST = 20  # windows of each kind that a stage can learn from
_STAGE_FEATURES = 4000  # drawn for each stage, out of 162,336
_RESERVE = 16  # a search keeps non-faces for this many stages' samples, of which each stage drops half
_STEP = 2 ** (1 / 3)  # between the scales of a search
_Rate = Annotated[float, Within(0.01, 1)]


@dataclass(frozen=True)
class HaarTrainer:
    """Adds stages one by one, each of which learns from the windows that all those before it pass.

    Attributes:
        stages: The most stages. Training ends sooner if hardly a non-face is left.
        hit_rate: The share of the faces that each stage passes.
        false_alarm_rate: A stage gets stumps until it passes no more than this share of its non-faces.
        stumps: The most stumps in a stage.
        samples: How many faces, and how many non-faces, a stage learns from.
        features: Among how many random features each stump chooses.
    """

    stages: Count
    hit_rate: _Rate
    false_alarm_rate: _Rate
    stumps: Count
    samples: Annotated[int, Within(_FEWEST)]
    features: Annotated[int, Within(1, _STAGE_FEATURES)]

    def fit(
        self,
        faces: NDArray[np.uint8],
        non_faces: NDArray[np.uint8],
        images: Sequence[NDArray[np.uint8]],
        seed: int,
        jobs: int | None,
    ) -> HaarCascade:
        """Fit a cascade to (N, S, S) `faces` and `non_faces`, with draws from the `seed`.

        Whenever the stages so far leave too few non-faces, `jobs` threads search the `images` for false alarms.
        """
        faces, non_faces = (own[has_contrast(own)] for own in (resized(each, SIDE_PX) for each in (faces, non_faces)))
        if min(len(faces), len(non_faces)) < _FEWEST:
            raise InputError(f"a Haar cascade needs {_FEWEST} faces and non-faces that are not nearly one grey")
        rng, all_features = stream("haar cascade", seed), haar_like_feature_coord(SIDE_PX, SIDE_PX)[0]
        stages: list[BoostedStage] = []
        has_more = True
        while len(stages) < self.stages:
            if stages and has_more and len(non_faces) < self.samples:
                most = _RESERVE * self.samples // len(images) + 1
                search = partial(_false_alarms, HaarCascade(tuple(stages)), most)
                found = list(in_threads(search, images, jobs, "bootstrapping"))
                non_faces, has_more = np.concatenate(found), max(map(len, found)) == most
            if min(len(faces), len(non_faces)) < _FEWEST:
                break
            features = np.array([_weighted_rectangles(own) for own in rng.choice(all_features, _STAGE_FEATURES)])
            stages.append(stage := self._fit_stage(features, faces, non_faces, rng))
            log.info("  stage %d has %d stumps, and %d non-faces", len(stages), len(stage.splits), len(non_faces))
            faces, non_faces = stage.passing(faces), stage.passing(non_faces)
        return HaarCascade(tuple(stages))

    def _fit_stage(
        self, features: NDArray[np.int64], faces: NDArray[np.uint8], non_faces: NDArray[np.uint8], rng: Generator
    ) -> BoostedStage:
        """Boosting with the exponential loss gives the leaves of Gentle AdaBoost, which OpenCV's trainer used.

        The rates are judged on all the windows, so the cascade does not lose the faces that were not sampled.
        """
        chosen = [own[rng.permutation(len(own))[: self.samples]] for own in (faces, non_faces)]
        labels = np.repeat([1, 0], [len(own) for own in chosen])
        judged, stumps = non_faces[rng.permutation(len(non_faces))[: self.samples]], []
        hits, alarms = np.zeros(len(faces)), np.zeros(len(judged))

        def threshold() -> float:
            return float(np.quantile(hits, 1 - self.hit_rate, method="lower")) - 1e-4  # OpenCV sums in 32 bits

        def add_stump(index: int, booster: GradientBoostingClassifier, _: object) -> bool:
            tree = booster.estimators_[index, 0].tree_
            stumps.append((features[max(tree.feature[0], 0)], tree.threshold[0], np.resize(tree.value[-2:], 2)))
            feature, split, leaves = (np.array([part]) for part in stumps[-1])
            stump = BoostedStage(feature, split, leaves, 0)
            hits[:] += stump.outputs(faces)
            alarms[:] += stump.outputs(judged)
            return bool(np.mean(alarms >= threshold()) <= self.false_alarm_rate)

        GradientBoostingClassifier(
            loss="exponential",
            learning_rate=1,
            n_estimators=self.stumps,
            max_depth=1,
            max_features=self.features,
            init="zero",
            random_state=int(rng.integers(2**31)),
        ).fit(feature_values(features, np.concatenate(chosen)), labels, monitor=add_stump)
        used, splits, leaves = map(np.array, zip(*stumps, strict=True))
        return BoostedStage(used, splits, leaves, threshold())


def _weighted_rectangles(corners: Sequence[Sequence[tuple[int, int]]]) -> NDArray[np.int64]:
    """One of scikit-image's features in OpenCV's form: the whole counts −1, and every second part makes up for it.

    scikit-image gives each part's first and last pixel, as a row and a column.
    """
    parts, rectangles = np.array(corners)[..., ::-1], np.zeros((3, 5), np.int64)
    whole, bright = (parts[:, 0].min(axis=0), parts[:, 1].max(axis=0)), parts[1::2]
    for rectangle, (first, last) in zip(rectangles, [whole, *bright], strict=False):
        rectangle[:] = *first, *(last - first + 1), len(parts) // len(bright)
    rectangles[0, 4] = -1
    return rectangles


def _false_alarms(cascade: HaarCascade, most: int, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """At `most` so many of the windows that the `cascade` passes in an `image`, evenly from all that it does."""
    classifier, size = cascade.for_opencv(), (SIDE_PX, SIDE_PX)
    found, zoom = [np.empty((0, *size), np.uint8)], 1.0
    while min(image.shape) * zoom >= SIDE_PX:
        small: NDArray = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
        boxes = np.reshape(classifier.detectMultiScale(small, 2, 0, minSize=size, maxSize=size), (-1, 4)).astype(int)
        x, y = np.unique(boxes[:, :2], axis=0).T  # OpenCV's threads give them in any order
        found.append(sliding_window_view(small, size)[y, x])
        zoom /= _STEP
    windows = np.concatenate(found)
    return windows[np.linspace(0, len(windows) - 1, min(most, len(windows))).astype(int)]
