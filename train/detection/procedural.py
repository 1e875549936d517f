"""Grey images with no face in them, drawn from nothing.

Throughout, `rng` is the source of randomness, and `side` is the square image's side in pixels.
"""

import string
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from facewright.media.augment.photometric import to_bytes

Grey = NDArray[np.uint8]
_LETTERS = list(string.ascii_lowercase * 3 + string.ascii_uppercase + string.digits + " " * 16 + ".,:-()=@&")


def fractal(rng: Generator, side: int, coarsest: int = 3, fade: float = 0.6) -> NDArray[np.float32]:
    """Noise of unit variance, from `coarsest` bumps across to single pixels. Each octave is `fade` of the last."""
    field: NDArray = rng.standard_normal((coarsest, coarsest), np.float32)
    weight = 1.0
    while len(field) < side:
        size, weight = min(2 * len(field), side), weight * fade
        field = cv2.resize(field, (size, size), interpolation=cv2.INTER_CUBIC)
        if weight > 0.01:
            field = field + weight * rng.standard_normal((size, size), np.float32)
    return (field - field.mean()) / field.std()


def bend(rng: Generator, image: NDArray, amount_px: float) -> NDArray:
    """A square `image`, pushed about by a smooth random field of about `amount_px`."""
    side = len(image)
    y, x = np.indices((side, side), np.float32)
    dx, dy = (fractal(rng, side, int(rng.integers(3, 10)), 0.3) * np.float32(amount_px) for _ in range(2))
    return cv2.remap(image, x + dx, y + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def dead_leaves(rng: Generator, side: int) -> Grey:
    """Shapes of all sizes laid over one another, which has the statistics of photos."""
    image, count = np.full((side, side), rng.integers(256), np.uint8), side * side // int(rng.integers(40, 160))
    radii = np.minimum(rng.uniform(2, 6) / np.sqrt(rng.uniform(1e-3, 1, count)), side / 3)
    corners = int(rng.choice([3, 4, 4, 6, 16, 16]))
    turns = np.linspace(0, 2 * np.pi, corners, endpoint=False) + np.pi / 4
    outline = np.cos(turns) + 1j * np.sin(turns) * rng.uniform(0.15, 1, (count, 1))
    spin = np.exp(1j * (rng.uniform(0, 7, count) if rng.random() < 0.6 else rng.integers(2, size=count) * np.pi / 2))
    outline = outline * (radii * spin)[:, None] + rng.uniform(0, side, (count, 2)) @ np.array([[1], [1j]])
    polygons = (np.stack([outline.real, outline.imag], axis=-1) * 16).astype(np.int32)
    for polygon, level in zip(polygons, rng.integers(256, size=count).tolist(), strict=True):
        cv2.fillConvexPoly(image, polygon, level, cv2.LINE_AA, 4)
    return bend(rng, image, rng.uniform(0, 4))


def clouds(rng: Generator, side: int) -> Grey:
    """Fractal noise, from soft to hard-edged blots."""
    field = fractal(rng, side, int(rng.integers(4, 40)), rng.uniform(0.3, 0.9))
    return to_bytes(128 + 127 * np.tanh((field + rng.normal(0, 0.6)) * 2 ** rng.uniform(-1, 2.5)))


def folds(rng: Generator, side: int) -> Grey:
    """A lit relief, like cloth, rock or limbs."""
    height = fractal(rng, side, int(rng.integers(4, 20)), rng.uniform(0.15, 0.45))
    height = bend(rng, np.abs(height) if rng.random() < 0.5 else height, rng.uniform(0, 8))
    dy, dx = np.gradient(height)
    steep = rng.uniform(0.4, 1.5) / dx.std()
    lit = (1 + steep * (rng.normal() * dx + rng.normal(0.5, 0.7) * dy)) / np.sqrt(1 + steep**2 * (dx**2 + dy**2))
    return to_bytes(60 + 100 * lit + rng.uniform(0, 35) * height)


def text(rng: Generator, side: int) -> Grey:
    """Print, from headlines to lines too small to read."""
    page = Image.new("L", (2 * side, 2 * side), 255)
    size = int(2 ** rng.uniform(3.8, 6.3))
    lines = ["".join(rng.choice(_LETTERS, 5 * side // size)) for _ in range(2 * side // size + 1)]
    if rng.random() < 0.5:
        lines = [line.upper() for line in lines]
    spacing = int(size * rng.uniform(1, 1.5))
    if rng.random() < 0.3:
        font, draw = ImageFont.load_default(size), ImageDraw.Draw(page)
        for row, line in enumerate(lines):
            draw.text((0, row * spacing), line, 0, font)
    image, face = np.array(page), int(rng.integers(8))
    if image.min() == 255:
        for row, line in enumerate(lines):
            cv2.putText(image, line, (0, (row + 1) * spacing), face, size / 30, 0, 1 + size // int(rng.integers(8, 24)))
    return np.asarray(cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA))


def scribbles(rng: Generator, side: int) -> Grey:
    """Line drawings: strokes, rings and dots."""
    image, width = np.full((side, side), 255, np.uint8), int(rng.integers(1, 4))
    for _ in range(int(rng.integers(60, 300))):
        x, y = rng.integers(side, size=2).tolist()
        long = 2 ** rng.uniform(1, 6)
        axes, start = (int(long), int(long * rng.random())), rng.uniform(0, 360)
        angle, filled = rng.choice([0, 90, rng.uniform(0, 180)]), long < 8 and rng.random() < 0.4
        end = start + (360 if filled else rng.uniform(60, 500))
        cv2.ellipse(
            image, (x, y), axes, angle, start, end, int(rng.integers(120)), -1 if filled else width, cv2.LINE_AA
        )
    return image


def buildings(rng: Generator, side: int) -> Grey:
    """Walls, shelves and panels: boxes that hold rows of smaller boxes."""
    image = np.full((side, side), rng.integers(256), np.uint8)
    for _ in range(int(rng.integers(20, 70))):
        (x, y), (width, height) = rng.integers(-20, side, 2), (2 ** rng.uniform(3.5, 7.5, 2)).astype(int)
        wall = image[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        periods = rng.integers(4, 40, 2)
        rows, columns = (np.arange(n) % p > p * rng.uniform(0.1, 0.8) for n, p in zip(wall.shape, periods, strict=True))
        wall[:] = np.where(rows[:, None] & columns, rng.integers(256), rng.integers(256))
    corners = np.array([[0, 0], [side, 0], [side, side], [0, side]], np.float32)
    tilt = cv2.getPerspectiveTransform(corners, corners + rng.normal(0, side / 16, (4, 2)).astype(np.float32))
    return np.asarray(cv2.warpPerspective(image, tilt, (side, side), borderMode=cv2.BORDER_REFLECT))


PAINTERS: tuple[Callable[[Generator, int], Grey], ...] = (
    *(dead_leaves,) * 3,
    *(clouds, folds, folds, text, scribbles, buildings, buildings),
)


def paint(rng: Generator, side: int) -> Grey:
    """A square image of any one kind."""
    return PAINTERS[rng.integers(len(PAINTERS))](rng, side)


def mirror_strips(rng: Generator, image: Grey) -> Grey:
    """The `image` as strips beside their mirror images, since symmetry makes chance patterns look like faces."""
    width = int(rng.integers(12, 48))
    strips = [image[:, x : x + width] for x in range(0, image.shape[1], 2 * width)]
    return np.hstack([half for strip in strips for half in (strip, strip[:, ::-1])])[:, : image.shape[1]]
