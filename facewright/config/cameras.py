"""From the keys `camera.calibration`, `camera.matrix` and `camera.distortion` to a scene's calibration."""

from collections.abc import Collection, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from facewright.config.calibration_file import read_calibration
from facewright.core.errors import InputError
from facewright.synth.render.distortion import COEFFICIENT_COUNTS, Distortion
from facewright.synth.scene.calibration import CameraCalibration
from facewright.synth.scene.framing import Framing
from facewright.synth.scene.group import Group

CALIBRATION_KEYS = "calibration", "matrix", "distortion"


def keys_from_file(camera: Mapping[str, Any], chosen: Collection[str]) -> dict[str, Any]:
    """Return the `camera` keys that its calibration file gives, apart from those that the user has `chosen`.

    If the user chose the image's width or height, the matrix is scaled to it, as for a resized photo.
    """
    path = Path(str(camera["calibration"]))
    file = read_calibration(path)
    fx, fy, cx, cy = _matrix(f"{path}: its matrix", file.matrix)
    _coefficients(f"{path}: its distortion", file.distortion)
    sides: list[Any] = [camera[side] if side in chosen else None for side in ("width", "height")]
    if any(side is not None and not (isinstance(side, int) and side > 0) for side in sides):
        raise InputError(f"{path}: with a calibration, camera.width and camera.height are each one whole number")
    if file.size is None and None in sides:
        raise InputError(f"{path}: it gives no image size; set camera.width and camera.height to the calibrated one")
    full_width, full_height = file.size or sides
    scale = sides[0] / full_width if sides[0] else (sides[1] or full_height) / full_height
    width, height = sides[0] or round(full_width * scale), sides[1] or round(full_height * scale)
    if abs(height - full_height * scale) > 1:
        raise InputError(
            f"{path}: it is for images of {full_width:g} × {full_height:g}, and {width} × {height} has another shape; "
            "set camera.width alone, or neither side"
        )
    across, down = width / full_width, height / full_height
    matrix = [fx * across, fy * down, cx * across + (across - 1) / 2, cy * down + (down - 1) / 2]
    keys = {"width": width, "height": height, "matrix": matrix, "distortion": file.distortion}
    return {key: value for key, value in keys.items() if key not in chosen}


def build_calibration(camera: Mapping[str, Any], group: Group[Framing]) -> CameraCalibration:
    """Check the matrix and the distortion among the `camera` keys, also against each image size of their `group`."""
    matrix = None if camera.get("matrix") is None else _matrix("camera.matrix", camera["matrix"])
    coefficients = () if camera.get("distortion") is None else _coefficients("camera.distortion", camera["distortion"])
    calibration = CameraCalibration(matrix, Distortion(coefficients) if coefficients else None)
    for width, height in set(product(group.extremes("width"), group.extremes("height"))):
        calibration.applied_to(Framing(width, height, group.extremes("focal_mm")[0]).camera)
    return calibration


def _numbers(name: str, written: object) -> list[float]:
    try:
        numbers = np.array(written, np.float64).ravel()
    except (TypeError, ValueError):
        numbers = np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise InputError(f"{name}={written}: expected a list of numbers")
    return numbers.tolist()


def _matrix(name: str, written: object) -> tuple[float, float, float, float]:
    numbers = _numbers(name, written)
    if len(numbers) == 9:
        fx, skew, cx, zero, fy, cy, *last = numbers
        if [skew, zero, *last] != [0, 0, 0, 0, 1]:
            raise InputError(f"{name}={written}: expected [[fx,0,cx],[0,fy,cy],[0,0,1]], with no skew, not transposed")
        numbers = [fx, fy, cx, cy]
    if len(numbers) != 4 or not all(1 <= focal <= 1e6 for focal in numbers[:2]):
        raise InputError(f"{name}={written}: expected [fx,fy,cx,cy] in pixels, or the 3 × 3 matrix")
    return numbers[0], numbers[1], numbers[2], numbers[3]


def _coefficients(name: str, written: object) -> tuple[float, ...]:
    if len(numbers := _numbers(name, written)) not in COEFFICIENT_COUNTS:
        raise InputError(f"{name}={written}: expected OpenCV's 4, 5, 8, 12 or 14 coefficients, from k1, k2, p1, p2 on")
    return tuple(numbers)
