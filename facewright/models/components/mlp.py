"""Rectified units on each component, which tell apart what a single hyperplane cannot.

A component's SVM must accept open and shut mouths, bare eyes and spectacles with one template. Its units can each
take one look. All components' units are fitted together, with components knocked out at random.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.components.linear import Linear
from facewright.models.stored import stored


@stored("mlp", "hidden", "output")
@dataclass(frozen=True, eq=False)
class Mlp:
    hidden: Linear  # (H, D)
    output: Linear  # (K, H)

    def __call__(self, rows: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The component's (N, K) share of the log odds of each class."""
        return self.output(np.maximum(self.hidden(rows), 0))
