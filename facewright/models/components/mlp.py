"""A small network for each component, which tells apart what a single hyperplane cannot.

A component's SVM must accept open and shut mouths, or bare eyes and spectacles, with one template. Each hidden unit of
a network can take one of those appearances.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.components.linear import Linear
from facewright.models.stored import stored


@stored("mlp", "hidden", "output")
@dataclass(frozen=True, eq=False)
class Mlp:
    """A multilayer perceptron: a `hidden` layer, a ReLU, and an `output` layer."""

    hidden: Linear  # (H, D)
    output: Linear  # (K, H)

    def __call__(self, rows: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The component's (N, K) share of the log odds of each class, for its (N, D) `rows`."""
        return self.output(np.maximum(self.hidden(rows), 0))
