"""Reading panoramas of high dynamic range, from Radiance `.hdr` and OpenEXR `.exr` files."""

import re
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.search import find_files

PANORAMA_SUFFIXES = ".hdr", ".exr"
LEAST_WIDTH_PX, MOST_WIDTH_PX = 8, 8192  # the widest takes 400 MB while it is read
MOST_RADIANCE = 1e12  # the sun's disc has 1.6e9 cd/m²
_MOST_NEGATIVE_SHARE = 0.5  # of the light; resampling and lossy compression leave negative rings around a sun
_MOST_EXR_CHANNELS = 8  # all are decoded, so each costs memory
_HEADER_BYTES = 65536
_EXR_MAGIC = b"\x76\x2f\x31\x01"


def find_panoramas(path: Path) -> list[Path]:
    """Return the file at `path` itself, or the `.hdr` and `.exr` files in and below the folder there."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    found = find_files(path, PANORAMA_SUFFIXES) if path.is_dir() else [path]
    if not found:
        raise InputError(f"{path}: the folder holds no .hdr or .exr files")
    return found


def read_panorama(path: Path) -> NDArray[np.float32]:
    """Return the equirectangular panorama at `path` as (H, 2 H, 3) linear RGB that is finite and not negative."""
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not header.startswith((_EXR_MAGIC, b"#?")):
        raise InputError(f"{path}: {'not a Radiance .hdr or OpenEXR file' if header else 'the file is empty'}")
    radiance = _read_exr(path) if header.startswith(_EXR_MAGIC) else _read_radiance(path, header)
    if np.isnan(brightest := radiance.max()):
        raise InputError(f"{path}: some pixels are NaN")
    if brightest > MOST_RADIANCE:
        raise InputError(f"{path}: a pixel's value of {brightest:.3g} is over the limit of {MOST_RADIANCE:.0e}")
    net = radiance.sum(dtype=np.float64)
    positive = np.maximum(radiance, 0, out=radiance).sum(dtype=np.float64)
    if positive - net > _MOST_NEGATIVE_SHARE * positive:
        raise InputError(f"{path}: much of the picture is negative, so it is no map of light")
    if not positive:
        raise InputError(f"{path}: the picture is black, so it gives no light")
    return radiance


def _read_radiance(path: Path, header: bytes) -> NDArray[np.float32]:
    size = re.search(rb"\n\n-Y (\d{1,9}) \+X (\d{1,9})\n", header)
    if not size or b"FORMAT=32-bit_rle_rgbe" not in header:
        raise InputError(f"{path}: the header is damaged, or the pixels are not RGBE in rows from the top left")
    _check_size(path, int(size[2]), int(size[1]))
    level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # it would print its own error
    try:
        bgr = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    finally:
        cv2.utils.logging.setLogLevel(level)
    if bgr is None:
        raise InputError(f"{path}: the file is damaged or cut short")
    return np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB, bgr), np.float32)


def _read_exr(path: Path) -> NDArray[np.float32]:
    import OpenEXR

    try:
        parts = OpenEXR.File(str(path), header_only=True).parts
        first, last = (corner.tolist() for corner in parts[0].header["dataWindow"])
        _check_size(path, last[0] - first[0] + 1, last[1] - first[1] + 1)
        if len(parts) > 1 or len(parts[0].header["channels"]) > _MOST_EXR_CHANNELS:
            raise InputError(f"{path}: the file has several parts or layers; save the colours alone")
        layers = OpenEXR.File(str(path), separate_channels=True).channels()
    except InputError:
        raise
    except (RuntimeError, ValueError, IndexError) as error:
        raise InputError(f"{path}: the file is damaged or cut short") from error
    channels = {name.rpartition(".")[2]: layers[name].pixels for name in sorted(layers, reverse=True)}
    names = "YYY" if channels.keys() - {"A"} == {"Y"} else "RGB"
    if not channels.keys() >= set(names):
        raise InputError(f"{path}: it has the channels {', '.join(layers)}, and needs R, G and B")
    planes = [channels[name] for name in names]
    if len({plane.shape for plane in planes}) > 1 or planes[0].dtype == object:
        raise InputError(f"{path}: deep and subsampled channels are not read")
    radiance = np.stack(planes, axis=2, dtype=np.float32)
    if planes[0].dtype == np.float16:  # a sun overflows half precision, and is then stored as infinite
        np.minimum(radiance, np.finfo(np.float16).max, out=radiance)
    return radiance


def _check_size(path: Path, width: int, height: int) -> None:
    if abs(width - 2 * height) > 1:
        raise InputError(f"{path}: it is {width} × {height}, and an equirectangular map is twice as wide as high")
    if not LEAST_WIDTH_PX <= width <= MOST_WIDTH_PX:
        raise InputError(f"{path}: it is {width} pixels wide, and the limits are {LEAST_WIDTH_PX} to {MOST_WIDTH_PX}")
