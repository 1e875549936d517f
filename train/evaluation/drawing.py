"""Marking faces on images."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from facewright.synth.dataset.sample import Sample
from facewright.train.detection.face import Face, NamedFace
from facewright.train.identification.identifier import Identifier

_BOX, _STRANGER, _POINT = "#2ee66b", "#ffb020", "#ff3c8e"
_SHEET = 8, 4  # columns and rows
_CELL_PX = 192


def draw_faces(image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.uint8]:
    """An RGB copy with each face's box, points, and name or score."""
    picture = Image.fromarray(image).convert("RGB")
    draw = ImageDraw.Draw(picture)
    for face in faces:
        x, y, side, _ = face.box
        line, dot = max(round(side / 80), 1), side / 120
        label, color = f"{face.score:.2f}", _BOX
        if isinstance(face, NamedFace):  # Pillow's own font has little more than ASCII
            label, color = (anyascii(face.name), _BOX) if face.name else ("?", _STRANGER)
        draw.rectangle((x, y, x + side, y + side), outline=color, width=line)
        for px, py in face.landmarks or face.points.values():
            draw.ellipse((px - dot - 0.5, py - dot - 0.5, px + dot - 0.5, py + dot - 0.5), _POINT)
        size = max(side / 7, 10)
        corner = max(x, 0), max(y - 1.3 * size, 0)
        draw.text(corner, label, color, ImageFont.load_default(size), stroke_width=line, stroke_fill="black")
    return np.array(picture)


def contact_sheet(identifier: Identifier, dataset: Sequence[Sample]) -> NDArray[np.uint8]:
    """Samples from all over a dataset, with what the identifier makes of them."""
    columns, rows = _SHEET
    sheet = Image.new("RGB", (columns * _CELL_PX, rows * _CELL_PX))
    for place, index in enumerate(np.unique(np.linspace(0, len(dataset) - 1, columns * rows).astype(int))):
        picture = Image.fromarray(dataset[index]["image"])
        size = np.maximum(np.array(picture.size) * _CELL_PX // max(picture.size), 1)
        cell = np.array(picture.resize(tuple(size), Image.Resampling.BICUBIC))
        marked = draw_faces(cell, identifier.identify(cell, min_face=_CELL_PX / 6))
        sheet.paste(Image.fromarray(marked), (place % columns * _CELL_PX, place // columns * _CELL_PX))
    return np.array(sheet)
