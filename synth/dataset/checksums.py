"""The CRC-32 of each file of a dataset as it was rendered, by which a later change to it is noticed."""

from collections.abc import Mapping

from isal import isal_zlib

from facewright.synth.dataset.layout import place_of

_DIGITS = 8
UNKNOWN = "-" * _DIGITS


def checksum(data: bytes) -> str:
    """The CRC-32 of `data`, in hexadecimal."""
    return f"{isal_zlib.crc32(data):0{_DIGITS}x}"


def recorded_checksum(checksums: Mapping[str, str], file_name: str) -> str:
    """Return what a manifest's `checksums` hold for `file_name`. Each folder's are joined in the files' order."""
    folder, index = place_of(file_name) or ("", 0)
    return checksums.get(folder, "")[index * _DIGITS : (index + 1) * _DIGITS] or UNKNOWN
