"""Fitting one regression of the refiner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.frames import Frames
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.refinement.refiner import Regression
from facewright.models.cascade.refinement.shape_indexed import ShapeIndexedFeatures
from facewright.models.components.features import Gradients
from facewright.models.components.linear import Linear
from facewright.train.detection.aligning import fit_aligner
from facewright.train.detection.refinement.point_groups import PointGroup

_POSITION_GAIN, _POSE_GAIN = 1500, 450  # bring a code's values to about the spread of the features
_CLIP_PERCENTILE = 90  # the percentile to which larger errors are cut down, so that lost faces do not steer the rest


@dataclass(frozen=True)
class RegressionTrainer:
    """Fits a regression on the `features` of faces whose box is `box_px`. `StageSchedule` explains the rest."""

    features: Gradients
    box_px: int
    probes: int
    rank: int
    damping: float

    def fit(
        self, parts: Sequence[PointGroup], images: list[Pyramid], frames: Frames, codes: NDArray, targets: NDArray
    ) -> Regression:
        """The regression that best takes (N, C) `codes` in these `frames` of the `images` to their `targets`.

        Each of the `parts` is fitted on its own.
        """
        mean_px = codes[:, :-4].mean(axis=0).reshape(-1, 2) * self.box_px
        probes = [part.probes(mean_px, math.ceil(part.share * self.probes), self.features.step_px) for part in parts]
        positions, offsets = (np.concatenate(column) for column in zip(*probes, strict=True))
        reach_px = min(np.abs(mean_px[positions] + offsets).max() + self.box_px / 16 + 4, 0.75 * self.box_px)
        extractor = ShapeIndexedFeatures(
            Window(4 * math.ceil(reach_px / 2), self.box_px), self.features, positions, offsets
        )
        features = extractor(images, frames, codes)

        owners = np.repeat(np.arange(len(parts)), [len(own) * self.features.channels for own, _ in probes])
        fits = [self._fit_part(part, features, owners == n, codes, targets - codes) for n, part in enumerate(parts)]
        weights, prior, moves, shifts = (np.concatenate(column) for column in zip(*fits, strict=True))
        units = np.abs(weights).max(axis=1, keepdims=True) / 127 + np.float32(1e-12)
        rounded, prior = np.rint(weights / units).astype(np.int8), prior / units
        bias = -(rounded @ features.mean(axis=0) + prior @ codes.mean(axis=0)).astype(np.float32)
        return Regression(
            extractor, rounded, Linear(prior, bias), Linear(np.ascontiguousarray((moves * units).T), shifts.sum(0))
        )

    def _fit_part(
        self, part: PointGroup, features: NDArray[np.uint8], own: NDArray[np.bool_], codes: NDArray, errors: NDArray
    ) -> tuple[NDArray[np.float32], ...]:
        """(R, D) weights on the features, (R, C) on the code, (R, C) moves, and the (1, C) mean move."""
        identity, count = np.eye(codes.shape[1], dtype=np.float32), len(part.positions)
        places, pose = identity[:-4].reshape(-1, 2, len(identity))[part.positions], identity[-4:][: 4 * part.gives_pose]
        reading = np.vstack([(places - places.mean(axis=0)).reshape(2 * count, -1) * _POSITION_GAIN, pose * _POSE_GAIN])
        weighing = np.vstack([(places * part.weights[:, None, None]).reshape(2 * count, -1), pose])

        wanted = errors @ weighing.T
        lengths = np.linalg.norm(wanted, axis=1, keepdims=True) + np.float32(1e-9)
        wanted *= np.minimum(1, np.percentile(lengths, _CLIP_PERCENTILE) / lengths)
        rows = np.concatenate([features[:, own], np.rint(codes @ reading.T)], axis=1, dtype=np.int16, casting="unsafe")
        full, mean = fit_aligner(rows, wanted, self.damping), wanted.mean(axis=0, keepdims=True)
        basis = np.linalg.svd(full(rows[:2000]) - mean, full_matrices=False)[2][: math.ceil(part.share * self.rank)]

        weights = np.zeros((len(basis), len(own)), np.float32)
        weights[:, own], on_code = np.split(basis @ full.weights, [own.sum()], axis=1)
        unweighing = weighing / np.square(weighing).sum(axis=1, keepdims=True)
        return weights, on_code @ reading, basis @ unweighing, mean @ unweighing
