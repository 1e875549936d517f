"""The text of OBJ and MTL files, and the numbers in any mesh file that is text."""

import re
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike, NDArray

from facewright.core.errors import InputError


def read_statements(path: Path) -> str:
    """The OBJ or MTL file at `path`, with a newline before each statement, continued lines joined, and no tabs.

    Bytes that are not UTF-8 survive, as they may be part of a file's name.
    """
    text = "\n" + path.read_text("utf-8-sig", "surrogateescape").replace("\t", " ")
    if "\0" in text[:256].rstrip("\0"):
        raise InputError(f"{path}: it is binary or UTF-16; save it as ASCII or UTF-8 text")
    if "\\" in text:  # a comment may end in a Windows folder's backslash, and is not continued by it
        text = re.sub(r"\\ *\n", " ", re.sub(r"(\n *#.*)\\ *(?=\n)", r"\1", text))
    return text.rstrip("\0\x1a")


def parse_numbers(text: bytes, dtype: DTypeLike, path: Path) -> NDArray:
    """The numbers of one `dtype` that white space separates in `text`, which is a part of the file at `path`."""
    try:
        with warnings.catch_warnings(action="error", category=DeprecationWarning):  # before 2.3, NumPy only warns
            return np.fromstring(text, dtype, sep=" ") if text.strip() else np.empty(0, dtype)
    except (ValueError, DeprecationWarning) as error:
        number = rb"[-+]?\d+" if np.dtype(dtype).kind == "i" else rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)"
        word = re.search(rb"(?i)(?<!\S)(?!" + number + rb"(?!\S))\S{1,40}", text)
        found = word[0].decode(errors="replace") if word else "text"
        raise InputError(f"{path}: it is damaged: `{found}` stands where a number should") from error


def word_starts(text: bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each word of `text` starts, and how many words come before each line's end.

    The text must start with a space and end with a newline.
    """
    characters = np.frombuffer(text, np.uint8)
    blank = characters <= ord(" ")
    starts = np.flatnonzero(blank[:-1] > blank[1:]) + 1
    return starts, np.searchsorted(starts, np.flatnonzero(characters == ord("\n")))
