"""The cascade's first stage: coarse whole-face templates, slid over every level of the pyramid."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, floats, load, store
from facewright.models.cascade.frames import CODE_SIZE, Columns, Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, samplings
from facewright.models.components.features import Gradients
from facewright.models.components.linear import Linear
from facewright.models.components.mlp import Mlp
from facewright.models.stored import stored

CELLS = 9  # a template's side
BOX_PX = 28  # the face's box within it
_TILE = 160  # window positions along the side of one tile: memory does not grow with the image
_UPRIGHT = np.eye(2)[None]
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@stored("scan_template", "classifier", "proposal_filter", "aligner", "two_sided")
@dataclass(frozen=True, eq=False)
class ScanTemplate:
    """The scanner's classifiers for faces with one range of yaw and one roll."""

    classifier: Linear  # (1, D)
    proposal_filter: Mlp  # a more exact score for the windows that the classifier passes
    aligner: Linear  # (CODE_SIZE, D) the face's shape within the window
    two_sided: bool  # whether its mirror image is scanned for as well


@dataclass(frozen=True, eq=False)
class Peaks(Columns):
    """Windows that score higher than their neighbours."""

    cells: NDArray[np.uint8]  # (N, CELLS, CELLS, C), mirrored where the template was
    templates: NDArray[np.int64]  # (N,)
    mirrored: NDArray[np.bool_]  # (N,)
    scores: NDArray[np.float32]  # (N,)
    centres: NDArray[np.float64]  # (N, 2)
    sizes: NDArray[np.float64]  # (N,)


@stored(
    "scanner",
    "features",
    "templates",
    "mix",
    "unmix",
    "threshold",
    "filter_threshold",
    "levels_per_octave",
    "largest_face",
    "inset",
)
@dataclass(frozen=True, eq=False)
class Scanner:
    """Slides `templates` over an image's `features`.

    For speed it reads only a few mixtures of the channels: `mix` makes them, and `unmix` nearly restores the channels.
    """

    features: Gradients
    templates: tuple[ScanTemplate, ...]
    mix: Linear  # (M, C)
    unmix: Linear  # (C, M)
    threshold: float = -np.inf  # of the classifiers
    filter_threshold: float = -np.inf  # of the proposal filters
    levels_per_octave: int = 4  # how many sizes are scanned for each doubling
    largest_face: float = 1.4  # as a multiple of the image's shorter side
    inset: float = 0.15  # how near a face's centre may be to the image's edge, as a share of its size

    def __post_init__(self) -> None:
        if self.mix.weights.shape != self.unmix.weights.shape[::-1]:  # the kernel would run past the end
            raise ValueError(f"mixtures of shapes {self.mix.weights.shape} and {self.unmix.weights.shape}")
        if not 1 <= self.levels_per_octave <= 64:  # the scan might never end
            raise ValueError(f"{self.levels_per_octave} levels to an octave")

    def align(self, peaks: Peaks) -> Shapes:
        """The shapes that the templates' aligners predict for the `peaks`."""
        codes = np.empty((len(peaks), CODE_SIZE), np.float32)
        for index in np.unique(peaks.templates):
            own = peaks.templates == index
            codes[own] = self.templates[index].aligner(peaks.cells[own])
        return Shapes.decode(Frames(peaks.centres, peaks.sizes, np.zeros(len(peaks)), peaks.mirrored), codes)

    def filter_scores(self, peaks: Peaks) -> NDArray[np.float32]:
        """The (N,) outputs of the proposal filters, each for its own template's `peaks`."""
        outputs = np.empty(len(peaks), np.float32)
        for index in np.unique(peaks.templates):
            own = peaks.templates == index
            outputs[own] = self.templates[index].proposal_filter(peaks.cells[own])[:, 0]
        return outputs

    def peaks(self, image: Pyramid, min_face: float) -> Iterator[Peaks]:
        """Batches of the peaks above the threshold in an `image`, for faces of `min_face` pixels or more."""
        batch: list[Peaks] = []
        extent = np.array(image.image.shape[::-1])
        size = min_face * 2 ** (0.5 / self.levels_per_octave)
        while size < self.largest_face * extent.min():
            stride = size / BOX_PX * self.features.step_px
            inset = min(self.inset * size, 0.4 * extent.min())
            counts = ((extent - 2 * inset) // stride).astype(int) + 1
            first = (extent - (counts - 1) * stride) / 2
            for corner in product(range(0, counts[0], _TILE), range(0, counts[1], _TILE)):
                tile = np.minimum(counts - corner, _TILE)
                batch.append(self._scan_tile(image, size, first + np.multiply(corner, stride), tile))
                if sum(len(peaks.scores) for peaks in batch) > 2000:
                    yield Peaks.join(batch)
                    batch = []
            size *= 2 ** (1 / self.levels_per_octave)
        if batch:
            yield Peaks.join(batch)

    def _scan_tile(self, image: Pyramid, size: float, first: NDArray, counts: NDArray) -> Peaks:
        """`first` is the first window's centre. A spare cell on each side gives the outer cells their context."""
        scale, step = size / BOX_PX, self.features.step_px
        pixels = np.empty((counts[::-1] + CELLS + 1) * step, np.uint8)
        halvings, matrices = samplings(_UPRIGHT * scale, first[None], (CELLS + 2) * step)
        image.warp(int(halvings[0]), matrices[0], pixels)
        maps = self.features.maps(pixels[None])[0, 1:-1, 1:-1].copy()
        weights, bias, templates, mirrored = self._stacked_templates
        mixed = maps.astype(np.float32).reshape(-1, maps.shape[2]) @ self.mix.weights.T
        best, winners = _slide(mixed.reshape(*maps.shape[:2], -1), weights, bias)
        y, x = np.divmod(np.flatnonzero((best > self.threshold) & (best == cv2.dilate(best, _NEIGHBOURS))), counts[0])
        winners = winners[y, x]
        cells = _windows(maps, x, y, mirrored[winners], self.features.mirrored_channels)
        centres = first + np.column_stack([x, y]) * step * scale
        return Peaks(cells, templates[winners], mirrored[winners], best[y, x], centres, np.full(len(x), size))

    @cached_property
    def _stacked_templates(
        self,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.int64], NDArray[np.bool_]]:
        """Templates and mirror images: weights as `_slide` takes them, biases, indices, and which are mirrored."""
        sides = [(i, flip) for i, template in enumerate(self.templates) for flip in range(1 + template.two_sided)]
        weights = [self.templates[i].classifier.weights.reshape(CELLS, CELLS, self.features.channels) for i, _ in sides]
        rows = [self.features.mirror(w) if flip else w for w, (_, flip) in zip(weights, sides, strict=True)]
        bias = np.concatenate([self.templates[i].classifier.bias for i, _ in sides])
        indices, mirrored = np.array(sides).T
        bias = bias + np.sum(rows, axis=(1, 2)) @ self.unmix.bias
        flat = np.pad((np.array(rows) @ self.unmix.weights).reshape(len(sides), -1), ((0, -len(sides) % WIDTH), (0, 0)))
        return flat.reshape(-1, WIDTH, flat.shape[1]).mT.flatten(), bias, indices, mirrored > 0


