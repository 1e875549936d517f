"""What a scene knows of a real camera, beyond the keys that are drawn."""

from dataclasses import dataclass
from functools import lru_cache

from facewright.core.errors import InputError
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.camera import Camera
from facewright.synth.render.distortion import Distortion

_CENTRE_FROM_OPENCV = 0.5  # OpenCV counts from the first pixel's centre, and the labels from its corner
_NO_DISTORTION = Distortion((0.0,) * 5)


@dataclass(frozen=True)
class CameraCalibration:
    """The keys `camera.matrix` and `camera.distortion`.

    Attributes:
        matrix: fx, fy, cx and cy as OpenCV's calibration gives them, or None for a centred camera of `focal_mm`.
        distortion: The lens's distortion, if it has any.
    """

    matrix: tuple[float, float, float, float] | None = None
    distortion: Distortion | None = None

    def applied_to(self, pinhole: Camera) -> Camera:
        """Return the camera that has this calibration, and otherwise the size and the focal length of a `pinhole`."""
        return _calibrated(self, pinhole) if self.matrix or self.distortion else pinhole


@lru_cache(8)
def _calibrated(calibration: CameraCalibration, pinhole: Camera) -> Camera:
    """A camera keeps its table of rays, so it is kept too."""
    width, height, distortion = pinhole.width, pinhole.height, calibration.distortion or _NO_DISTORTION
    if calibration.matrix is None:
        return CalibratedCamera(width, height, pinhole.focal_px, pinhole.focal_px, (width / 2, height / 2), distortion)
    fx, fy, cx, cy = calibration.matrix
    if not (0 < cx < width and 0 < cy < height):
        raise InputError(
            f"camera.matrix: its centre ({cx:g}, {cy:g}) lies outside an image of {width} × {height}; "
            "set camera.width and camera.height to the size that was calibrated"
        )
    return CalibratedCamera(width, height, fx, fy, (cx + _CENTRE_FROM_OPENCV, cy + _CENTRE_FROM_OPENCV), distortion)
