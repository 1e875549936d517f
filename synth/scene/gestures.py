"""Where a raised hand goes, and what it holds."""

from dataclasses import dataclass

from facewright.synth.scene import props

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Held:
    """A `prop` in a left hand, in the hand's axes: where its `top` is, and the direction in which it is `up`."""

    prop: props.Prop
    top: Vector
    up: Vector


@dataclass(frozen=True)
class Gesture:
    """A left hand near the mean head. Places are in metres, and directions in head axes.

    Attributes:
        weight: How common it is.
        shapes: The values of `Hand.shape` to choose from.
        point: A place on the hand, in its own axes.
        target: Where that place goes.
        spread_m: How far from there it may stray along each axis.
        fingers, palm: The directions in which they point.
        away: The direction in which the hand is moved until it is clear of the head.
        touches: Whether it is also moved the other way, until it rests on the head.
        held: What it holds.
    """

    weight: float
    shapes: tuple[str, ...]
    point: Vector
    target: Vector
    spread_m: float
    fingers: Vector
    palm: Vector
    away: Vector
    touches: bool = True
    held: Held | None = None


_PALM, _KNUCKLES, _FINGERS = (0, 0.07, 0.015), (-0.01, 0.105, 0.02), (0, 0.13, 0.02)
_PHONE = Held(props.phone, (-0.005, 0.185, 0.042), (0, 1, 0))
_CUP = Held(props.cup, (-0.07, 0.11, 0.058), (-1, 0.4, 0))
_MICROPHONE = Held(props.microphone, (-0.135, 0.135, 0.03), (-1, 0.35, 0))

GESTURES = {
    "chin": Gesture(
        3,
        ("fist", "fist", "grip", "point"),
        _KNUCKLES,
        (0.008, -0.115, 0.005),
        0.008,
        (-0.35, 1, -0.25),
        (-0.6, 0, -1),
        (0, -0.6, 0.8),
    ),
    "cheek": Gesture(
        3,
        ("relaxed", "flat", "fist", "point"),
        _KNUCKLES,
        (0.06, -0.065, -0.035),
        0.012,
        (0.25, 1, -0.45),
        (-1, 0.15, -0.4),
        (0.87, -0.2, 0.45),
    ),
    "mouth": Gesture(
        2,
        ("flat", "relaxed", "relaxed", "fist"),
        _KNUCKLES,
        (0.008, -0.078, 0.02),
        0.01,
        (-0.8, 0.65, 0.1),
        (0, 0, -1),
        (0, -0.1, 1),
    ),
    "forehead": Gesture(
        1.5,
        ("flat", "relaxed"),
        _FINGERS,
        (0.03, 0.042, 0.01),
        0.012,
        (-0.75, 0.55, 0.25),
        (-0.3, 0, -1),
        (0.3, 0.1, 0.95),
    ),
    "fist": Gesture(1.5, ("fist",), _PALM, (0.15, -0.06, 0.05), 0.05, (-0.1, 1, 0.1), (-0.7, 0, 0.4), (1, 0, 0), False),
    "wave": Gesture(
        2.5,
        ("open", "open", "flat", "vee"),
        _PALM,
        (0.2, -0.03, 0.04),
        0.06,
        (0.1, 1, 0),
        (-0.2, 0, 1),
        (1, 0, 0),
        False,
    ),
    "point": Gesture(1, ("point",), _PALM, (0.13, -0.13, 0.1), 0.04, (-0.1, 1, 0.3), (-1, 0, 0.3), (0, 0, 1), False),
    "cheer": Gesture(
        1, ("fist", "open", "point"), _PALM, (0.27, 0.22, -0.04), 0.06, (0.1, 1, 0.1), (-0.4, 0, 1), (1, 0, 0), False
    ),
    "call": Gesture(
        2,
        ("relaxed",),
        (0, 0.115, 0.04),
        (0.075, -0.055, -0.05),
        0.008,
        (0.2, 1, -0.75),
        (-1, 0, -0.25),
        (0.96, -0.1, 0.26),
        True,
        _PHONE,
    ),
    "phone": Gesture(
        1, ("relaxed",), _FINGERS, (0.05, -0.12, 0.2), 0.04, (-0.25, 1, 0.2), (-0.1, 0.2, -1), (0, 0, 1), False, _PHONE
    ),
    "cup": Gesture(
        1, ("grip",), _CUP.top, (0.015, -0.095, 0.065), 0.02, (-1, 0.55, 0.2), (-0.3, 0, -1), (0, 0, 1), False, _CUP
    ),
    "microphone": Gesture(
        2.5,
        ("fist",),
        _MICROPHONE.top,
        (0.005, -0.075, 0.04),
        0.015,
        (-1, 0.55, 0.1),
        (0, -0.5, -1),
        (0, 0, 1),
        False,
        _MICROPHONE,
    ),
}
