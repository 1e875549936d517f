"""What cameras, printers and the world do to an image, and the renderer does not."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.train.detection import hiding
from facewright.train.detection.faces import TILE
from facewright.train.detection.procedural import Grey, to_bytes

_LEVELS = np.linspace(0, 1, 256)


@dataclass(frozen=True)
class Augmenter:
    """Changes a face's tile. `conf/detector/default.yaml` explains each setting."""

    texture: float
    shade: float
    harsh: float
    patch: float
    mask: float
    cut: float
    shrink: float
    sketch: float
    wear: float
    smallest_px: float
    stretch: float

    def __call__(self, rng: Generator, tile: Grey, textures: NDArray[np.uint8]) -> tuple[Grey, NDArray[np.float64]]:
        """The changed tile, and its scale in x and y. `textures` are tile-sized non-faces."""
        side, box = TILE.side_px, TILE.box_px
        image: NDArray = tile.astype(np.float32)
        if rng.random() < self.harsh:
            white = image[side // 3 : -side // 3, side // 3 : -side // 3].max() * np.float32(rng.uniform(0.8, 1.2)) + 1
            image = 255 * np.minimum(image / white, 1) ** np.float32(rng.uniform(1.4, 2.8))
        if rng.random() < self.texture:
            image *= 1 + np.float32(rng.uniform(0, 0.4) / 128) * (
                textures[rng.integers(len(textures))] - np.float32(128)
            )
        if rng.random() < self.patch:
            hiding.patch(rng, image, box, textures)
        if rng.random() < self.mask:
            hiding.mask(rng, image, box, textures)
        if rng.random() < self.shade:
            field = np.exp(rng.normal(0, 0.25, (int(rng.integers(3, 8)),) * 2)).astype(np.float32)
            image *= cv2.resize(field, (side, side), interpolation=cv2.INTER_CUBIC)
        if rng.random() < self.sketch:
            soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(1.5, 4))
            image = 255 + np.minimum(image / (soft + 8) - rng.uniform(0.85, 0.95), 0) * rng.uniform(800, 2000)
        scale = (self.smallest_px / box) ** rng.random() if rng.random() < self.shrink else 1.0
        width, height = np.rint(side * scale * np.exp(rng.normal(0, self.stretch / 2) * np.array([1, -1]))).astype(int)
        out = to_bytes(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA))
        if rng.random() < self.wear:
            out = wear(rng, out, box * scale)
        if rng.random() < self.cut:
            out = hiding.cut(rng, out, box / side)
        return out, np.array([width, height]) / side


def wear(rng: Generator, image: Grey, face_px: float) -> Grey:
    """A random tone curve, then perhaps blur or sharpening, noise, a printer's screen, few grey levels and JPEG.

    The blur leaves a face of `face_px` recognisable.
    """
    curve = _LEVELS ** np.exp(rng.normal(0, 0.35))
    pivot = curve[int(cv2.mean(image)[0])]
    curve = (curve - pivot) * np.exp(rng.normal(0, 0.4)) + np.clip(pivot + rng.normal(0, 0.12), 0.12, 0.85)
    out = cv2.LUT(image, (np.clip(curve, 0, 1) * 255).astype(np.float32))
    focus = rng.random()
    if focus < 0.4:
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.3, 0.045 * face_px + 0.1))
    elif focus < 0.6:
        out = out + rng.uniform(0.3, 1.5) * (out - cv2.GaussianBlur(out, (0, 0), rng.uniform(0.7, 2)))
    if rng.random() < 0.6:
        grain = cv2.GaussianBlur(np.asarray(rng.standard_normal(out.shape, np.float32)), (3, 3), rng.uniform(0.1, 0.7))
        out = out + np.float32(2 ** rng.uniform(0, 3.7)) * grain
    if rng.random() < 0.15:
        pitch = rng.uniform(1.5, np.pi)
        rows, columns = (np.cos(pitch * np.arange(count, dtype=np.float32)) for count in out.shape)
        out = out + np.outer(rows * rng.uniform(3, 20), columns)
    if rng.random() < 0.08:
        step = rng.uniform(8, 40)
        out = np.rint(out / step) * step
    result = to_bytes(out)
    if rng.random() < 0.3:
        packed = cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))])[1]
        result = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return result
