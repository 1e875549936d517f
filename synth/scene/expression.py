"""Facial expressions, as weights on the ARKit shapes."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.limits import Amount, Share, Within
from facewright.synth.heads.eyes import GAZE_PER_WEIGHT_DEG
from facewright.synth.render.transform import Transform

Shapes = Mapping[str, float]  # weights by ARKit name; one that ends in * stands for its left and its right shape

# The lips and jaw in the sounds of speech that can be told apart by eye.
VISEMES: dict[str, Shapes] = {
    "ah": {"jawOpen": 0.3, "mouthUpperUp*": 0.4, "mouthLowerDown*": 0.3, "mouthSmile*": 0.12},
    "eh": {"jawOpen": 0.17, "mouthUpperUp*": 0.4, "mouthLowerDown*": 0.35, "mouthSmile*": 0.2},
    "ee": {"jawOpen": 0.06, "mouthUpperUp*": 0.45, "mouthLowerDown*": 0.5, "mouthStretch*": 0.1, "mouthSmile*": 0.3},
    "oh": {"jawOpen": 0.22, "mouthFunnel": 0.35, "mouthPucker": 0.35},
    "oo": {"jawOpen": 0.07, "mouthFunnel": 0.3, "mouthPucker": 0.6},
    "sh": {"mouthFunnel": 0.4, "mouthUpperUp*": 0.3, "mouthLowerDown*": 0.3},
    "f": {"jawOpen": 0.05, "mouthRollLower": 0.5, "mouthUpperUp*": 0.45},
    "m": {"mouthPress*": 0.4, "mouthRollLower": 0.25, "mouthRollUpper": 0.25},
}
_RAISED_BROWS: Shapes = {"browInnerUp": 0.8, "browOuterUp*": 0.7}
_MOODS: tuple[Shapes, ...] = (
    *VISEMES.values(),
    {**VISEMES["eh"], **_RAISED_BROWS},  # making a point
    {"jawOpen": 0.1, "mouthUpperUp*": 0.2, "mouthSmile*": 0.08},  # lips at rest, a little apart
    {"browDown*": 0.9, "eyeSquint*": 0.4, "mouthPress*": 0.4, "mouthFrown*": 0.25},  # a frown
    {"browDown*": 0.55, "browInnerUp": 0.6, "eyeSquint*": 0.25},  # worry
    {**_RAISED_BROWS, "eyeWide*": 0.6, "jawOpen": 0.12},  # surprise
    {"browInnerUp": 0.9, "browDown*": 0.3, "mouthFrown*": 0.7, "mouthShrugLower": 0.35},  # sadness
    {"noseSneer*": 0.6, "mouthUpperUp*": 0.4, "browDown*": 0.5, "cheekSquint*": 0.4},  # disgust
    {"mouthPucker": 0.55, "mouthFunnel": 0.1},  # a pout
    {"mouthStretch*": 0.6, "mouthLowerDown*": 0.7, "mouthUpperUp*": 0.5, "cheekSquint*": 0.6},  # a grimace
    {"eyeSquint*": 0.6, "cheekSquint*": 0.7, "browDown*": 0.5},  # a squint
    {"eyeSquint*": 0.5, "cheekSquint*": 0.9, "browDown*": 0.7, "mouthUpperUp*": 0.6, "mouthSmile*": 0.2},  # in the sun
    {**_RAISED_BROWS, "eyeWide*": 0.25},  # attention
    {"mouthRollLower": 0.35, "mouthRollUpper": 0.35, "mouthDimple*": 0.35, "mouthShrugLower": 0.2},  # tight lips
    {"mouthLeft": 0.25, "mouthDimpleLeft": 0.4, "browOuterUpLeft": 0.7},  # doubt
    {"mouthRight": 0.25, "mouthDimpleRight": 0.4, "browOuterUpRight": 0.7},
    {"cheekPuff": 0.55},
)  # fmt: skip
_OPENINGS: tuple[Shapes, ...] = (
    {"jawOpen": 0.55, "mouthUpperUp*": 0.45, "mouthLowerDown*": 0.2, "mouthSmile*": 0.15},
    {"jawOpen": 0.48, "mouthUpperUp*": 0.55, "mouthLowerDown*": 0.3, "mouthSmile*": 0.3},
    {"jawOpen": 0.55, "mouthUpperUp*": 0.2, "mouthFunnel": 0.3, "mouthPucker": 0.2},  # a gasp
    {"jawOpen": 0.8, "mouthUpperUp*": 0.85, "mouthLowerDown*": 0.4, "mouthStretch*": 0.5, "mouthSmile*": 0.2,
     "cheekSquint*": 0.5, "noseSneer*": 0.3, "browDown*": 0.5},  # a shout
)  # fmt: skip
_LAUGH: Shapes = {"jawOpen": 0.38, "mouthSmile*": 0.25, "mouthUpperUp*": 0.1, "cheekSquint*": 0.3, "eyeSquint*": 0.2}
_MOST_RAISED_LID = 0.9  # of `eyeSquint` and half of `cheekSquint`: any more, and the lower lid sinks into the eyeball
_OUT_OF_SIGHT_DEG = 50  # a head that is turned further than this from the camera does not look at it

Gaze = Annotated[float, Within(-GAZE_PER_WEIGHT_DEG, GAZE_PER_WEIGHT_DEG)]


@dataclass(frozen=True)
class Expression:
    """The `expression` keys of one face. `conf/scene.yaml` gives the meaning of each field."""

    strength: Share = 0.0  # of one mood drawn at random: a frown, surprise, a pout and so on
    smile: Amount = 0.0
    mouth_open: Amount = 0.0
    blink: Amount = 0.0
    gaze_yaw_deg: Gaze = 0.0  # towards the face's left
    gaze_pitch_deg: Gaze = 0.0  # up
    eye_contact: Share = 0.0

    def seen_from(self, camera_from_head: Transform) -> "Expression":
        """Return this expression with its gaze turned to the camera by the share `eye_contact`, as far as eyes turn."""
        if not self.eye_contact:
            return self
        yaw_deg, pitch_deg = angles_deg_of(-camera_from_head.translation @ camera_from_head.rotation)
        if abs(yaw_deg) > _OUT_OF_SIGHT_DEG:
            return self
        yaw_deg, pitch_deg = (
            own + self.eye_contact * (limited_gaze(to_camera) - own)
            for own, to_camera in ((self.gaze_yaw_deg, yaw_deg), (self.gaze_pitch_deg, pitch_deg))
        )
        return replace(self, gaze_yaw_deg=yaw_deg, gaze_pitch_deg=pitch_deg, eye_contact=0.0)

    def weights(self, rng: np.random.Generator, added: Shapes | None = None) -> dict[str, float]:
        """Return the weights above 0 by ARKit name, with any `added` ones. `rng` draws mood, manner and asymmetry."""
        mood, opening, asymmetry, *manner = rng.random(7).tolist()
        smile, opened = max(self.smile, 0), min(max(self.mouth_open, 0), 1)
        laughing = min(2 * smile, 1)
        lean = 0.2 * (asymmetry - 0.5) + 0.35 * (2 * asymmetry - 1) ** 7  # one face in six is plainly lopsided
        weights: dict[str, float] = defaultdict(float)
        blend = (
            (_MOODS[int(mood * len(_MOODS))], self.strength * (1 - 0.85 * laughing) * (1 - 0.6 * opened)),
            (_smile(smile, opened, *manner) if smile else {}, 1),
            (_OPENINGS[int(opening * len(_OPENINGS))], opened * (1 - laughing)),
            (_LAUGH, opened * laughing),
            (added or {}, 1 - 0.5 * max(opened, smile)),
        )
        for shapes, amount in blend:
            for name, weight in shapes.items() if amount else ():
                for side, factor in (("Left", 1 + lean), ("Right", 1 - lean)) if name.endswith("*") else (("", 1),):
                    weights[name.rstrip("*") + side] += amount * weight * factor
        across, up = self.gaze_yaw_deg / GAZE_PER_WEIGHT_DEG, self.gaze_pitch_deg / GAZE_PER_WEIGHT_DEG
        for side, outward in (("Left", across), ("Right", -across)):
            weights[f"eyeLookOut{side}"], weights[f"eyeLookIn{side}"] = outward, -outward
            weights[f"eyeLookUp{side}"], weights[f"eyeLookDown{side}"] = up, -up
            weights[f"eyeBlink{side}"] = self.blink
            room = _MOST_RAISED_LID - weights[f"cheekSquint{side}"] / 2
            weights[f"eyeSquint{side}"] = min(weights[f"eyeSquint{side}"], room)
            weights[f"eyeWide{side}"] *= 1 - max(self.blink, 0)  # a shut eye is not wide
        return {name: round(min(weight, 1.0), 4) for name, weight in weights.items() if weight >= 1e-4}


def angles_deg_of(direction: NDArray[np.float64]) -> tuple[float, float]:
    """Return the yaw and the pitch of a gaze along a `direction` in head axes."""
    x, y, z = direction.tolist()
    return math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def limited_gaze(angle_deg: float) -> float:
    """Return the yaw or pitch nearest to `angle_deg` that an eye can reach."""
    return min(max(angle_deg, -GAZE_PER_WEIGHT_DEG), GAZE_PER_WEIGHT_DEG)


def _smile(smile: float, opened: float, teeth: float, upper: float, lower: float, eyes: float) -> Shapes:
    """A `smile` on a mouth so far `opened`. The rest say how late it bares teeth, and how lips and eyes join in."""
    reach = smile**0.7  # even a slight smile moves the corners well
    # A broad smile more often shows teeth.
    parted = min(max(10 * (smile + opened - 1.15 * teeth**1.5), 0), 1) * smile**0.45
    return {
        "mouthSmile*": reach * (0.85 + 0.15 * parted),
        "mouthDimple*": 0.25 * lower * max(reach - parted, 0),
        "mouthUpperUp*": parted * (0.55 + 0.4 * upper),
        "mouthLowerDown*": parted * (0.55 + 0.3 * lower) * (1 - 0.6 * opened),
        "jawOpen": parted * (0.025 + 0.07 * lower**2),
        "cheekSquint*": reach * (0.3 + 0.55 * eyes),
        "eyeSquint*": smile * 0.25 * eyes**2,
    }
