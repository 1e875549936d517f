"""Upright crops of faces and non-faces, as the hierarchy takes them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Windows:
    """It slices like an array, so that scikit-learn's model selection can split it."""

    images: NDArray[np.uint8]  # (N, S, S)
    points: NDArray[np.float32]  # (N, P, 2) pixels; for a non-face, where a face would have them

    @property
    def shape(self) -> tuple[int, ...]:
        return self.images.shape

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.images[index], self.points[index])

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(np.concatenate([part.images for part in parts]), np.concatenate([part.points for part in parts]))
