"""How a person moves through a sequence: the head, the eyes, the lids and the mouth.

A `Timeline` lists events from a time before the first frame. Each kind of event has a random stream of its own, and
the state at any time follows from the lists alone. So a frame needs no other frame, and a longer sequence starts alike.
"""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import ease
from facewright.core.limits import Share, Within
from facewright.core.streams import any_of, stream
from facewright.synth.scene.expression import VISEMES, Shapes

LEAD_IN_S = 12.0  # events begin so long before the first frame that it finds the person in the middle of things

_SACCADE_S, _SACCADE_S_PER_DEG = 0.021, 0.0022  # the main sequence (Carpenter 1988)
_TURN_S, _TURN_S_PER_DEG = 0.35, 0.008  # the head takes far longer over the same shift
_SETTLED_S = 2.0  # by when any shift is over
_SWAY_HZ = 0.07, 0.8
_SWAY_SIZES = np.array([2.2, 1.8, 1.5, 0.004, 0.0015, 0.004])  # deviations: yaw, pitch, roll in degrees, and metres
_CLOSING_S, _SHUT_S, _OPENING_S = 0.08, 0.035, 0.17  # of a blink; a lid falls twice as fast as it rises
_DROOP = 0.5  # the share of the lids' gap that full drowsiness closes
_SYLLABLE_S = 0.16, 0.3
_VOWELS, _CONSONANTS = ("ah", "ah", "eh", "eh", "ee", "oh", "oo"), ("m", "f", "sh", "ee", "m")
_YAWN: Shapes = {"jawOpen": 0.8, "mouthFunnel": 0.2, "mouthUpperUp*": 0.3, "eyeSquint*": 0.5, "browInnerUp": 0.4}


@dataclass(frozen=True)
class Motion:
    """The `sequence` keys that are drawn for each person. `conf/render.yaml` gives the meaning of each field."""

    head: Annotated[float, Within(0, 3)] = 1.0
    gaze_deg: Annotated[float, Within(0, 30)] = 10.0
    blinks_per_minute: Annotated[float, Within(0, 100)] = 17.0
    speech: Share = 0.0


class Fixation(NamedTuple):
    """From `start_s` on, the `gaze_deg` and the `head_deg` go to this yaw and pitch, to look at a named `target`."""

    start_s: float
    gaze_deg: tuple[float, float]
    head_deg: tuple[float, float]
    target: str = ""


class Action(NamedTuple):
    """The `shapes` of the face come on from `start_s` for `rise_s`, stay for `hold_s`, and go for `fall_s`."""

    start_s: float
    rise_s: float
    hold_s: float
    fall_s: float
    shapes: Shapes

    def share_at(self, time_s: float) -> float:
        """Return how far it is on at `time_s`."""
        since = time_s - self.start_s
        return ease(0, self.rise_s, since) - ease(0, self.fall_s, since - self.rise_s - self.hold_s)


class Movement(NamedTuple):
    """How a person differs at one time from how they rest. Directions are in the axes of the resting head.

    Attributes:
        turn_deg: The head's yaw, pitch and roll about the neck.
        sway_m: How far the whole body has moved.
        gaze_deg: The yaw and the pitch that are added to the line of sight, wherever the head points.
        blink: The share of the lids' gap that is closed.
        shapes: What speech and yawns add to the expression.
        target: The name of what is looked at, if it has one.
    """

    turn_deg: tuple[float, float, float]
    sway_m: NDArray[np.float64]
    gaze_deg: tuple[float, float]
    blink: float
    shapes: Shapes
    target: str


Fixations = Callable[[Motion, np.random.Generator], Iterator[Fixation]]
Event = TypeVar("Event", Fixation, Action)
_START = attrgetter("start_s")


def looking_around(motion: Motion, rng: np.random.Generator) -> Iterator[Fixation]:
    """Yield the fixations of a person with this `motion`, from `rng`: mostly near one place, and at times elsewhere."""
    time_s, share = -LEAD_IN_S, min(rng.uniform(0.4, 0.75) * motion.head, 1)
    while True:
        yaw, pitch = (motion.gaze_deg * rng.standard_normal(2).clip(-1.7, 1.7) * (1.6, 0.8)).tolist()
        for _ in range(int(rng.integers(1, 5))):
            right, up = (0.25 * motion.gaze_deg * rng.standard_normal(2) * (1, 0.6)).tolist()
            yield Fixation(time_s, (yaw + right, pitch + up), (share * yaw, share * pitch))
            time_s += 0.18 + rng.gamma(2, 0.15)


def movement_at(
    time_s: float, motion: Motion, fixations: Fixations, drowsiness: float, keys: tuple[int, ...]
) -> Movement:
    """Return how a person has moved.

    Args:
        time_s: The time since the sequence's first frame.
        motion: How lively the person is.
        fixations: Where they look, such as `looking_around`. It is hashable.
        drowsiness: From 0 to 1: how far their lids droop, their blinks slow, and they nod off and yawn.
        keys: The seed of the sequence and the person.
    """
    until_s = 4.0 ** math.ceil(math.log(max(time_s, 1), 4)) + 1
    return _timeline(until_s, motion, fixations, drowsiness, keys).at(time_s)


