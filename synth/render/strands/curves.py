"""Strands, as the renderers take them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Strands:
    """N hairs of K points each, in the axes of their mesh. All arrays are C-contiguous.

    They are drawn in order, so the outermost come last. A strand may stand for a whole wisp of real hairs.

    Attributes:
        points: The (3, N, K) places, in metres, from root to tip.
        normals: The (3, N, K) unit vectors out of the body of hair that each point belongs to.
        colors: The (3, N, K) linear albedos.
        widths: The (N, K) widths in metres.
        opacity: The (N, K) shares of what lies behind that a strand hides.
        openness: The (N, K) shares of the light that the hair further out lets through.
        part: The value of `Part` that labels them, or 0 if they are too slight to change a label.
        shine: The strength of the highlights; 1 is smooth, healthy hair.
        occludes: Whether a landmark behind them counts as hidden. Brows do not hide their own landmarks.
    """

    points: NDArray[np.float32]
    normals: NDArray[np.float32]
    colors: NDArray[np.float32]
    widths: NDArray[np.float32]
    opacity: NDArray[np.float32]
    openness: NDArray[np.float32]
    part: int
    shine: float = 1.0
    occludes: bool = False

    def __post_init__(self) -> None:
        """Check the arrays' shapes, because the renderer's kernels check no index."""
        shapes = {self.widths.shape, self.opacity.shape, self.openness.shape}
        shapes |= {array.shape[1:] for array in (self.points, self.normals, self.colors)}
        if len(shapes) > 1 or self.widths.shape[1] < 2:
            raise ValueError("strands need two points or more, and one value of each kind for each point")
