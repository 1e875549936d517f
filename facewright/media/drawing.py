"""Drawing faces' boxes, points and names on images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from facewright.media.fonts import font_for

_BOX, _STRANGER, _POINT = "#2ee66b", "#ffb020", "#ff3c8e"


@dataclass(frozen=True)
class Overlay:
    """What is drawn for one face.

    Attributes:
        box: Its x, y, width and height.
        points: The x and y of each dot.
        label: The text above the box.
        is_stranger: Whether the box has the colour of a face that was given no name.
    """

    box: tuple[float, float, float, float]
    points: Sequence[tuple[float, float]]
    label: str
    is_stranger: bool = False


def draw_overlays(image: NDArray[np.uint8], overlays: Sequence[Overlay]) -> NDArray[np.uint8]:
    """An RGB copy of the `image` with the `overlays` drawn on it."""
    picture = Image.fromarray(image).convert("RGB")
    draw = ImageDraw.Draw(picture)
    for overlay in overlays:
        x, y, side, height = overlay.box
        line, dot = max(round(side / 80), 1), side / 120
        label, color = overlay.label, _STRANGER if overlay.is_stranger else _BOX
        draw.rectangle((x, y, x + side, y + height), outline=color, width=line)
        for px, py in overlay.points:
            draw.ellipse((px - dot - 0.5, py - dot - 0.5, px + dot - 0.5, py + dot - 0.5), _POINT)
        size = max(side / 7, 10 if label.isascii() else 13)
        label, font = font_for(label, size)
        width, height = font.getlength(label) + size / 2, 1.3 * size
        left, top = max(min(x, picture.width - width), 0), max(y - height, 0)
        draw.rectangle((left, top, left + width, top + height), color)
        draw.text((left + width / 2, top + height / 2), label, "black", font, anchor="mm")
    return np.array(picture)
