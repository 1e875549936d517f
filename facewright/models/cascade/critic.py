"""A convolutional network that scores the cascade's candidates again."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.convnet.network import Network
from facewright.models.cascade.frames import CODE_SIZE, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.stored import stored

CODE_UNITS = np.array([0.05] * (CODE_SIZE - 4) + [0.07, 0.2, 0.2, 0.15], np.float32)  # of the network's outputs


@stored("critic", "window", "network", "weight", "zero", "odds_per_score", "frontal_deg")
@dataclass(frozen=True, eq=False)
class Critic:
    """Scores and realigns a candidate from its `window`.

    It reads pixels where the hierarchy reads feature cells, so the two are seldom fooled by the same thing.
    """

    window: Window
    network: Network  # gives the log odds of a face, and then its code
    weight: float = 0.5  # its share of a face's score
    zero: float = 0.0  # the log odds at a score of 0
    odds_per_score: float = 6  # how much the log odds rise for each unit of score
    frontal_deg: float = 15  # within this yaw, the network knows a face either way round

    def predict(self, image: Pyramid, shapes: Shapes, *, flip: bool = False) -> tuple[NDArray[np.float32], Shapes]:
        """The (N,) scores of the `shapes` in an `image`, and better aligned shapes.

        With `flip`, frontal faces are mirrored first.
        """
        yaws_deg = shapes.poses[:, 0]
        frames = shapes.frames((yaws_deg < 0) ^ (flip & (np.abs(yaws_deg) < self.frontal_deg)))
        outputs = self.network(self.window.cut(image, frames))
        return (outputs[:, 0] - self.zero) / self.odds_per_score, Shapes.decode(frames, outputs[:, 1:] * CODE_UNITS)
