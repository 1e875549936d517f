"""The pinhole camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Camera:
    """A pinhole camera for images of `width` × `height`, with a focal length of `focal_px` pixels.

    Its axes are OpenCV's: x right, y down, z forward. Pixel (0, 0) is the image's top-left corner, so the first
    pixel's centre is (0.5, 0.5).
    """

    width: int
    height: int
    focal_px: float

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """The (3, 3) intrinsic matrix."""
        return np.array([[self.focal_px, 0, self.width / 2], [0, self.focal_px, self.height / 2], [0, 0, 1]])

    def project(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the (..., 2) pixel positions of (..., 3) `points` in camera axes."""
        return points[..., :2] / points[..., 2:] * self.focal_px + self.matrix[:2, 2]

    def ray(self, x: float, y: float) -> NDArray[np.float64]:
        """Return the unit vector through the pixel position (`x`, `y`)."""
        direction = np.array([x - self.width / 2, y - self.height / 2, self.focal_px])
        return direction / np.sqrt(direction @ direction)
