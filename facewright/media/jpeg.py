"""Reading a JPEG file that lacks its end marker, which libjpeg waits for even when it has every pixel."""

import io
import re
from random import Random

from PIL import Image

_END = b"\xff\xd9"
_START_OF_SCAN = b"\xda"
_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)  # a marker that has a length


def without_end_marker(data: bytes) -> Image.Image | None:
    """The decoded image if the file's `data` holds all of it, and None if it is cut short.

    A decoder makes up what a cut file lacks. So the file is whole only if what follows it changes no pixel.
    """
    data = data[: len(data.rstrip(b"\0")) + 1].rstrip(b"\xff")  # an unfinished download may end in zeros
    noise = Random(0).randbytes(512).replace(b"\xff", b"")
    restarts = b"".join(noise + bytes([0xFF, marker]) for marker in range(0xD0, 0xD8))
    ended, continued = (Image.open(io.BytesIO(data + tail + _END)) for tail in (b"", restarts + noise))
    whole = _finished_coefficients(data) == 64 * len(ended.getbands()) and ended.tobytes() == continued.tobytes()
    return ended if whole else None


def _finished_coefficients(data: bytes) -> int:
    """How many of the channels' 64 coefficients get their last bit from a scan (ITU-T T.81, B.2.3)."""
    finished: set[tuple[int, int]] = set()
    position = 0
    while segment := _SEGMENT.search(data, position):
        position = segment.start(2) + int.from_bytes(segment[2])
        if segment[1] == _START_OF_SCAN:
            _, *channels, first, last, bits = data[segment.end() : position]
            if not bits & 0x0F:
                finished |= {(channel, index) for channel in channels[::2] for index in range(first, last + 1)}
    return len(finished)
