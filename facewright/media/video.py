"""Video files in, upright RGB frames with square pixels out."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.containers import first_broken_offset
from facewright.media.images import MAX_PIXELS

# Playlists and other formats that name further files or addresses are not among these, and no protocol is allowed.
_SELF_CONTAINED = {
    "format_whitelist": "asf,avi,dv,flv,gif,h264,hevc,ivf,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,mxf,nut,ogg,rm",
    "protocol_whitelist": "none",
}
_QUIET_DECODERS = "hevc", "mjpeg"  # unless told to fail, they hide damage without marking the frame


@dataclass(frozen=True)
class TimedFrame:
    """One frame of a video.

    Attributes:
        number: Its index from 0. Damaged frames leave gaps.
        pixels: Its (H, W, 3) RGB pixels.
        time_s: The time at which it appears, since the first frame.
        duration_s: How long it is shown.
    """

    number: int
    pixels: NDArray[np.uint8]
    time_s: Fraction
    duration_s: Fraction


@contextmanager
def open_video(path: Path) -> Iterator["Video"]:
    """The video at `path`. On leaving the block, an InputError tells of any cut or damage that reading came upon."""
    with path.open("rb") as file:  # as a stream, so that FFmpeg never takes the name for an address or a pattern
        try:
            container = av.open(file, "r", container_options=_SELF_CONTAINED, metadata_errors="replace")
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"{path}: not a video that can be read, or one that is cut short") from error
        with container:
            video = Video(path, file, container)
            yield video
            video.require_whole()


class Video:
    """The first video stream in the `container` that was opened on `file`. `path` names it in errors."""

    def __init__(self, path: Path, file: IO[bytes], container: InputContainer) -> None:
        streams = [each for each in container.streams.video if not each.disposition & each.disposition.attached_pic]
        if not streams or not streams[0].codec_context:
            raise InputError(f"{path}: not a video that can be read")
        self._path, self._container, self._stream = path, container, streams[0]
        self._decoder = self._stream.codec_context
        self._decoder.thread_count = 1  # on threads, a decoder reports damage late or never
        if self._decoder.name in _QUIET_DECODERS:
            self._decoder.options = {"err_detect": "explode"}
        self.rate = self._stream.guessed_rate or Fraction(25)
        self._size = os.fstat(file.fileno()).st_size
        self._broken_offset = first_broken_offset(file, container.format.name) if file.seekable() else None
        self._frames_read = 0
        self._first_damaged: int | None = None

    def frames(self) -> Iterator[TimedFrame]:
        """Every good frame, as a player shows it, at the size of the first."""
        reformatter, time, duration, origin = VideoReformatter(), Fraction(0), Fraction(0), None
        for number, frame in enumerate(self._decoded()):
            if frame is None:
                self._first_damaged = number if self._first_damaged is None else self._first_damaged
                continue
            if not self._frames_read:
                size, matrix = self._display_size(frame), _display_matrix(frame)
            stamp = frame.dts if self._container.format.name == "avi" else frame.pts  # AVI stores no display times
            stamp_s = None if stamp is None or not self._stream.time_base else stamp * self._stream.time_base
            if stamp_s is not None and origin is not None and stamp_s - origin > time:
                time = stamp_s - origin
            else:  # the first frame, one without a time, or a clock that starts again
                time += duration
                origin = origin if stamp_s is None else stamp_s - time
            duration = Fraction(frame.duration * (self._stream.time_base or 0) or 1 / self.rate)
            pixels = reformatter.reformat(frame, *size, "rgb24", interpolation="BICUBIC").to_ndarray()
            self._frames_read += 1
            yield TimedFrame(number, _upright(pixels, *matrix), time, duration)

    def require_whole(self) -> None:
        """Raise an InputError if the file is cut short or damaged, or gave no frames."""
        if self._broken_offset == self._size:
            raise InputError(f"{self._path}: the video breaks off after {self._frames_read} frames")
        if self._first_damaged is not None or self._broken_offset is not None:
            place = "" if self._first_damaged is None else f" at frame {self._first_damaged}"
            raise InputError(f"{self._path}: the video is damaged{place}; {self._frames_read} frames could be read")
        if not self._frames_read:
            raise InputError(f"{self._path}: not a video that can be read")

    def _decoded(self) -> Iterator[av.VideoFrame | None]:
        """The frames in display order, with None for each that is damaged or is predicted from a damaged one."""
        started = damaged = False  # a recording may start between two key frames, which is no damage
        broken_offset = self._broken_offset
        for packet in self._packets():
            started |= packet is None or packet.is_keyframe
            if packet and broken_offset is not None and (packet.pos or 0) > broken_offset:
                broken_offset, damaged = None, True
                yield from self._flush()
            if packet and damaged and not packet.is_keyframe:
                yield None
                continue
            frames = self._decode(packet)
            damaged = started and (frames is None or any(frame.is_corrupt for frame in frames))
            yield from (None if frame.is_corrupt else frame for frame in frames or () if started)
            if damaged and frames is None:
                yield from (*self._flush(), None)
            elif damaged:
                yield from (None for _ in self._flush())
        yield from self._flush()

    def _packets(self) -> Iterator[Any]:
        """The stream's packets, with None for each that is incomplete."""
        joinable = self._container.format.name == "mpegts"  # FFmpeg also marks the joint between two whole recordings
        try:
            for packet in self._container.demux(self._stream):
                if packet.size:  # an empty one repeats a frame, but would tell the decoder that the stream has ended
                    yield None if packet.is_corrupt and not joinable else packet
        except av.FFmpegError:
            yield None

    def _decode(self, packet: Any) -> list[av.VideoFrame] | None:
        with suppress(av.FFmpegError):
            return self._decoder.decode(packet) if packet else None
        return None

    def _flush(self) -> list[av.VideoFrame | None]:
        """The frames that the decoder still holds. It can then start afresh."""
        try:
            return [None if frame.is_corrupt else frame for frame in self._decoder.decode(None)]
        except av.FFmpegError:
            return [None]
        finally:
            self._decoder.flush_buffers()

    def _display_size(self, frame: av.VideoFrame) -> tuple[int, int]:
        width = max(round(frame.width * (self._stream.sample_aspect_ratio or 1)), 1)
        if width * frame.height > MAX_PIXELS:
            raise InputError(f"{self._path}: {width}×{frame.height} is over the limit of {MAX_PIXELS:,} pixels")
        return width, frame.height


def _display_matrix(frame: av.VideoFrame) -> tuple[int, ...]:
    """(a, b, c, d), such that the stored pixel (x, y) is shown at (ax + cy, bx + dy)."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    return (1, 0, 0, 1) if matrix is None else struct.unpack_from("=2i4x2i", bytes(matrix))


def _upright(pixels: NDArray[Any], a: int, b: int, c: int, d: int) -> NDArray[np.uint8]:
    if abs(b) > abs(a):
        pixels, a, d = cv2.transpose(pixels), c, b
    if a < 0 or d < 0:
        pixels = cv2.flip(pixels, -1 if a < 0 and d < 0 else int(a < 0))
    return pixels