@dataclass(frozen=True, eq=False)
class Timeline:
    """One person's `fixations` and lists of `actions`, each in order, the `waves` of their sway, and `drowsiness`."""

    fixations: list[Fixation]
    actions: list[list[Action]]
    waves: NDArray[np.float64]  # (3, 6, N): the amplitudes, the frequencies and the phases for each of `_SWAY_SIZES`
    drowsiness: float

    def at(self, time_s: float) -> Movement:
        """Return the movement at `time_s`."""
        settled, begun = (max(bisect(self.fixations, at, key=_START), 1) for at in (time_s - _SETTLED_S, time_s))
        before = self.fixations[settled - 1]
        gaze, head = np.array(before.gaze_deg), np.array(before.head_deg)
        for fixation in self.fixations[settled:begun]:
            shift, turn = (
                np.subtract(fixation.gaze_deg, before.gaze_deg),
                np.subtract(fixation.head_deg, before.head_deg),
            )
            since_s, before = time_s - fixation.start_s, fixation
            gaze += shift * _minimum_jerk(since_s / (_SACCADE_S + _SACCADE_S_PER_DEG * math.hypot(*shift)))
            head += turn * _minimum_jerk(since_s / (_TURN_S + _TURN_S_PER_DEG * math.hypot(*turn)))
        shapes: dict[str, float] = defaultdict(float)
        for actions in self.actions:
            begun = bisect(actions, time_s, key=_START)
            for action in actions[max(begun - 3, 0) : begun]:
                for name, weight in action.shapes.items() if (share := action.share_at(time_s)) > 0 else ():
                    shapes[name] += share * weight
        amplitudes, frequencies, phases = self.waves
        sway = (amplitudes * np.sin(math.tau * frequencies * time_s + phases)).sum(axis=1)
        yaw, pitch, roll = (
            sway[:3] + np.append(head, 0) - (0, 5 * self.drowsiness + shapes.pop("nod_deg", 0), 0)
        ).tolist()
        blink = 1 - (1 - min(shapes.pop("blink", 0), 1)) * (1 - _DROOP * self.drowsiness)
        return Movement((yaw, pitch, roll), sway[3:], (float(gaze[0]), float(gaze[1])), blink, shapes, before.target)


@lru_cache(256)
def _timeline(
    until_s: float, motion: Motion, fixations: Fixations, drowsiness: float, keys: tuple[int, ...]
) -> Timeline:
    def listed(events: Iterable[Event]) -> list[Event]:
        return list(takewhile(lambda event: event.start_s < until_s, events))

    draws = stream("sway", *keys).random((2, len(_SWAY_SIZES), 5))
    frequencies = _SWAY_HZ[0] * (_SWAY_HZ[1] / _SWAY_HZ[0]) ** ((np.arange(5) + draws[0]) / 5)
    amplitudes = frequencies**-0.6  # slow sways are the widest
    amplitudes *= motion.head * _SWAY_SIZES[:, None] / np.sqrt((amplitudes**2).sum(axis=1, keepdims=True) / 2)
    actions = (
        _blinks(motion.blinks_per_minute, drowsiness, stream("blinks", *keys)),
        _speech(motion.speech, stream("speech", *keys)),
        _yawns(drowsiness, stream("yawns", *keys)),
    )
    return Timeline(
        listed(fixations(motion, stream("fixations", *keys))),
        [listed(each) for each in actions],
        np.array([amplitudes, frequencies, math.tau * draws[1]]),
        drowsiness,
    )


def _minimum_jerk(share: float) -> float:
    """The part of the way that a limb or an eye has gone after a `share` of its time (Flash and Hogan 1985)."""
    share = min(share, 1)
    return share**3 * (10 - 15 * share + 6 * share * share)


def _blinks(per_minute: float, drowsiness: float, rng: np.random.Generator) -> Iterator[Action]:
    """A drowsy person's are slower, and some last for seconds, while the head sinks."""
    time_s = -LEAD_IN_S
    if per_minute:
        time_s -= rng.random() * 180 / per_minute
    while per_minute:
        speed, sleep, length = rng.random(3).tolist()
        slow = (0.85 + 0.3 * speed) * (1 + 1.5 * drowsiness)
        blink = Action(time_s, _CLOSING_S * slow, _SHUT_S * slow**2 + 0.01, _OPENING_S * slow, {"blink": 1})
        if sleep < 0.3 * drowsiness**2:
            blink = blink._replace(hold_s=0.7 + 1.5 * length)
        yield blink
        if blink.hold_s > 0.7:
            yield Action(time_s, blink.hold_s + blink.rise_s, 0, 0.5, {"nod_deg": 7 * blink.hold_s})
        open_s = max(60 / per_minute - (_CLOSING_S + _SHUT_S + _OPENING_S), 0.1)
        time_s += blink.rise_s + blink.hold_s + blink.fall_s + rng.gamma(2, open_s / 2)


def _speech(strength: float, rng: np.random.Generator) -> Iterator[Action]:
    """Phrases of syllables, with pauses between them. Each sound fades into the next."""
    time_s = -LEAD_IN_S
    while strength:
        for _ in range(int(rng.integers(4, 16))):
            length_s, stress = rng.uniform(*_SYLLABLE_S), strength * rng.uniform(0.6, 1.2)
            for sounds, amount in ((_CONSONANTS, 0.6 * stress), (_VOWELS, stress)):
                shapes = {name: amount * weight for name, weight in VISEMES[any_of(sounds, rng)].items()}
                yield Action(time_s, length_s / 2, 0, length_s * 0.6, shapes)
                time_s += length_s / 2
        time_s += rng.uniform(0.25, 0.9)


def _yawns(drowsiness: float, rng: np.random.Generator) -> Iterator[Action]:
    time_s = -LEAD_IN_S
    while drowsiness:
        time_s += rng.exponential(25 / drowsiness)
        yield (yawn := Action(time_s, 1.3, rng.uniform(0.8, 2.2), 1.1, _YAWN))
        time_s += yawn.rise_s + yawn.hold_s + yawn.fall_s
