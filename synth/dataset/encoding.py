"""How a dataset's images and per-pixel labels are stored."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from facewright.synth.errors import InputError

_SIGNED = ("normals", "correspondence")  # from -1 to 1, stored in 16 bits as 32768 + 32767 × value
_UP_FILTER = 2


@dataclass(frozen=True)
class Encoding:
    """`format` and `quality` are for the image. Per-pixel labels are never lossy."""

    format: Literal["png", "jpeg"] = "png"
    quality: int = 95

    def suffix(self, name: str) -> str:
        return ".tiff" if name == "depth" else ".jpg" if name == "image" and self.format == "jpeg" else ".png"

    def encode(self, name: str, pixels: NDArray) -> bytes:
        suffix = self.suffix(name)
        if suffix == ".png":
            return _png(np.rint(32768 + 32767 * pixels.clip(-1, 1)).astype(">u2") if name in _SIGNED else pixels)
        options = (cv2.IMWRITE_JPEG_QUALITY, self.quality) if suffix == ".jpg" else ()
        return cv2.imencode(suffix, _swap_red_and_blue(pixels), options)[1].tobytes()


def decode(name: str, path: Path) -> NDArray:
    data = np.frombuffer(path.read_bytes(), np.uint8)
    pixels = cv2.imdecode(data, cv2.IMREAD_UNCHANGED) if len(data) else None
    if pixels is None:
        raise InputError(f"{path}: the file is damaged")
    pixels = _swap_red_and_blue(pixels)
    return (pixels.astype(np.float32) - 32768) / 32767 if name in _SIGNED else pixels


def _swap_red_and_blue(pixels: NDArray) -> NDArray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels


def _png(pixels: NDArray) -> bytes:
    """Deflated by ISA-L: OpenCV's quickest PNG is as large, and takes three times as long as this."""
    height, width = pixels.shape[:2]
    rows = np.ascontiguousarray(pixels).view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:] = _UP_FILTER, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, 2 if pixels.ndim == 3 else 0)
    pieces = [b"\x89PNG\r\n\x1a\n"]
    for tag, body in ((b"IHDR", header), (b"IDAT", isal_zlib.compress(filtered.data, 1)), (b"IEND", b"")):
        pieces += (
            struct.pack(">I", len(body)),
            tag,
            body,
            struct.pack(">I", isal_zlib.crc32(body, isal_zlib.crc32(tag))),
        )
    return b"".join(pieces)
