"""The detector's classifiers for faces in one range of yaw, which is called a view."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.components.component import Component
from facewright.models.components.features import Features
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.stored import stored


def central_features(maps: NDArray[np.uint8], features: Features) -> NDArray[np.uint8]:
    """The (N, D) middle of `maps` of these `features`. The face fills it, and an aligner reads nothing else."""
    margin = maps.shape[1] // 8
    side_px = (maps.shape[1] - 2 * margin) * features.step_px
    return Component(None, 0, side_px, 0, side_px).cut(maps, features, np.full((len(maps), 2), margin))


@stored("view_classifier", "yaw_deg", "mean_points", "aligner", "hierarchy", "gate", "zero", "unit")
@dataclass(frozen=True, eq=False)
class ViewClassifier:
    """Scores and aligns the windows of faces whose yaw is within `yaw_deg`.

    Faces that look to the left are mirrored first, so one view serves both sides.
    """

    yaw_deg: tuple[float, float]
    mean_points: NDArray[np.float32]  # (14, 2) in the window's pixels
    aligner: Linear  # from the middle of a window's maps to the face's shape in it
    hierarchy: Hierarchy
    gate: float = -1.0  # a window whose global component gives less goes no further
    zero: float = 0.0  # the combiner's output at a score of 0
    unit: float = 1.0  # how much more it gives at a score of 1

    def align(self, maps: NDArray[np.uint8], frames: Frames) -> Shapes:
        """The shapes that the aligner predicts from the feature `maps` of windows cut at these `frames`."""
        return Shapes.decode(frames, self.aligner(central_features(maps, self.hierarchy.features)))

    def global_outputs(self, maps: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The (N,) outputs of the global component alone, for windows' feature `maps`."""
        return self.hierarchy.experts[0].locate(maps, self.hierarchy.features, self._points(maps))[0][:, 0]

    def scores(self, maps: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The (N,) calibrated scores of the whole hierarchy, for windows' feature `maps`."""
        return (self.hierarchy.scores(maps, self._points(maps))[:, 0] - self.zero) / self.unit

    def _points(self, maps: NDArray[np.uint8]) -> NDArray[np.float32]:
        return np.broadcast_to(self.mean_points, (len(maps), *self.mean_points.shape))