@kernel
def _windows(maps: NDArray[np.uint8], x: NDArray, y: NDArray, mirrored: NDArray, order: NDArray) -> NDArray[np.uint8]:
    cells = np.empty((len(x), CELLS, CELLS, len(order)), np.uint8)
    for n in range(len(x)):
        for row in range(CELLS):
            for column in range(CELLS):
                source = maps[y[n] + row, x[n] + (CELLS - 1 - column if mirrored[n] else column)]
                for c in range(len(order)):
                    cells[n, row, column, c] = source[np.uint64(order[c] if mirrored[n] else c)]
    return cells


@kernel
def _slide(maps: NDArray[np.float32], weights: NDArray[np.float32], bias: NDArray) -> tuple[NDArray, NDArray]:
    """The highest output at each window of (h, w, M) maps, and which template gave it.

    `weights` are flat (blocks, CELLS, CELLS, M, WIDTH): a vector holds one weight of each template in a block.
    Six windows share each vector that is loaded.
    """
    height, width, depth = len(maps) - CELLS + 1, maps.shape[1] - CELLS + 1, maps.shape[2]
    best, winners = np.full((height, width), -1e30, np.float32), np.zeros((height, width), np.int64)
    flat, sums, starts = maps.reshape(-1), np.empty(6 * WIDTH, np.float32), np.empty(6, np.uint64)
    for first in range(0, best.size, 6):
        for n in range(6):
            y, x = divmod(min(first + n, best.size - 1), width)
            starts[n] = (y * maps.shape[1] + x) * depth
        at = 0
        for block in range(0, len(bias), WIDTH):
            a = b = c = d = e = f = floats(0)
            for row in range(CELLS):
                line = np.uint64(row * maps.shape[1] * depth)
                for i in range(line, line + np.uint64(CELLS * depth)):
                    own = load(weights, at)
                    a, b = a + own * flat[starts[0] + i], b + own * flat[starts[1] + i]
                    c, d = c + own * flat[starts[2] + i], d + own * flat[starts[3] + i]
                    e, f = e + own * flat[starts[4] + i], f + own * flat[starts[5] + i]
                    at += WIDTH
            for n, lanes in enumerate((a, b, c, d, e, f)):
                store(sums, n * WIDTH, lanes)
            for n in range(min(6, best.size - first)):
                top, winner = best.flat[first + n], winners.flat[first + n]
                for k in range(block, min(block + WIDTH, len(bias))):
                    output = sums[n * WIDTH + k - block] + bias[k]
                    top, winner = (output, k) if output > top else (top, winner)
                best.flat[first + n], winners.flat[first + n] = top, winner
    return best, winners
