"""Putting every view's outputs on one scale, on which 0 is a good threshold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facewright.core.threads import in_threads
from facewright.models.cascade.candidates import Candidates
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.pyramid import Pyramid
from facewright.train.detection.hard_negative_mining import mine
from facewright.train.detection.negatives import Negative, Negatives
from facewright.train.detection.tiles import TILE, Tiles

_DECADES = 2.5  # one unit of score divides false alarms by 10 to this power
_FEWEST_IMAGES = 32  # about 7 megapixels, so that a rate of one per megapixel is seen, and not only extrapolated to
_FIRST_RANK = 5  # the worse false alarms than this one vary too much to fit a line to
_TAIL_RATE = 10  # per megapixel; commoner scores fall off faster than the tail, and would put its line too high
_MOST_ALARMS = 300
_MIN_SLOPE = 0.05
_MOST_LOWERING = 1.0


@dataclass(frozen=True, eq=False)
class FaceScores:
    """The `scores` of the unseen faces that a cascade finds at all, as the result of a stage."""

    scores: NDArray[np.float64]


def calibrated(cascade: Cascade, negatives: Negatives, images: int, jobs: int | None) -> Cascade:
    """The `cascade` with each view's score 0 at one false alarm per scanned megapixel of unseen non-faces.

    It searches at least this many `images` of the `negatives`, in `jobs` threads. The unit comes from an exponential
    tail fitted to the worst false alarms, which reaches rates too low to count.
    """
    mined = mine(cascade, negatives, "calibration", max(images, _FEWEST_IMAGES), _MOST_ALARMS, jobs)
    views = []
    for view, alarms in zip(cascade.views, mined.alarms, strict=True):
        tail = np.sort(alarms.scores)[::-1][_FIRST_RANK - 1 : int(_TAIL_RATE * mined.megapixels)]
        if len(tail) < 2 * _FIRST_RANK:  # hardly any: the combiner's own boundary will do
            views.append(view)
            continue
        decades = np.log10((np.arange(len(tail)) + _FIRST_RANK) / mined.megapixels)
        slope, zero = np.polyfit(decades, tail * view.unit + view.zero, 1)
        views.append(replace(view, zero=float(zero), unit=float(max(-slope, _MIN_SLOPE) * _DECADES)))
    return replace(cascade, views=tuple(views))


def at_rates(cascade: Cascade, rates: Mapping[tuple[float, float], float]) -> Cascade:
    """A calibrated `cascade` with score 0 moved to other `rates` of false alarms, given by each view's yaws."""
    views = (replace(v, zero=v.zero - float(np.log10(rates[v.yaw_deg])) / _DECADES * v.unit) for v in cascade.views)
    return replace(cascade, views=tuple(views))


def face_scores(cascade: Cascade, tiles: Tiles, jobs: int | None) -> FaceScores:
    """Search, in `jobs` threads, those of the `tiles` whose face is turned no further than the `cascade`'s views."""
    face = np.array([[TILE.side_px / 2, TILE.side_px / 2, TILE.box_px]])

    def score(image: NDArray[np.uint8]) -> float:
        tile = Negative(Pyramid(image), 0.75 * TILE.box_px, face)
        found = Candidates.join(cascade.run(tile.image, tile.min_face, -np.inf))
        return found.scores[~tile.is_background(found.shapes.centres, found.shapes.sizes)].max(initial=-np.inf)

    within = np.abs(tiles.shapes.poses[:, 0]) <= np.abs([view.yaw_deg for view in cascade.views]).max()
    scores = np.array(list(in_threads(score, tiles.images[within], jobs)), float)
    return FaceScores(scores[np.isfinite(scores)])


def with_recall(cascade: Cascade, faces: FaceScores, recall: float) -> tuple[Cascade, float]:
    """The `cascade` with score 0 lowered, if need be, until this share, `recall`, of the `faces` reach it.

    A detector that tells faces from non-faces poorly would find next to nothing at a low rate of false alarms. Also
    returns by what factor that rate has risen.
    """
    needed = -float(np.quantile(faces.scores, 1 - recall, method="lower")) if recall and len(faces.scores) else 0
    lowering = min(max(needed, 0), _MOST_LOWERING)
    views = tuple(replace(view, zero=view.zero - lowering * view.unit) for view in cascade.views)
    return replace(cascade, views=views), 10 ** (lowering * _DECADES)
