"""Lettering, logos, posters, flags and shop fronts. Every word is made up."""

import base64
import io
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from facewright.assets.places.materials import curtain, shelves, slats
from facewright.assets.places.painting import ACROSS, DOWN, SIDE, inked, noise, paste, resized, vivid, weathered

_DEJAVU = "DejaVuSans-Bold", "DejaVuSans", "DejaVuSerif-Bold", "DejaVuSansMono-Bold"
_STIX = "STIXGeneralBol", "STIXGeneralBolIta", "STIXGeneral"
_INTER = "black", "black_italic", "bold", "extra_bold", "medium", "regular"
_OTHER_SCRIPTS = "абвгдежзиклмнопрстуфцшыюя", "αβγδεζηθκλμξοπρστφψω", "ابتجدرسشصطعفقكلمنهوي", "აბგდევზთიკლმნოპრს"
# Font Awesome's plain symbols: no brand, person or face.
_SYMBOLS = """f001 f002 f004 f005 f00c f011 f013 f015 f017 f01d f024 f030 f042 f043 f05a f05e f06c f06d f072 f084 f091
    f0a3 f0ac f0c2 f0e7 f0e9 f0eb f0f3 f0f4 f0f5 f132 f13d f140 f14e f185 f186 f192 f19c f1b0 f1b9 f1cd f1e3 f1e6 f206
    f219 f24e f2dc f061 f071 f069"""


