"""The prints and surfaces of headwear and masks."""

from functools import cache
from typing import Literal

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.streams import any_of, stream
from facewright.synth.heads.appearance.grain import smooth_noise
from facewright.synth.heads.appearance.lettering import write
from facewright.synth.heads.appearance.palette import any_color, contrasting
from facewright.synth.heads.appearance.prints import Print
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.render.mesh import Material, Part

Weave = Literal["twill", "panels", "ribs", "rings", "straw", "folds", "wraps"]
Motif = Literal["plain", "stripes", "checks", "dots", "flowers", "camouflage"]

_LETTERS = "ABCDEFGHKLMNPRSTUVWY"
_PRINTS: tuple[Motif, ...] = "flowers", "flowers", "dots", "checks", "stripes"
_RELIEF_FROM_PX = 256  # the least width of a texture whose relief can be seen


def any_print(rng: np.random.Generator, chance: float) -> Motif:
    """Draw a print from `rng` with a `chance`, and otherwise none."""
    return any_of(_PRINTS, rng) if rng.random() < chance else "plain"


def plain_texture(color: ArrayLike, detail_px: int = 0) -> NDArray[np.uint8]:
    """Return a texture of one `color` that can be drawn on. `detail_px` sets its size, which by default is least."""
    width = _width(detail_px)
    return np.tile(plain(np.minimum(color, 255)), (width // 2, width, 1))


def print_texture(rng: np.random.Generator, color: ArrayLike, pattern: Motif, detail_px: int) -> NDArray[np.uint8]:
    """Return a texture of a `color` with a `pattern`, whose inks come from `rng`. `detail_px` sets its size."""
    if pattern == "plain":
        return plain_texture(color, detail_px)
    width, ground = _width(detail_px), np.asarray(color, np.float64)
    if pattern == "camouflage":
        inks = ground * 0.55, ground * (1.25, 1.12, 1.05)
    else:
        inks = np.array(contrasting(ground, rng.random()), float), any_color(rng, 0.2)
    tile = Print(pattern, np.array([ground, *inks]), int(rng.integers(1 << 30))).texture(width)
    return tile[: width // 2]


def add_logo(texture: NDArray[np.uint8], rng: np.random.Generator, v: float, size: tuple[float, float]) -> None:
    """Draw letters or a badge from `rng` on the middle of a `texture`, at the height `v`, in a box of a UV `size`."""
    height, width = texture.shape[:2]
    mark, style = np.zeros((48, 64), np.uint8), rng.random()
    if style < 0.45:
        corners = np.linspace(0, 2 * np.pi, rng.choice([3, 4, 5, 16]), endpoint=False)
        outline = np.stack([32 + 28 * np.sin(corners), 24 + 23 * np.cos(corners)], -1).astype(np.int32)
        cv2.fillPoly(mark, [outline], (255,), cv2.LINE_AA)
    text = "".join(_LETTERS[k] for k in rng.integers(len(_LETTERS), size=1 if style < 0.45 else rng.integers(1, 6)))
    ink, height_px = (0, 20) if style < 0.45 else (255, 40)
    write(mark, text, (0.5, 24 / 64), 60 / 64, (ink,), int(rng.integers(1, 4)), height_px / 64, bold=True)
    across, down = (max(round(share * side), 2) for share, side in zip(size, (width, height), strict=True))
    top, left = round(v * height - down / 2), (width - across) // 2
    patch = texture[top : top + down, left : left + across]
    cover = cv2.resize(mark, patch.shape[1::-1], interpolation=cv2.INTER_AREA)[..., None] / 255
    patch[:] = patch + cover * (np.array(contrasting(patch[0, 0].tolist(), rng.random())) - patch)


def woven(texture: NDArray[np.uint8], weave: Weave, part: Part = Part.HAT, roughness: float = 0.85) -> Material:
    """Return cloth of a `weave` and a `roughness` with the colours of a `texture`, labelled as a `part`."""
    width = texture.shape[1]
    shade, relief = _weave(weave, width)
    shaded = np.asarray(cv2.multiply(texture, shade, scale=1 / 240), np.uint8)
    return Material(shaded, part, 0.02, roughness, relief=relief if width >= _RELIEF_FROM_PX else None, sheen=0.3)


def solid(color: ArrayLike, part: Part, roughness: float = 0.35, metallic: float = 0.0) -> Material:
    """Return plastic, or what is `metallic`, of one `color` and a `roughness`, labelled as a `part`."""
    return Material(plain(color), part, 0.04, roughness, metallic=metallic)


def texel_uvs(width: int) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Return a row of u and a column of v for the texels of a texture that is half as high as its `width`."""
    return (np.arange(width)[None] + 0.5) / width, (np.arange(width // 2)[:, None] + 0.5) / (width // 2)


def _width(detail_px: int) -> int:
    return 128 if detail_px <= 192 else 256 if detail_px <= 448 else 512


def _noise(name: str, width: int, cells: tuple[int, int]) -> NDArray[np.floating]:
    """Smooth noise with so many `cells` across and down, whose left edge meets its right."""
    return smooth_noise(stream(name), (width, width // 2), cells)


@cache
def _weave(weave: Weave, width: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The shade in a weave's hollows, where 240 is none, and its relief."""
    u, v = texel_uvs(width)
    grain, wear = _noise("threads", width, (width, width // 2)), _noise("wear", width, (14, 7))

    def ridges(phase: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.abs(np.sin(np.pi * phase)) - 1

    if weave == "panels":
        seams = np.exp(-((((u * 6 + 0.5) % 1 - 0.5) * (12 + 24 * v)) ** 2)) + np.exp(-(((v - 0.93) * 70) ** 2)) / 2
        eyelets = np.exp(-((((u * 6) % 1 - 0.5) * 18) ** 2) - ((v - 0.36) * 60) ** 2)
        heights, depth_m = -seams - 2 * eyelets + 0.25 * _noise("pucker", width, (36, 6)) * v, 0.0008
    elif weave == "ribs":
        heights, depth_m = 1.2 * ridges(u * min(width // 4, 72)) + 0.2 * grain, 0.001
    elif weave == "rings":
        heights, depth_m = 0.35 * ridges(v * 14) ** 3, 0.0008
    elif weave == "straw":
        heights, depth_m = 0.7 * ridges(v * width / 10) + 0.3 * grain, 0.0006
    elif weave == "folds":
        heights, depth_m = 0.55 * (np.minimum(np.abs(_noise("folds", width, (5, 11))), 0.8) - 0.8), 0.005
    elif weave == "wraps":
        heights, depth_m = 1.2 * ridges(v * 8 + 0.22 * _noise("wraps", width, (6, 6))) ** 3, 0.003
    else:
        heights, depth_m = 0 * grain, 0.0
    shade = np.clip(240 * (1 + 0.27 * heights + 0.02 * grain + 0.02 * wear), 0, 255).astype(np.uint8)
    return np.dstack([shade] * 3), (depth_m * heights + 0.00005 * grain + 0.0005 * wear).astype(np.float32)
