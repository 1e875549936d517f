"""Strands, as the renderers take them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Strands:
    """Hairs as lines through (N, K, 3) `points`, in the axes of their mesh."""

    points: NDArray[np.float32]
