"""Running the critic that some stored detectors hold, such as the one in every gallery that release 0.1.0 enrolled.

A critic is a small convolutional network that scores the cascade's candidates again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from facewright.models.cascade.candidates import Candidates
from facewright.models.cascade.cascade import CascadeStage, FaceSearch
from facewright.models.cascade.frames import CODE_SIZE, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.linear import Linear
from facewright.models.stored import stored

_CODE_UNITS = np.array([0.05] * (CODE_SIZE - 4) + [0.07, 0.2, 0.2, 0.15], np.float32)  # of the network's outputs
_LOGS = np.log(np.arange(256, dtype=np.float32) + 6)
_NEIGHBOURHOOD = 7, 7
_BATCH = 16  # windows whose maps stay in the cache


@stored("convolution", "filters", "side", "stride")
@dataclass(frozen=True, eq=False)
class Convolution:
    """A convolution without padding by square `filters` of this `side`, moved by `stride`, and then a ReLU."""

    filters: Linear  # (channels out, side × side × channels in)
    side: int
    stride: int

    def __call__(self, maps: NDArray[np.float32]) -> NDArray[np.float32]:
        patches = sliding_window_view(maps, (self.side, self.side), (1, 2))[:, :: self.stride, :: self.stride]
        rows = np.moveaxis(patches, 3, 5).reshape(-1, self.filters.weights.shape[1])
        return np.maximum(rows @ self.filters.weights.T + self.filters.bias, 0).reshape(*patches.shape[:3], -1)


@stored("convnet", "layers", "head")
@dataclass(frozen=True, eq=False)
class CriticNetwork:
    """Convolutional `layers`, and a linear `head` on the last one's maps."""

    layers: tuple[Convolution, ...]
    head: Linear

    def __call__(self, windows: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The (N, K) outputs for (N, S, S) `windows`."""
        outputs = np.empty((len(windows), len(self.head.bias)), np.float32)
        for start in range(0, len(windows), _BATCH):
            maps = _normalized(windows[start : start + _BATCH])
            for layer in self.layers:
                maps = layer(maps)
            outputs[start : start + _BATCH] = self.head(maps)
        return outputs


def _normalized(windows: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(N, S, S, 2): the log grey values less their mean, over the whole window and over their neighbours."""
    tones = _LOGS[windows]
    tones = (tones - tones.mean(axis=(1, 2), keepdims=True)) / (tones.std(axis=(1, 2), keepdims=True) + 0.05)
    *sums, inside = (
        cv2.blur(each, _NEIGHBOURHOOD, borderType=cv2.BORDER_CONSTANT) for each in (*tones, np.ones_like(tones[0]))
    )
    relief = tones - np.array(sums) / inside
    return np.stack([tones, 2.5 * relief / (np.abs(relief) + 0.4)], axis=3)


@stored("critic", "window", "network", "weight", "zero", "odds_per_score", "frontal_deg")
@dataclass(frozen=True, eq=False)
class Critic:
    """Scores and realigns a candidate from its `window`."""

    window: Window
    network: CriticNetwork  # gives the log odds of a face, and then its code
    weight: float  # its share of a face's score
    zero: float  # the log odds at a score of 0
    odds_per_score: float  # how much the log odds rise for each unit of score
    frontal_deg: float  # within this yaw, the network knows a face either way round

    def predict(self, image: Pyramid, shapes: Shapes, *, flip: bool = False) -> tuple[NDArray[np.float32], Shapes]:
        """The (N,) scores of the `shapes` in an `image`, and better aligned shapes.

        With `flip`, frontal faces are mirrored first.
        """
        yaws_deg = shapes.poses[:, 0]
        frames = shapes.frames((yaws_deg < 0) ^ (flip & (np.abs(yaws_deg) < self.frontal_deg)))
        outputs = self.network(self.window.cut(image, frames))
        return (outputs[:, 0] - self.zero) / self.odds_per_score, Shapes.decode(frames, outputs[:, 1:] * _CODE_UNITS)


@dataclass(frozen=True, eq=False)
class CriticCandidates(Candidates):
    """Candidates with the critic's `own` shapes and scores for them, and its `weight` in the final score."""

    own: Candidates
    weight: float

    def blended(self, scores: NDArray[np.floating]) -> Candidates:
        """The critic's shapes, with its scores blended into the hierarchy's new `scores`."""
        return Candidates(self.own.shapes, scores + self.weight * (self.own.scores - scores))


@stored("critic_stage", "critic", "margin")
@dataclass(frozen=True, eq=False)
class CriticStage(CascadeStage):
    """Shows candidates to the `critic`, and drops those whose blended score is more than `margin` below the threshold.

    The rest are shown again, realigned and mirrored, and the critic's two scores are averaged.
    """

    critic: Critic
    margin: float

    gives = CriticCandidates

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[CriticCandidates]:
        for batch in batches:
            first, aligned = self.critic.predict(search.image, batch.shapes)
            blended = batch.scores + self.critic.weight * (first - batch.scores)
            passed = blended + search.cascade.size_prior(batch.shapes) >= search.threshold - self.margin
            if passed.any():
                second, aligned = self.critic.predict(search.image, aligned[passed], flip=True)
                own = Candidates(aligned, (first[passed] + second) / 2)
                yield CriticCandidates(batch.shapes[passed], batch.scores[passed], own, self.critic.weight)
