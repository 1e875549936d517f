"""Putting every view's outputs on one scale."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from facewright.models.cascade.cascade import Cascade
from facewright.train.detection.hard_negative_mining import mine
from facewright.train.detection.negatives import Negatives

_DECADES = 2.5  # one unit of score divides false alarms by 10 to this power
_RANKS = (10, 300)  # the false alarms that the tail is fitted to
_MIN_SLOPE = 0.05


def calibrated(cascade: Cascade, negatives: Negatives, images: int, jobs: int | None) -> Cascade:
    """The `cascade` with each view's score 0 at one false alarm per scanned megapixel of unseen non-faces.

    It searches this many `images` of the `negatives`, in `jobs` threads. The unit comes from an exponential tail fitted
    to the worst false alarms, which reaches rates too low to count.
    """
    mined = mine(cascade, negatives, "calibration", images, _RANKS[1], jobs)
    views = []
    for view, alarms in zip(cascade.views, mined.alarms, strict=True):
        scores = np.sort(alarms.scores)[::-1][_RANKS[0] - 1 :] * view.unit + view.zero
        if len(scores) < _RANKS[0]:  # hardly any: the combiner's own boundary will do
            views.append(view)
            continue
        decades = np.log10((np.arange(len(scores)) + _RANKS[0]) / mined.megapixels)
        slope, zero = np.polyfit(decades, scores, 1)
        views.append(replace(view, zero=float(zero), unit=float(max(-slope, _MIN_SLOPE) * _DECADES)))
    return replace(cascade, views=tuple(views))


def at_rates(cascade: Cascade, rates: Mapping[tuple[float, float], float]) -> Cascade:
    """A calibrated `cascade` with score 0 moved to other `rates` of false alarms, given by each view's yaws."""
    views = (replace(v, zero=v.zero - float(np.log10(rates[v.yaw_deg])) / _DECADES * v.unit) for v in cascade.views)
    return replace(cascade, views=tuple(views))


def with_leeway(cascade: Cascade, templates: float, proposal_filter: float, gate: float) -> Cascade:
    """The `cascade` with the thresholds of its `templates`, `proposal_filter` and `gate` lowered by so much.

    Only the first view's gate is lowered: the others need higher scores to count as faces, and each costs time.
    """
    own, (frontal, *turned) = cascade.scanner, cascade.views
    scanner = replace(own, threshold=own.threshold - templates, filter_threshold=own.filter_threshold - proposal_filter)
    return replace(cascade, scanner=scanner, views=(replace(frontal, gate=frontal.gate - gate), *turned))
