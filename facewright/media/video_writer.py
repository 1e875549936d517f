"""RGB frames in, an MP4 file out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import IO

import av

from facewright.media.video import TimedFrame

_TIME_BASE = Fraction(1, 60_000)  # MPEG-4 counts time in at most 65,535 steps a second
_QUALITY = {"qmin": "3", "qmax": "3"}  # a constant quantiser, at which thin lines stay sharp


@contextmanager
def writing_video(file: IO[bytes], rate: Fraction) -> Iterator[Callable[[TimedFrame], None]]:
    """Gives a function that adds a frame, at its own time, to an MP4 video in `file` with this usual frame `rate`."""
    container = av.open(file, "w", format="mp4")
    stream = container.add_stream("mpeg4", rate, _QUALITY, time_base=_TIME_BASE)
    last = -1

    def write(frame: TimedFrame) -> None:
        nonlocal last
        if last < 0:
            stream.height, stream.width = frame.pixels.shape[:2]
        picture = av.VideoFrame.from_ndarray(frame.pixels, "rgb24")
        picture.time_base = _TIME_BASE
        picture.pts = last = max(round(frame.time_s / _TIME_BASE), last + 1)
        for packet in stream.encode(picture):
            packet.duration = round(frame.duration_s / _TIME_BASE)
            container.mux(packet)

    try:
        yield write
        container.mux(stream.encode() if last >= 0 else [])
    except BaseException:
        with suppress(OSError, av.FFmpegError):  # the first error says more
            container.close()
        raise
    container.close()
