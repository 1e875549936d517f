"""The pinhole camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_NO_RAYS = np.empty((2, 0, 0), np.float32)


@dataclass(frozen=True)
class Camera:
    """A pinhole camera for images of `width` × `height`, with a focal length of `focal_px` pixels.

    Its axes are OpenCV's: x right, y down, z forward. Pixel (0, 0) is the image's top-left corner, so the first
    pixel's centre is (0.5, 0.5). `CalibratedCamera` is the same with a real lens.
    """

    width: int
    height: int
    focal_px: float

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """The (3, 3) intrinsic matrix."""
        return np.array([[self.focal_px, 0, self.width / 2], [0, self.focal_px, self.height / 2], [0, 0, 1]])

    @property
    def coefficients(self) -> tuple[float, ...]:
        """The distortion's coefficients, in OpenCV's order."""
        return (0.0,) * 5

    @property
    def rays(self) -> NDArray[np.float32]:
        """The grid that `ray_grid.ray_at` reads. It is empty where the focal length and the size say everything."""
        return _NO_RAYS

    def project(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the (..., 2) pixel positions of (..., 3) `points` in camera axes."""
        return points[..., :2] / points[..., 2:] * self.focal_px + self.matrix[:2, 2]

    def distort(self, screen: NDArray[np.floating]) -> None:
        """Move the first two rows of `screen`, which `matrix` gave, to where the lens puts them. It has no effect."""

    def ray(self, x: float, y: float) -> NDArray[np.float64]:
        """Return the unit vector through the pixel position (`x`, `y`)."""
        direction = np.array([x - self.width / 2, y - self.height / 2, self.focal_px])
        return direction / np.sqrt(direction @ direction)

    def resized(self, width: int, height: int) -> "Camera":
        """Return the camera that sees the same in an image of `width` × `height`."""
        return Camera(width, height, self.focal_px * width / self.width)

    def focal_px_at(self, x: float, y: float) -> float:
        """Return the focal length of a pinhole that would draw things as large as they are at the pixel (`x`, `y`)."""
        return self.focal_px
