"""Procedural pictures of nothing in particular."""

import cv2
import numpy as np
from numpy.typing import NDArray

_MOST_DRAWN_PX = 192  # a larger picture is enlarged from this, as if it were out of focus


def clutter(rng: np.random.Generator, height: int, width: int) -> NDArray[np.uint8]:
    """Return an RGB picture of `height` by `width`, in which `rng` draws shapes and stripes over soft washes."""
    scale = min(_MOST_DRAWN_PX / max(height, width), 1)
    size = np.array([max(round(width * scale), 1), max(round(height * scale), 1)])
    level, contrast, saturation, busy, blur, coarse = rng.random(6).tolist()
    greys, hues = rng.standard_normal((64, 1)), rng.standard_normal((64, 3))
    colors = np.clip(45 + 175 * level + (12 + 55 * contrast) * greys + 28 * saturation**3 * hues + 9 * hues[0], 0, 255)

    side = 2 + int(5 * coarse)
    image = cv2.resize(colors[: side * side].astype(np.uint8).reshape(side, side, 3), size.tolist())
    count = int(26 * busy**1.5)
    centres, extents = (
        (rng.random((count, 2)) * size).astype(int),
        (size * (0.02 + 0.4 * rng.random((count, 2)) ** 2.5)).astype(int),
    )
    for (x, y), (w, h), kind, color in zip(
        centres.tolist(), extents.tolist(), rng.random(count).tolist(), colors[::-1].tolist(), strict=False
    ):
        if kind < 0.45:
            cv2.rectangle(image, (x - w, y - h), (x + w, y + h), color, cv2.FILLED)
        elif kind < 0.68:
            cv2.ellipse(image, ((x, y), (1.5 * w, 1.5 * h), 2000 * kind), color, cv2.FILLED)
        elif kind < 0.93:
            cv2.line(image, (x - 4 * w, y - 4 * h * (-1) ** x), (x + 4 * w, y + 4 * h * (-1) ** x), color, 1 + y % 3)
        else:
            image[
                max(y - 2 * h, 0) : y + 2 * h : 1 if x % 2 else 5, max(x - 2 * w, 0) : x + 2 * w : 5 if x % 2 else 1
            ] = color
    image = cv2.GaussianBlur(image, (5, 5), (0.5 if scale == 1 else 0.9) + 1.3 * blur**2)
    return np.asarray(cv2.resize(image, (width, height)) if scale < 1 else image, np.uint8)
