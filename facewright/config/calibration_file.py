"""Reading a camera's calibration, as OpenCV, ROS or a script saves it."""

import io
import json
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from facewright.core.errors import InputError

MOST_BYTES = 20_000_000  # OpenCV's sample may add every corner that it found

# The usual names, in lower case and without underscores.
_MATRIX = "cameramatrix", "k", "mtx", "m", "matrix", "intrinsicmatrix", "intrinsics"
_DISTORTION = (
    "distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "distcoefs", "distortion", "dist", "d"
)  # fmt: skip
_SIZES = ("imagewidth", "imageheight"), ("width", "height"), ("imagesize",), ("cameraresolution",), ("resolution",)
# What ROS, Kalibr and EuRoC call OpenCV's model of distortion.
_SAME_MODEL = "plumb_bob", "rational_polynomial", "radtan", "radial-tangential"
_FISHEYE_COEFFICIENTS = 4  # cv2.fisheye.calibrate gives so many, and cv2.calibrateCamera gives 5 or more


@dataclass(frozen=True)
class CalibrationFile:
    """The numbers of a file's `matrix` and `distortion`, and the images' width and height, if it gives that `size`."""

    matrix: list[float]
    distortion: list[float]
    size: list[float] | None


def read_calibration(path: Path) -> CalibrationFile:
    """Read the YAML, JSON, XML or NumPy `.npz` file at `path`."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: a calibration may hold {MOST_BYTES:,} bytes at most")
    entries = {str(key).lower().replace("_", ""): value for key, value in _entries(path).items()}
    if entries.get("fisheyemodel") or entries.get("distortionmodel", _SAME_MODEL[0]) not in _SAME_MODEL:
        raise InputError(f"{path}: it is for another model of lens, such as a fisheye; calibrate with calibrateCamera")

    def numbers(name: str) -> list[float]:
        value = entries[name]
        try:
            rows = np.array(value["data"] if isinstance(value, dict) else value, np.float64)
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path}: its entry {name} is no list of numbers") from None
        return rows.ravel().tolist()

    found = [next((name for name in names if name in entries), None) for names in (_MATRIX, _DISTORTION)]
    if found[0] is None or found[1] is None:
        missing = "camera_matrix" if found[0] is None else "distortion_coefficients"
        raise InputError(f"{path}: it has no {missing}; its entries are {', '.join(entries) or 'none'}")
    distortion = numbers(found[1])
    if len(distortion) == _FISHEYE_COEFFICIENTS and entries.keys().isdisjoint(("distortionmodel", "fisheyemodel")):
        raise InputError(
            f"{path}: its 4 coefficients may be of OpenCV's fisheye model, which cannot be rendered; "
            "if they are k1, k2, p1 and p2, add a fifth that is 0"
        )
    size = next(([n for name in names for n in numbers(name)] for names in _SIZES if entries.keys() >= {*names}), None)
    if size is not None and not (len(size) == 2 and all(side >= 1 and side.is_integer() for side in size)):
        raise InputError(f"{path}: its image size, {size}, is not a width and a height")
    return CalibrationFile(numbers(found[0]), distortion, size)


def _entries(path: Path) -> dict[Any, Any]:
    """OpenCV's dialects of YAML and JSON are its own, so it reads what it wrote."""
    raw, cause = path.read_bytes(), ""
    if raw.startswith(b"PK\x03\x04"):
        return _arrays(path, raw)
    try:
        text = raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n").lstrip()
        if re.match(r"%YAML:|<\?xml", text) or "opencv-matrix" in text:
            storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
            entries = _plain(storage.root())
        elif text.startswith("{"):
            entries = json.loads(text)
        else:  # ROS prints a document for each message
            entries = next(yaml.safe_load_all(text), None)
    except yaml.MarkedYAMLError as error:
        if "numpy" in str(error.problem):
            raise InputError(f"{path}: it holds NumPy objects; save each array as a list, with .tolist()") from None
        entries, cause = None, f"; line {error.problem_mark.line + 1}: {error.problem}" if error.problem_mark else ""
    except json.JSONDecodeError as error:
        entries, cause = None, f"; line {error.lineno}: {error.msg}"
    except (cv2.error, SystemError, ValueError, yaml.YAMLError, RecursionError):
        entries = None
    if not isinstance(entries, dict):
        raise InputError(f"{path}: expected a calibration in YAML, JSON or XML, as cv2.FileStorage writes it{cause}")
    return entries


def _arrays(path: Path, raw: bytes) -> dict[str, Any]:
    """The entries that `np.savez` wrote. One that holds Python objects, as ragged lists of corners do, is None."""
    entries: dict[str, Any] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise InputError(f"{path}: a calibration may hold {MOST_BYTES:,} bytes at most")
            for name in archive.namelist():
                entries[name.removesuffix(".npy")] = None
                with suppress(ValueError), archive.open(name) as member:
                    entries[name.removesuffix(".npy")] = np.lib.format.read_array(member).tolist()
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError) as error:
        raise InputError(f"{path}: the archive is damaged: {error}") from None
    return entries


def _plain(node: cv2.FileNode) -> Any:
    if node.isMap():
        return {key: _plain(node.getNode(key)) for key in node.keys()}  # noqa: SIM118 (a node is no dictionary)
    if node.isSeq():  # the only long lists are of corners, which are not needed, and OpenCV is slow to index them
        return [_plain(node.at(index)) for index in range(min(node.size(), 100))]
    return node.string() if node.isString() else node.real()
