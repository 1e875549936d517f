"""Procedural materials, which tile, and simple shapes. The pale ones get their colour when a place is laid out."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.assets.places.painting import (
    ACROSS,
    DOWN,
    SIDE,
    blurred,
    inked,
    noise,
    paste,
    relief,
    resized,
    vivid,
    weathered,
)

_RADIUS = 2 * np.hypot(ACROSS - 0.5, DOWN - 0.5)
_MASONRY = [(0.6, 0.33, 0.25), (0.5, 0.3, 0.26), (0.72, 0.52, 0.38), (0.75, 0.7, 0.6), (0.55, 0.55, 0.54), (0.9,) * 3]
_LEAVES = [(0.4, 0.52, 0.28), (0.48, 0.57, 0.28), (0.3, 0.44, 0.3), (0.55, 0.6, 0.35), (0.7, 0.5, 0.2)]


def plaster(rng: Generator) -> NDArray:
    """A painted wall."""
    return weathered(rng, np.full((SIDE, SIDE, 3), 0.92), rng.uniform(0.004, 0.022))


def _bond(rng: Generator, rows: int, columns: int, offset: float, variety: float) -> tuple[NDArray, NDArray]:
    """Each pixel's distance from a joint between blocks, and the tone of its block."""
    row = (DOWN * rows).astype(int)
    along = ACROSS * columns + offset * row
    edge_px = SIDE * np.minimum((0.5 - abs(along % 1 - 0.5)) / columns, (0.5 - abs(DOWN * rows % 1 - 0.5)) / rows)
    tones = 1 + variety * (rng.standard_normal((rows, columns, 1)) + 0.2 * rng.standard_normal((rows, columns, 3)))
    return edge_px, tones[row, along.astype(int) % columns]


def masonry(rng: Generator) -> NDArray:
    """Bricks or blocks of stone in mortar."""
    rows, columns = rng.choice([(16, 5), (16, 5), (8, 4), (6, 3)])
    edge_px, tones = _bond(rng, rows, columns, 0.5, rng.uniform(0.05, 0.13))
    face = np.clip(edge_px - 0.9 + 0.35 * noise(rng, 0.7), 0, 1)[..., None]
    color = face * tones * _MASONRY[int(len(_MASONRY) * rng.random() ** 1.8)] + (1 - face) * rng.uniform(0.4, 0.8)
    return weathered(rng, color * relief(1.5 * face[..., 0] + 0.35 * noise(rng, 0.8)), 0.05)


def tiles(rng: Generator) -> NDArray:
    """Pale tiles, panels or boards."""
    rows, columns = rng.choice([(6, 6), (4, 4), (2, 2), (1, 8), (10, 1), (8, 4)])
    edge_px, tones = _bond(rng, rows, columns, 0, rng.uniform(0.01, 0.05))
    return weathered(rng, 0.88 * tones * relief(2.5 * np.clip(edge_px / 1.5, 0, 1)), 0.025)


def curtain(rng: Generator) -> NDArray:
    """Pale cloth in hanging folds."""
    phase = 2 * np.pi * rng.integers(3, 8) * ACROSS + 3 * noise(rng, 2.2, 7)
    depth = np.abs(np.sin(phase)) ** 0.7
    shade = 0.9 - rng.uniform(0.25, 0.55) * (1 - depth) + 0.07 * np.sin(2 * phase) + 0.05 * noise(rng, 1.6, 9)
    return np.dstack([shade] * 3)


def cloth(rng: Generator) -> NDArray:
    """Pale, crumpled cloth."""
    stretch = rng.choice([0.5, 1, 2.5])
    folds, creases = (np.sqrt(noise(rng, slope, stretch) ** 2 + 0.03) for slope in (2.7, 2.3))
    return weathered(rng, np.repeat(0.85 * relief(16 * folds + 5 * creases), 3, axis=2), 0.015)


def slats(rng: Generator) -> NDArray:
    """Blinds, shutters or a wall of overlapping boards."""
    along = DOWN * rng.integers(8, 22) % 1
    return weathered(rng, np.dstack([0.95 - 0.15 * along - 0.5 * np.exp(-along * rng.uniform(4, 9))] * 3), 0.025)


def _heaped(rng: Generator, colors: NDArray, radii_px: NDArray, roundness: float, back: float) -> NDArray:
    """Ellipses that hide each other, in layers that each shade those behind."""
    side = 2 * SIDE
    picture = np.full((side, side, 3), back, np.float32)
    for layer in np.array_split(np.arange(len(colors)), 7):
        drawn = np.zeros((side, side, 4), np.float32)
        for k in layer:
            (x, y), angle, length = rng.random(2) * side, rng.uniform(0, 180), 4 * radii_px[k]
            for dx in (0, side if x < side / 2 else -side):
                for dy in (0, side if y < side / 2 else -side):
                    cv2.ellipse(drawn, ((x + dx, y + dy), (length, length * roundness), angle), (*colors[k], 1), -1)
        shadow = np.roll(blurred(drawn[..., 3], 5), 7, 0)[..., None]
        picture = picture * (1 - 0.6 * shadow) * (1 - drawn[..., 3:]) + drawn[..., :3]
    return resized(picture, SIDE, SIDE)


