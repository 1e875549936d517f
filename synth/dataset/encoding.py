"""How a dataset's images and per-pixel labels are stored."""

import struct
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

_SIGNED = ("normals", "correspondence")  # from -1 to 1, stored in 16 bits as 32768 + 32767 × value
_UP_FILTER = 2
_LEAD_BYTES = 16


@dataclass(frozen=True)
class Encoding:
    """`format` and `quality` are for the image. Per-pixel labels are never lossy."""

    format: Literal["png", "jpeg"] = "png"
    quality: int = 95

    def suffix(self, name: str) -> str:
        """Return the suffix of the file for the sample's key `name`."""
        return ".tiff" if name == "depth" else ".jpg" if name == "image" and self.format == "jpeg" else ".png"

    def encode(self, name: str, pixels: NDArray) -> bytes:
        """Return the contents of the file for the `pixels` of the sample's key `name`."""
        suffix = self.suffix(name)
        if suffix == ".png":
            return _png(np.rint(32768 + 32767 * pixels.clip(-1, 1)).astype(">u2") if name in _SIGNED else pixels)
        options = (cv2.IMWRITE_JPEG_QUALITY, self.quality) if suffix == ".jpg" else ()
        return cv2.imencode(suffix, _swap_red_and_blue(pixels), options)[1].tobytes()


def decode(name: str, data: bytes) -> NDArray | None:
    """The pixels in a file's `data`, for the sample's key `name`, or None if the file is damaged."""
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if data else None
    if pixels is None:
        return None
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
    for tag, body in ((b"IHDR", header), (b"IDAT", _deflate(filtered.reshape(-1).data)), (b"IEND", b"")):
        pieces += (
            struct.pack(">I", len(body)),
            tag,
            body,
            struct.pack(">I", isal_zlib.crc32(body, isal_zlib.crc32(tag))),
        )
    return b"".join(pieces)


def _deflate(data: memoryview) -> bytes:
    """The same bytes in every process.

    When ISA-L's main x86 loop starts a stream, it hashes the stream's address in place of the third byte, and now and
    then that changes which match it finds. A lead that is too short for that loop has other code start the stream.
    """
    stream = isal_zlib.compressobj(1)
    lead = stream.compress(data[:_LEAD_BYTES]) + stream.flush(isal_zlib.Z_SYNC_FLUSH)
    return b"".join((lead, stream.compress(data[_LEAD_BYTES:]), stream.flush()))
