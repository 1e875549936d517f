"""Marking faces on images."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from facewright.media.fonts import font_for
from facewright.models.face import Face, NamedFace

_BOX, _STRANGER, _POINT = "#2ee66b", "#ffb020", "#ff3c8e"


def draw_faces(image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.uint8]:
    """An RGB copy with each face's box, points, and name or score."""
    picture = Image.fromarray(image).convert("RGB")
    draw = ImageDraw.Draw(picture)
    for face in faces:
        x, y, side, _ = face.box
        line, dot = max(round(side / 80), 1), side / 120
        label, color = f"{face.score:.2f}", _BOX
        if isinstance(face, NamedFace):
            label, color = (face.name, _BOX) if face.name else ("?", _STRANGER)
        draw.rectangle((x, y, x + side, y + side), outline=color, width=line)
        for px, py in face.landmarks or face.points.values():
            draw.ellipse((px - dot - 0.5, py - dot - 0.5, px + dot - 0.5, py + dot - 0.5), _POINT)
        size = max(side / 7, 10 if label.isascii() else 13)
        label, font = font_for(label, size)
        width, height = font.getlength(label) + size / 2, 1.3 * size
        left, top = max(min(x, picture.width - width), 0), max(y - height, 0)
        draw.rectangle((left, top, left + width, top + height), color)
        draw.text((left + width / 2, top + height / 2), label, "black", font, anchor="mm")
    return np.array(picture)