def foliage(rng: Generator) -> NDArray:
    """Leaves in clumps, some with flowers."""
    count, size_px = 6500, rng.uniform(2, 3.5)
    colors = rng.choice(_LEAVES) * np.exp(rng.normal(0, 0.25, (count, 1)) + rng.normal(0, 0.06, (count, 3)))
    colors[rng.random(count) < rng.choice([0, 0, 0.04])] = vivid(rng)
    leaves = _heaped(rng, colors, size_px * rng.uniform(0.5, 1.3, count), 0.5, 0.1)
    clumps = noise(rng, 1.5)
    return leaves * np.clip(1.05 + 0.22 * clumps + 0.3 * (np.roll(clumps, -7, 0) - clumps), 0.15, 1.6)[..., None]


def jumble(rng: Generator) -> NDArray:
    """Coloured things of all sizes, as a market or a heap of clothes looks from afar."""
    count, palette = (
        2200,
        np.array([vivid(rng) for _ in range(rng.integers(5, 16))] + [(0.9, 0.9, 0.9), (0.7, 0.6, 0.5)]),
    )
    colors = palette[rng.integers(len(palette), size=count)] * rng.uniform(0.7, 1.1, (count, 1)) + 0.15
    heap = _heaped(rng, colors, 3 / rng.uniform(0.01, 1, count) ** 0.5, rng.uniform(0.35, 0.8), 0.3)
    x, y = ((SIDE * axis + 2 * noise(rng, 1.4)).astype(np.float32) for axis in (ACROSS, DOWN))
    return weathered(rng, cv2.remap(heap, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP) * cloth(rng) * 1.3, 0.06)


def seats(rng: Generator) -> NDArray:
    """A stand's rows of empty seats, with an aisle."""
    across, down = ACROSS * 16 % 1, DOWN * 12 % 1
    seat = np.clip(6 * (1 - (abs(across - 0.5) / 0.45) ** 4 - (abs(down - 0.4) / 0.36) ** 4), 0, 1) * (ACROSS > 1 / 8)
    colors = np.array([vivid(rng), vivid(rng)])[(resized(noise(rng, 1.3), 16, 12) > 0.7).astype(int)]
    colors = cv2.resize(colors, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST) * (1.15 - 0.6 * down[..., None])
    steps = np.where(ACROSS > 1 / 8, 0.1 + 0.3 * down**3, 0.45 + 0.2 * (down * 2 % 1 < 0.4))[..., None]
    return weathered(rng, (seat[..., None] * colors + (1 - seat[..., None]) * steps) * relief(2 * seat))


def sky(rng: Generator) -> NDArray:
    """Clouds, as a cut-out for a sky of any colour."""
    density = noise(rng, 1.55, 0.45)
    cover = np.clip((density - rng.uniform(-0.7, 0.6)) * rng.uniform(0.6, 1.3), 0, 1)
    lit = np.clip(0.93 + 0.12 * blurred(np.roll(density, -4, 0) - density, 1) - 0.05 * np.maximum(density, 0), 0.6, 1)
    return inked(cover, lit[..., None] * (0.99, 0.99, 1))


def dapple(rng: Generator) -> NDArray:
    """Uneven light: soft shadows, those of leaves, or those of a window's bars."""
    kind = rng.random()
    if kind < 0.6:
        return inked(np.clip(0.4 + 0.28 * noise(rng, 2.6), 0, 1), 0)
    edge = noise(rng, 1.4) if kind < 0.8 else np.sin(2 * np.pi * (ACROSS + DOWN)) + 0.5 * np.sin(8 * np.pi * ACROSS)
    return inked(blurred(0.75 * (edge > 0.2), 2.5), 0)


def fence(rng: Generator) -> NDArray:
    """Wire mesh, a net or bars."""
    kind, cells = rng.integers(3), 8
    one, other = [(ACROSS + DOWN, ACROSS - DOWN), (ACROSS, DOWN), (ACROSS, DOWN / cells)][kind]
    away = np.minimum(abs(one * cells % 1 - 0.5), abs(other * cells % 1 - 0.5) * (cells if kind == 2 else 1))
    return inked(np.clip(((0.1 if kind == 2 else 0.04) - away) * 30 + 0.5, 0, 1), 0.9 - 3 * away[..., None])


