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
        weight=3, shapes=("fist", "fist", "grip", "point"), point=_KNUCKLES, target=(0.008, -0.115, 0.005),
        spread_m=0.008, fingers=(-0.35, 1, -0.25), palm=(-0.6, 0, -1), away=(0, -0.6, 0.8),
    ),
    "cheek": Gesture(
        weight=3, shapes=("relaxed", "flat", "fist", "point"), point=_KNUCKLES, target=(0.06, -0.065, -0.035),
        spread_m=0.012, fingers=(0.25, 1, -0.45), palm=(-1, 0.15, -0.4), away=(0.87, -0.2, 0.45),
    ),
    "mouth": Gesture(
        weight=2, shapes=("flat", "relaxed", "relaxed", "fist"), point=_KNUCKLES, target=(0.008, -0.078, 0.02),
        spread_m=0.01, fingers=(-0.8, 0.65, 0.1), palm=(0, 0, -1), away=(0, -0.1, 1),
    ),
    "forehead": Gesture(
        weight=1.5, shapes=("flat", "relaxed"), point=_FINGERS, target=(0.03, 0.042, 0.01),
        spread_m=0.012, fingers=(-0.75, 0.55, 0.25), palm=(-0.3, 0, -1), away=(0.3, 0.1, 0.95),
    ),
    "fist": Gesture(
        weight=1.5, shapes=("fist",), point=_PALM, target=(0.15, -0.06, 0.05),
        spread_m=0.05, fingers=(-0.1, 1, 0.1), palm=(-0.7, 0, 0.4), away=(1, 0, 0), touches=False,
    ),
    "wave": Gesture(
        weight=2.5, shapes=("open", "open", "flat", "vee"), point=_PALM, target=(0.2, -0.03, 0.04),
        spread_m=0.06, fingers=(0.1, 1, 0), palm=(-0.2, 0, 1), away=(1, 0, 0), touches=False,
    ),
    "point": Gesture(
        weight=1, shapes=("point",), point=_PALM, target=(0.13, -0.13, 0.1),
        spread_m=0.04, fingers=(-0.1, 1, 0.3), palm=(-1, 0, 0.3), away=(0, 0, 1), touches=False,
    ),
    "cheer": Gesture(
        weight=1, shapes=("fist", "open", "point"), point=_PALM, target=(0.27, 0.22, -0.04),
        spread_m=0.06, fingers=(0.1, 1, 0.1), palm=(-0.4, 0, 1), away=(1, 0, 0), touches=False,
    ),
    "call": Gesture(
        weight=2, shapes=("relaxed",), point=(0, 0.115, 0.04), target=(0.075, -0.055, -0.05),
        spread_m=0.008, fingers=(0.2, 1, -0.75), palm=(-1, 0, -0.25), away=(0.96, -0.1, 0.26), held=_PHONE,
    ),
    "phone": Gesture(
        weight=1, shapes=("relaxed",), point=_FINGERS, target=(0.05, -0.12, 0.2),
        spread_m=0.04, fingers=(-0.25, 1, 0.2), palm=(-0.1, 0.2, -1), away=(0, 0, 1), touches=False, held=_PHONE,
    ),
    "cup": Gesture(
        weight=1, shapes=("grip",), point=_CUP.top, target=(0.015, -0.095, 0.065),
        spread_m=0.02, fingers=(-1, 0.55, 0.2), palm=(-0.3, 0, -1), away=(0, 0, 1), touches=False, held=_CUP,
    ),
    "microphone": Gesture(
        weight=2.5, shapes=("fist",), point=_MICROPHONE.top, target=(0.005, -0.075, 0.04),
        spread_m=0.015, fingers=(-1, 0.55, 0.1), palm=(0, -0.5, -1), away=(0, 0, 1), touches=False, held=_MICROPHONE,
    ),
}  # fmt: skip
