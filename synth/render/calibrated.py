"""A camera with any matrix and any of OpenCV's distortions.

Vertices are projected through the lens, and the image is then drawn directly. Nothing is resampled, so it is as sharp
and as full as a pinhole's, and each map describes the surface at its pixel's centre.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.render.camera import Camera
from facewright.synth.render.distortion import Distortion

_GRID_PX = 4  # between the rays that are solved for; those between them are within 0.02 px
_MOST_ENLARGED = 2  # the sides of `undistorted`, as a multiple of the image's


@dataclass(frozen=True)
class CalibratedCamera(Camera):
    """A camera as OpenCV's calibration describes it. An image that reaches past the distortion's fold is refused.

    Attributes:
        focal_px: The focal length along x.
        focal_y_px: That along y.
        centre: The principal point, in pixels from the image's corner.
        distortion: What the lens does.
    """

    focal_y_px: float
    centre: tuple[float, float]
    distortion: Distortion

    def __post_init__(self) -> None:
        steps, (low, high) = np.linspace(0, 1, 33), (np.zeros(33), np.ones(33))
        border = np.array([np.r_[steps, steps, low, high] * self.width, np.r_[low, high, steps, steps] * self.height])
        x, y = self._normalised(border)
        shares = self.distortion.reach(np.arctan2(y, x)) / np.maximum(np.hypot(x, y), 1e-9)
        if not shares.min() > 1:
            far_px = math.dist(border[:, shares.argmin()], self.centre)
            raise InputError(
                f"camera.distortion={list(self.coefficients)}: at a focal length of {self.focal_px:.0f} px it folds "
                f"over {shares.min() * far_px:.0f} px from the centre, but an image of {self.width} × {self.height} "
                f"reaches {far_px:.0f} px; calibrate again with the pattern in the corners, or with fewer coefficients"
            )

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """See `Camera.matrix`."""
        return np.array([[self.focal_px, 0, self.centre[0]], [0, self.focal_y_px, self.centre[1]], [0, 0, 1]])

    @property
    def coefficients(self) -> tuple[float, ...]:
        """See `Camera.coefficients`."""
        return self.distortion.coefficients

    @cached_property
    def rays(self) -> NDArray[np.float32]:
        """See `Camera.rays`."""
        steps = (np.linspace(0, side, math.ceil(side / _GRID_PX) + 1) for side in (self.width, self.height))
        pixels = np.array(np.meshgrid(*steps))
        return self.distortion.undone(self._normalised(pixels.reshape(2, -1))).reshape(pixels.shape).astype(np.float32)

    def project(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """See `Camera.project`, whose `points` these are."""
        places = np.ascontiguousarray((points[..., :2] / points[..., 2:]).reshape(-1, 2).T, np.float64)
        self.distortion.apply(places)
        return np.ascontiguousarray(places.T * self.matrix.diagonal()[:2] + self.centre).reshape(*points.shape[:-1], 2)

    def distort(self, screen: NDArray[np.floating]) -> None:
        """Move the first two rows of `screen`, which `matrix` gave, to where the lens puts them."""
        self.distortion.apply(screen, self.matrix)

    def ray(self, x: float, y: float) -> NDArray[np.float64]:
        """See `Camera.ray`, whose `x` and `y` these are."""
        direction = np.append(self.distortion.undone(self._normalised(np.array([[x], [y]]))), 1)
        return direction / np.sqrt(direction @ direction)

    @lru_cache(8)  # noqa: B019 (cameras are few, and each keeps its rays)
    def resized(self, width: int, height: int) -> "CalibratedCamera":
        """See `Camera.resized`, whose `width` and `height` these are."""
        across, down = width / self.width, height / self.height
        centre = self.centre[0] * across, self.centre[1] * down
        return CalibratedCamera(width, height, self.focal_px * across, self.focal_y_px * down, centre, self.distortion)

    def focal_px_at(self, x: float, y: float) -> float:
        """See `Camera.focal_px_at`. A pixel (`x`, `y`) outside the image counts as the nearest one on its edge."""
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        rays = self.distortion.undone(self._normalised(np.array([[x, x + 0.1, x], [y, y, y + 0.1]])))
        (a, b), (c, d) = (rays[:, 1:] - rays[:, :1]).tolist()
        return 0.1 / math.sqrt(abs(a * d - b * c))

    @cached_property
    def undistorted(self) -> Camera:
        """A pinhole camera that sees all that this one does, at the same focal length unless that makes it vast."""
        across, down = (2 * np.abs(self.rays).max(axis=(1, 2))).tolist()
        focal_px = min(self.focal_px, _MOST_ENLARGED * self.width / across, _MOST_ENLARGED * self.height / down)
        return Camera(math.ceil(across * focal_px), math.ceil(down * focal_px), focal_px)

    def resampled(self, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return what this camera makes of a `picture` that `undistorted` took."""
        return np.asarray(cv2.remap(picture, *self._sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    @cached_property
    def _sources(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """For each pixel, the column and the row in the image of `undistorted`."""
        pinhole, (rows, columns) = self.undistorted, self.rays.shape[1:]
        across, down = (columns - 1) / self.width, (rows - 1) / self.height
        to_grid = np.array([(across, 0, across / 2), (0, down, down / 2)])
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        x, y = (
            cv2.warpAffine(rays * pinhole.focal_px + (side - 1) / 2, to_grid, (self.width, self.height), flags=flags)
            for rays, side in zip(self.rays, (pinhole.width, pinhole.height), strict=True)
        )
        return np.asarray(x, np.float32), np.asarray(y, np.float32)

    def _normalised(self, pixels: NDArray[np.floating]) -> NDArray[np.float64]:
        """The (2, N) `pixels` in focal lengths from the principal point."""
        return (pixels - self.matrix[:2, 2:]) / self.matrix.diagonal()[:2, None]
