"""Words on clothes, hats and signs."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import any_of

_WORDS = (
    "CITY", "TEAM", "NORTH", "UNITED", "LOVE", "SURF", "STATE", "CLUB", "OCEAN", "RUN", "GOOD", "MUSIC", "PEACE",
    "1987", "OPEN", "COOL", "SPORT", "WILD", "HOME", "2008", "YES", "RIVER", "NEWS", "TODAY", "BOOK", "JAZZ",
)  # fmt: skip
_FONTS = cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX, cv2.FONT_HERSHEY_SCRIPT_COMPLEX


def word(rng: np.random.Generator) -> str:
    """Draw from `rng` a word in capitals."""
    return any_of(_WORDS, rng)


def write(
    image: NDArray[np.uint8],
    text: str,
    centre: tuple[float, float],
    width: float,
    ink: tuple[int, ...],
    font: int,
    most_height: float = math.inf,
    bold: bool = False,
) -> None:
    """Write a `text` on an `image` in an `ink` and a `font` from 0 to 3, which may be `bold`.

    `centre`, `width` and `most_height` are in the image's widths.
    """
    side, face = image.shape[1], _FONTS[font]
    (wide, high), _ = cv2.getTextSize(text, face, 1, 2)
    scale = min(width * side / wide, most_height * side / high)
    corner = round(side * centre[0] - wide * scale / 2), round(side * centre[1] + high * scale / 2)
    thickness = max(round(3 * scale), 2) if bold else max(round(2.6 * scale), 1)
    cv2.putText(image, text, corner, face, scale, ink, thickness, cv2.LINE_AA)