def shelves(rng: Generator, things: list[NDArray]) -> NDArray:
    """Three shelves of books, boxes and some of the cut-out `things`."""
    side, wood = 384, rng.choice([(0.5, 0.33, 0.2), (0.85, 0.83, 0.8), (0.25, 0.17, 0.12), (0.7, 0.55, 0.38)])
    picture, books = np.ones((side, side, 3)) * wood * 0.45, rng.choice([0.15, 0.6, 0.9])
    for floor in (120, 248, 376):
        left = 9
        while left < side - 24:
            if rng.random() > books:
                thing = things[rng.integers(len(things))]
                scale = rng.uniform(55, 100) / max(thing.shape[:2])
                thing = resized(thing, thing.shape[1] * scale, thing.shape[0] * scale)
                paste(picture, thing, left, floor - len(thing), 0.6)
                left += thing.shape[1] + rng.integers(10)
                continue
            for _ in range(rng.integers(2, 8)):
                width, height = int(rng.integers(6, 17)), int(rng.integers(68, 104))
                spine = np.ones((height, width, 3)) * (0.75 * vivid(rng) + 0.2 * np.array([0.8, 0.7, 0.55]))
                spine[12 : rng.integers(20, 60), 2:-2][rng.random() < 0.8] += rng.normal(0, 0.2)
                spine *= 0.55 + 0.45 * np.sin(np.linspace(0.3, 2.9, width))[:, None] ** 0.5
                paste(picture, inked(np.ones((height, width)), spine), left, floor - height, 0.3)
                left += width
        picture[floor - 120 : floor] *= (1 - 0.65 * np.exp(-np.arange(120) / 28))[:, None, None]
        picture[floor : floor + 8] = wood
    picture[:, :8] = wood
    return weathered(rng, picture, 0.03)


def facade(rng: Generator, windows: list[NDArray]) -> NDArray:
    """Two storeys of a house, with one of the cut-out `windows`, or of a glass tower."""
    side, bays = 320, int(rng.choice([2, 4, 4]))
    glass = np.clip(0.22 + 0.13 * noise(rng, 1.6, 2, (side, side)), 0.03, 1)[..., None] * (0.85, 1, 1.15)
    wall = plaster(rng) * rng.choice(_MASONRY[2:]) if rng.random() < 0.55 else np.tile(masonry(rng), (4, 4, 1))
    picture, is_tower = weathered(rng, resized(wall, side, side)), rng.random() < 0.25
    width, height = int(side / bays * (0.92 if is_tower else rng.uniform(0.42, 0.62))), int(rng.uniform(80, 110))
    frame, has_rail = resized(windows[rng.integers(len(windows))], width, height), rng.random() < 0.35
    for top in (25, 185):
        picture[top - 25 : top - 21] *= 1.15
        picture[top - 21 : top - 17] *= 0.7
        for left in ((np.arange(bays) + 0.5) * side / bays - width / 2).astype(int):
            pane = glass[top : top + height, left : left + width] * rng.uniform(0.5, 1.5 + is_tower)
            if rng.random() < 0.5:
                drawn = np.s_[: rng.integers(height)] if rng.random() < 0.5 else np.s_[:, : width // 3]
                pane[drawn] = resized(curtain(rng), width, height)[drawn] * rng.uniform(0.5, 0.85)
            pane[:7] *= 0.5
            picture[top : top + height, left : left + width] = pane
            if not is_tower:
                paste(picture, frame, left, top, 0.4)
                paste(picture, inked(np.ones((4, width + 8)), 0.8), left - 4, top + height, 0.8)
            if has_rail:
                bars = (np.arange(width + 12) % 4 == 0) | (np.arange(34)[:, None] % 31 < 3)
                paste(picture, inked(bars * 1.0, 0.12), left - 6, top + height - 28, 0.5)
    return picture


def ball(rng: Generator) -> NDArray:
    """A pale, shaded ball or lump. Some have a pair of dots or slots, as sockets and speakers do."""
    radius = _RADIUS * (1.08 + rng.choice([0, 0, 0.04]) * noise(rng, 3))
    front = np.sqrt(np.maximum(1 - radius**2, 0))
    shade = np.clip(0.45 + 0.45 * front - 0.5 * (DOWN - 0.5) + rng.normal(0, 0.25) * (ACROSS - 0.5), 0.1, 1)
    shade += rng.choice([0, 0.5]) * np.exp(-((ACROSS - 0.38) ** 2 + (DOWN - 0.28) ** 2) / 0.004)
    shade *= 1 + rng.choice([0.01, 0.06]) * noise(rng, 1.5, rng.choice([1, 6]))
    if rng.random() < 0.35:
        apart, size = rng.uniform(0.08, 0.25), rng.uniform(0.025, 0.07)
        holes = np.hypot(abs(ACROSS - 0.5) - apart, (DOWN - rng.uniform(0.3, 0.6)) / rng.choice([1, 2.5])) < size
        shade *= 1 - 0.85 * blurred(holes * 1.0, 1)
    return resized(inked(np.clip((1 - radius) * 64, 0, 1), shade[..., None]), 96, 96)


def glow(_: Generator) -> NDArray:
    """A spot that fades outwards: a pool of light, or in black a soft shadow."""
    return resized(inked(np.clip(1 - _RADIUS**2, 0, 1) ** 2.5), 64, 64)


def disc(_: Generator) -> NDArray:
    """A lamp, or its image far out of focus."""
    return resized(inked(np.clip((0.95 - _RADIUS) * 14, 0, 1) * (0.85 + 0.15 * _RADIUS**4)), 64, 64)


def blank(_: Generator) -> NDArray:
    """Plain white."""
    return np.ones((16, 16, 3))
