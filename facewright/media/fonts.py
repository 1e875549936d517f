"""Finding a font for a name, in whatever script."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from anyascii import anyascii
from PIL import ImageFont, features

_UNASSIGNED = "\uffff"  # which every font draws as its sign for a missing glyph


def font_for(text: str, size: float) -> tuple[str, ImageFont.FreeTypeFont]:
    """The `text`, and a font of `size` pixels that has all of it. What no font has is spelled in Latin letters."""
    text, path = _choice(text)
    return text, ImageFont.truetype(path, size)


@cache
def _choice(text: str) -> tuple[str, str]:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not features.check("raqm") and any(map(_needs_shaping, text)):  # it would be drawn backwards, or in pieces
        text = anyascii(text)
    best = None
    for path in _fonts():
        with suppress(OSError):  # not a font that Pillow can scale
            missing = _missing(path, text)
            if best is None or len(missing) < len(best[0]):
                best = missing, path
            if not missing:
                break
    assert best
    return "".join(anyascii(letter) if letter in best[0] else letter for letter in text) or "…", best[1]


def _fonts() -> Iterator[str]:
    """DejaVu Sans, which comes with Matplotlib and needs no import; then the system's, plain ones first."""
    package = find_spec("matplotlib")
    assert package and package.origin
    yield str(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf")
    from matplotlib.font_manager import findSystemFonts

    paths = [path for path in findSystemFonts() if "lastresort" not in path.lower()]  # that one is all boxes
    styled = "bold", "italic", "oblique", "light", "thin", "serif", "mono"
    yield from sorted(paths, key=lambda path: (sum(word in Path(path).name.lower() for word in styled), path))


def _missing(path: str, text: str) -> set[str]:
    font = ImageFont.truetype(path, 24, layout_engine=ImageFont.Layout.BASIC)  # shaping would dress up a lone vowel

    def shape(letter: str) -> bytes:
        return bytes(font.getmask(letter))

    blank, letters = shape(_UNASSIGNED), {each for each in text if unicodedata.category(each) not in ("Zs", "Cf")}
    return {letter for letter in letters if shape(letter) == blank}


def _needs_shaping(letter: str) -> bool:
    """Right-to-left scripts, and those of India and South-East Asia whose vowels move."""
    return (
        unicodedata.bidirectional(letter) in ("R", "AL")
        or "\u0900" <= letter <= "\u0dff"
        or "\u1000" <= letter <= "\u109f"
    )
