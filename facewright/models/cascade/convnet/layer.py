"""A rectified convolution without padding."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.convnet.product import BLOCK, Offsets, add_product
from facewright.models.components.linear import Linear
from facewright.models.stored import stored

Maps = NDArray[np.float32]  # (N, S, S, C)


@stored("convolution", "filters", "side", "stride")
@dataclass(frozen=True, eq=False)
class Layer:
    """A convolution by square `filters` of this `side`, moved by `stride`, and then a ReLU."""

    filters: Linear  # (channels out, side × side × channels in)
    side: int
    stride: int

    def __post_init__(self) -> None:
        if len(self.filters.bias) % BLOCK or min(self.side, self.stride) < 1:  # the kernel would run past the end
            raise ValueError(f"{len(self.filters.bias)} filters of side {self.side} and stride {self.stride}")

    def __call__(self, maps: Maps) -> Maps:
        across, (patches, within) = (maps.shape[1] - self.side) // self.stride + 1, self.patch_offsets(maps)
        out = np.empty((len(maps), across, across, len(self.filters.bias)), np.float32)
        out[:] = self.filters.bias
        add_product(
            maps.ravel(), patches, within, self._columns, out.ravel(), *matrix_offsets(len(patches), out.shape[3])
        )
        return np.maximum(out, 0, out=out)

    @cached_property
    def _columns(self) -> NDArray[np.float32]:
        return np.ascontiguousarray(self.filters.weights.T)

    def patch_offsets(self, maps: Maps) -> tuple[Offsets, Offsets]:
        """Where each patch starts in the flattened `maps`, and where its values lie from there."""
        if maps.shape[1] < self.side or self.side**2 * maps.shape[3] != self.filters.weights.shape[1]:
            raise ValueError(f"filters of shape {self.filters.weights.shape} do not fit maps of shape {maps.shape}")
        return _patches(maps.shape, self.side, self.stride)


@lru_cache(512)
def _patches(shape: tuple[int, ...], side: int, stride: int) -> tuple[Offsets, Offsets]:
    """Where each patch starts in flat maps, and where its values lie from there."""
    count, size, _, channels = shape
    starts = np.arange(0, size - side + 1, stride)
    patches = ((np.arange(count)[:, None, None] * size + starts[:, None]) * size + starts) * channels
    within = np.arange(side)[:, None] * size * channels + np.arange(side * channels)
    return patches.ravel().astype(np.uint32), within.ravel().astype(np.uint32)


@lru_cache(512)
def matrix_offsets(rows: int, columns: int) -> tuple[Offsets, Offsets]:
    """The offsets of the `rows` and the `columns` of a flattened matrix, as `add_product` takes them."""
    return np.arange(0, rows * columns, columns, dtype=np.uint32), np.arange(columns, dtype=np.uint32)