class Printer:
    """Paints signs with the fonts of the packages that are unpacked in `downloads`."""

    def __init__(self, downloads: Path) -> None:
        folder = Path(matplotlib.get_data_path()) / "fonts/ttf"
        files = [(folder / f"{name}.ttf").read_bytes() for name in (*_DEJAVU, *_STIX)]
        for name in _INTER:
            module = (downloads / f"package/fonts/inter_{name}.woff.js").read_text()
            files.append(base64.b64decode(module.partition("base64,")[2].split("'")[0]))
        self._fonts = [ImageFont.truetype(io.BytesIO(file), 64) for file in files]
        symbols = downloads / "deb/usr/share/fonts/truetype/font-awesome/fontawesome-webfont.ttf"
        self._symbols = ImageFont.truetype(symbols, 112)

    def word(self, rng: Generator) -> NDArray:
        """A white word or number."""
        coverage = self._line(rng, 1)
        return inked(resized(coverage, coverage.shape[1] * rng.uniform(0.7, 1.1) * 48 / len(coverage), 48))

    def logo(self, rng: Generator) -> NDArray:
        """A white symbol or monogram: bare, in a ring, cut out of a disc, or with a name."""
        is_symbol = rng.random() < 0.75
        text = chr(int(rng.choice(_SYMBOLS.split()), 16)) if is_symbol else _word(rng)[:2].upper()
        mark, kind = _coverage(text, self._symbols if is_symbol else self._fonts[rng.integers(7)]), rng.random()
        picture = np.zeros((112, 300 if kind > 0.7 else 112, 3))
        if kind < 0.4:
            cv2.circle(picture, (56, 56), 51, (1, 1, 1), -1 if kind < 0.2 else 7)
        _fit(picture[:, :112], mark, 0.56 if kind < 0.4 else 0.95, float(kind >= 0.2))
        if kind > 0.7:
            _fit(picture[:, 112:], self._line(rng, 1), 0.92, 1.0)
        return inked(cv2.GaussianBlur(picture[..., 0], (3, 3), 0.6))

    def poster(self, rng: Generator, photos: list[NDArray]) -> NDArray:
        """A sheet with a headline, small print, and a logo or part of one of the `photos`."""
        paper = vivid(rng) if rng.random() < 0.55 else np.full(3, 0.93)
        picture, ink = np.ones((240, 176, 3)) * paper, _ink_for(rng, paper)
        top = int(rng.choice([0, 60, 130]))
        if top and rng.random() < 0.6:
            picture[:top] = _part(rng, photos, 176, top)
        elif top:
            _fit(picture[:top], self.logo(rng)[..., 3], 0.8, _ink_for(rng, paper))
        font = self._fonts[rng.integers(len(self._fonts))]
        while (height := int(rng.choice([44, 30, 14, 11, 11]))) < 232 - top:
            line = " ".join(_word(rng) for _ in range(1 + 50 // height))
            _fit(
                picture[top : top + height],
                _coverage(line if height < 20 else line.split()[0].upper(), font),
                0.85,
                ink,
            )
            top += height
        return weathered(rng, picture, 0.015)

    def board(self, rng: Generator) -> NDArray:
        """A long sign, as over a shop or beside a pitch."""
        paper = vivid(rng)
        picture = np.ones((80, 320, 3)) * paper * np.linspace(1.05, 0.9, 80)[:, None, None]
        left = int(rng.choice([0, 80]))
        if left:
            _fit(picture[:, :left], self.logo(rng)[:, :112, 3], 0.75, _ink_for(rng, paper))
        _fit(picture[:, left:], self._line(rng, int(rng.integers(1, 3))), 0.85, _ink_for(rng, paper))
        return weathered(rng, picture, 0.02)

    def flag(self, rng: Generator) -> NDArray:
        """A flag of no country, which hangs in folds."""
        colors = np.array(
            [(0.75, 0.1, 0.13), (0.95, 0.95, 0.93), (0.1, 0.17, 0.48), (0.1, 0.48, 0.25), (0.95, 0.78, 0.15)]
        )
        colors, bands = colors[rng.choice(5, 3, False, [0.3, 0.3, 0.2, 0.1, 0.1])], rng.choice([1, 2, 3, 3, 11])
        picture = colors[(DOWN * bands).astype(int) % (2 if bands > 3 else 3)]
        if bands > 3:
            picture[:116, :128] = colors[2]
            for y, x in np.ndindex(4, 4):
                _fit(picture[29 * y :, 32 * x :][:29, :32], _coverage("\uf005", self._symbols), 0.6, 0.95)
        elif rng.random() < 0.7:
            _fit(picture, self.logo(rng)[:, :112, 3], 0.45, colors[2])
        folds = curtain(rng)[:, :80, 0]
        folds = cv2.resize(folds, (SIDE, SIDE))
        across = (ACROSS - 0.5) / (0.1 + 0.88 * DOWN**0.5) + 0.5
        source = [SIDE * across, SIDE * (1.2 * DOWN + rng.uniform(0.3, 0.9) * (across - 0.5) + 0.2 * folds - 0.25)]
        x_px, y_px, down_px = np.array([*source, SIDE * DOWN], np.float32)
        cloth = cv2.remap(picture.astype(np.float32), x_px, y_px, 1, borderMode=cv2.BORDER_REFLECT)
        shade = cv2.remap(folds, x_px, down_px, 1, borderMode=cv2.BORDER_REFLECT)
        inside = np.clip(60 * np.minimum(0.5 - abs(across - 0.5), 0.98 - DOWN - 0.15 * across - 0.05 * shade), 0, 1)
        picture, pole = np.zeros((432, 128, 4)), np.sin(np.linspace(0.3, 2.8, 6))[:, None] * (0.75, 0.62, 0.35)
        picture[:, 61:67] = inked(np.ones((432, 6)), pole)
        hanging = resized(inked(inside, cloth * (0.15 + shade[..., None])), 128, 320)
        picture[16:336] = picture[16:336] * (1 - hanging[..., 3:]) + hanging
        return picture

    def shop(self, rng: Generator, things: list[NDArray]) -> NDArray:
        """A shop's front, with some of the cut-out `things` in its window."""
        paint = 0.6 * vivid(rng) + 0.2
        picture = np.ones((256, 320, 3)) * paint
        inside = resized(np.tile(shelves(rng, things), (2, 3, 1)), 292, 170) * rng.uniform(0.5, 1.1)
        mirrored = np.clip(0.08 + 0.09 * noise(rng, 1.7, 2, (170, 292)), 0, 1)[..., None] * (0.9, 1, 1.1)
        picture[72:242, 14:306] = inside + mirrored if rng.random() < 0.85 else resized(slats(rng), 292, 170) * 0.7
        for left in rng.choice([80, 120, 160, 220, 240], 2):
            paste(picture, inked(np.ones((184, 5)), paint), left, 72, 0.5)
        picture[72:110] *= np.linspace(0.35, 1, 38)[:, None, None]
        paste(picture, inked(np.ones((56, 296)), resized(self.board(rng), 296, 56)), 12, 6, 0.6)
        if rng.random() < 0.4:
            awning = (
                np.where(np.arange(308)[:, None] // 14 % 2, vivid(rng), 0.9) * np.linspace(1, 0.7, 30)[:, None, None]
            )
            paste(picture, inked(np.ones((30, 308)), awning), 6, 64, 0.8)
        return weathered(rng, picture)

    def _line(self, rng: Generator, words: int) -> NDArray:
        kind = rng.random()
        if kind < 0.15:
            letters = list(_OTHER_SCRIPTS[rng.integers(len(_OTHER_SCRIPTS))])
            return _coverage("".join(rng.choice(letters, 5 * words)), self._fonts[0])
        text = str(rng.integers(10, 3000)) if kind < 0.25 else " ".join(_word(rng) for _ in range(words))
        return _coverage(text.upper() if kind < 0.7 else text.title(), self._fonts[rng.integers(len(self._fonts))])


def framed(rng: Generator, photos: list[NDArray]) -> NDArray:
    """Part of one of the `photos` in a frame."""
    width, height = rng.choice([(176, 128), (128, 160), (144, 144)])
    picture = np.ones((height, width, 3)) * rng.choice(
        [(0.1, 0.1, 0.1), (0.45, 0.28, 0.15), (0.7, 0.58, 0.3), (0.9,) * 3]
    )
    picture[:2] *= 1.3
    picture[7:-7, 7:-7], margin = 0.9, int(rng.choice([7, 20]))
    picture[margin:-margin, margin:-margin] = _part(rng, photos, width - 2 * margin, height - 2 * margin)
    picture[7:10, 7:-7] *= 0.6
    return picture


def _part(rng: Generator, photos: list[NDArray], width: int, height: int) -> NDArray:
    photo = photos[rng.integers(len(photos))]
    scale = max(width / photo.shape[1], height / photo.shape[0]) * rng.uniform(1.05, 2)
    photo = resized(photo, photo.shape[1] * scale, photo.shape[0] * scale)
    return photo[rng.integers(len(photo) - height) :, rng.integers(photo.shape[1] - width) :][:height, :width]


def _word(rng: Generator) -> str:
    starts, ends = "b br c d g gl h l m n p qu r s st t v w z".split(), "a e i o o oo u an el or os en".split()  # noqa: SIM905
    return "".join(rng.choice(starts) + rng.choice(ends) for _ in range(rng.integers(2, 4)))


def _coverage(text: str, font: ImageFont.FreeTypeFont) -> NDArray:
    left, top, right, bottom = map(int, font.getbbox(text))
    sheet = Image.new("L", (right - left + 4, bottom - top + 4))
    ImageDraw.Draw(sheet).text((2 - left, 2 - top), text, 255, font)
    return np.asarray(sheet) / 255


def _fit(picture: NDArray, coverage: NDArray, share: float, ink: NDArray | float) -> None:
    """Print in the middle of the picture, on at most this share of its width and height."""
    scale = share * min(picture.shape[0] / coverage.shape[0], picture.shape[1] / coverage.shape[1])
    coverage = resized(coverage, coverage.shape[1] * scale, coverage.shape[0] * scale)
    top, left = np.subtract(picture.shape[:2], coverage.shape) // 2
    paste(picture, inked(coverage, ink), left, top)


def _ink_for(rng: Generator, paper: NDArray) -> NDArray:
    ink = vivid(rng)
    return ink if abs(ink.mean() - paper.mean()) > 0.35 else np.full(3, 0.08 if paper.mean() > 0.55 else 0.96)
