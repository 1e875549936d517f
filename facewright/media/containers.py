"""Checking a video file against the lengths that its container declares.

FFmpeg takes the end of a cut file for the end of the video, and steps over a damaged stretch without an error. Frame
counts and durations cannot show either, since whole files differ from them too. Lengths in bytes can.
"""

import os
from collections.abc import Callable, Iterable
from typing import IO

_MATROSKA_SEGMENT, _MATROSKA_CLUSTER = 0x18538067, 0x1F43B675
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_ASF_DATA_HEADER, _ASF_PACKET_START = 50, b"\x82"
_ASF_DATA = bytes.fromhex("3626b2758e66cf11a6d900aa0062ce6c")


def first_broken_offset(file: IO[bytes], demuxer: str) -> int | None:
    """Where the structure of `file` first fails, in bytes, or None. `demuxer` is FFmpeg's name for the container."""
    check, start = _CHECKS.get(demuxer.partition(",")[0]), file.tell()
    try:
        return check(file, file.seek(0, os.SEEK_END)) if check else None
    finally:
        file.seek(start)


def _read(file: IO[bytes], position: int, count: int) -> bytes:
    file.seek(position)
    return file.read(count)


def _mp4(file: IO[bytes], size: int) -> int | None:
    """Boxes, each with a length and a name. Phones append data of their own, so only the media's boxes count."""
    position, name = 0, b""
    while position + 8 <= size:
        head = _read(file, position, 16)
        length, name = int.from_bytes(head[:4]), head[4:8]
        length = int.from_bytes(head[8:]) if length == 1 else length
        if length < 8:  # zero stands for the rest of the file
            return None
        position += length
    return size if name == b"moof" or (position > size and name in (b"mdat", b"moov")) else None


def _matroska(file: IO[bytes], size: int) -> int | None:
    """EBML elements (RFC 8794), down to the blocks. A streamed file leaves its outer lengths unknown."""
    position, end = 0, None
    while position < (end or size):
        if not (head := _read(file, position, 12)):
            return size
        name_bytes = 9 - head[0].bit_length()
        length_bytes = 9 - int.from_bytes(head[name_bytes : name_bytes + 1]).bit_length()
        if name_bytes > 4 or length_bytes > 8:
            return position
        name, unknown = int.from_bytes(head[:name_bytes]), (1 << 7 * length_bytes) - 1
        length = int.from_bytes(head[name_bytes : name_bytes + length_bytes]) & unknown
        position += name_bytes + length_bytes
        if name == _MATROSKA_SEGMENT and length not in (0, unknown):
            end = position + length
        if name not in (_MATROSKA_SEGMENT, _MATROSKA_CLUSTER):
            position += length
        elif length != unknown and position + length > size:
            end = end or position + length
    return size if position > size else None


def _avi(file: IO[bytes], size: int) -> int | None:
    """RIFF chunks, down to the frames. A streamed file leaves its outer lengths unknown."""
    position, end = 0, 0
    while position < size:
        head = _read(file, position, 8)
        name, length = head[:4], int.from_bytes(head[4:], "little")
        if name == b"RIFF":
            end = size if length in (0, 0xFFFFFFFF) else position + 8 + length
        elif position >= end or name == b"idx1":  # no frames follow
            break
        elif not name.replace(b" ", b"").isalnum():
            return position
        elif name != b"LIST" and position + 8 + length > size:
            return size
        position += 12 if name in (b"RIFF", b"LIST") else 8 + length + length % 2
    return size if end > size else None


def _asf(file: IO[bytes], size: int) -> int | None:
    """The header object, and then the data object with its length. Streamed files have none, but even packets."""
    position = min(int.from_bytes(_read(file, 16, 8), "little"), size)
    head, properties = _read(file, position, 24), _read(file, 0, min(position, 1 << 20)).partition(_ASF_PROPERTIES)[2]
    if head[:16] != _ASF_DATA:
        return None
    if (length := int.from_bytes(head[16:], "little")) > _ASF_DATA_HEADER:
        return size if position + length > size else None
    packet = int.from_bytes(properties[76:80], "little")
    rest = (size - position - _ASF_DATA_HEADER) % packet if packet else 0
    return size if rest and _read(file, size - rest, 1) == _ASF_PACKET_START else None


def _program_stream(file: IO[bytes], size: int) -> int | None:
    """Packs and packets (ITU-T H.222.0, 2.5.3). Discs pad between them, so only a last one that runs over counts."""
    position = 0
    while position < size and (head := _read(file, position, 14)).startswith(b"\0\0\1"):
        if head[3:4] == b"\xb9":  # the end code
            position += 4
        elif head[3:4] == b"\xba":
            position += 14 + (head[13] & 7) if len(head) == 14 and head[4] >> 6 == 1 else 12
        else:
            position += 6 + int.from_bytes(head[4:6])
    return size if position > size else None


def _transport_stream(file: IO[bytes], size: int) -> int | None:
    """Packets of one length, each with a sync byte. Camcorders put a time stamp of four bytes before it."""
    for length, sync in ((188, 0), (192, 4), (204, 0)):
        if set(_read(file, 0, 8 * length)[sync::length]) == {0x47}:
            for position in range(0, size, 4096 * length):
                sync_bytes = _read(file, position, 4096 * length)[sync::length]
                if rest := sync_bytes.lstrip(b"\x47"):
                    return position + (len(sync_bytes) - len(rest)) * length
            tail = _read(file, max(size - 4096 * length, 0), 4096 * length)
            packets = (tail[start + sync : start + sync + 188] for start in range(0, len(tail), length))
            return size if size % length or _ends_within_payload(packets) else None
    return None


def _ends_within_payload(packets: Iterable[bytes]) -> bool:
    """Whether the last of a stream's payloads (PES packets) lacks bytes. Sound states their length; video often not."""
    missing: dict[int, int] = {}  # by stream
    for packet in packets:
        stream, starts = int.from_bytes(packet[1:3]) & 0x1FFF, packet[1] & 0x40
        payload = packet[5 + packet[4] if packet[3] & 0x20 else 4 :]
        if starts:
            missing[stream] = 6 + int.from_bytes(payload[4:6]) if payload.startswith(b"\0\0\1") else 0
        missing[stream] = missing.get(stream, 0) - len(payload)
    return any(count > 0 for count in missing.values())


_CHECKS: dict[str, Callable[[IO[bytes], int], int | None]] = {
    "asf": _asf,
    "avi": _avi,
    "matroska": _matroska,
    "mov": _mp4,
    "mpeg": _program_stream,
    "mpegts": _transport_stream,
}
