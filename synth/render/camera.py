"""The pinhole camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Camera:
    """OpenCV's axes: x right, y down, z forward.

    Pixel (0, 0) is the image's top-left corner, so the first pixel's centre is (0.5, 0.5).
    """

    width: int
    height: int
    focal_px: float

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        return np.array([[self.focal_px, 0, self.width / 2], [0, self.focal_px, self.height / 2], [0, 0, 1]])

    def project(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """The (..., 2) pixels of (..., 3) points in camera axes."""
        return points[..., :2] / points[..., 2:] * self.focal_px + self.matrix[:2, 2]

    def ray(self, x: float, y: float) -> NDArray[np.float64]:
        """The unit vector through a pixel position."""
        direction = np.array([x - self.width / 2, y - self.height / 2, self.focal_px])
        return direction / np.sqrt(direction @ direction)
