"""Facial expressions, as weights on the ARKit shapes."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from facewright.core.limits import Amount, Share, Within
from facewright.synth.heads.eyes import GAZE_PER_WEIGHT_DEG

# A name that ends in * stands for its left and its right shape.
_SMILE = {"mouthSmile*": 0.95, "cheekSquint*": 0.65, "eyeSquint*": 0.35, "mouthDimple*": 0.1}
_GRIN = {"mouthUpperUp*": 0.8, "mouthLowerDown*": 0.6, "mouthStretch*": 0.2, "jawOpen": 0.1}
_OPEN = {"jawOpen": 0.55, "mouthUpperUp*": 0.42}
_MOODS = (
    {"browDown*": 0.9, "eyeSquint*": 0.4, "mouthPress*": 0.4},
    {"browInnerUp": 0.9, "browOuterUp*": 0.8, "eyeWide*": 0.6},
    {"browInnerUp": 0.8, "mouthFrown*": 0.7, "mouthShrugLower": 0.3},
    {"noseSneer*": 0.6, "mouthUpperUp*": 0.3, "browDown*": 0.4},
    {"mouthPucker": 0.55, "mouthFunnel": 0.15},
    {"mouthStretch*": 0.45, "mouthLowerDown*": 0.3},
    {"eyeSquint*": 0.8, "cheekSquint*": 0.4},
    {"eyeWide*": 0.6},
    {"mouthRollLower": 0.35, "mouthRollUpper": 0.35},
    {"mouthLeft": 0.3, "browOuterUpLeft": 0.7},
    {"mouthRight": 0.3, "browOuterUpRight": 0.7},
    {"cheekPuff": 0.3},
)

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

    def weights(self, rng: np.random.Generator) -> dict[str, float]:
        """Return the weights above 0, by ARKit name. `rng` draws the mood, the teeth shown and the asymmetry."""
        mood, teeth, asymmetry = rng.random(3).tolist()
        smile, lean = max(self.smile, 0), 0.3 * (asymmetry - 0.5)
        weights: dict[str, float] = defaultdict(float)
        blend = (
            (_MOODS[int(mood * len(_MOODS))], self.strength * (1 - 0.7 * smile)),
            (_SMILE, smile),
            (_GRIN, math.sqrt(smile) * min(max(3 * teeth - 0.9, 0), 1)),
            (_OPEN, max(self.mouth_open, 0) * (1 - 0.5 * smile)),
        )
        for shapes, amount in blend:
            for name, weight in shapes.items():
                for side, factor in (("Left", 1 + lean), ("Right", 1 - lean)) if name.endswith("*") else (("", 1),):
                    weights[name.rstrip("*") + side] += amount * weight * factor
        across, up = self.gaze_yaw_deg / GAZE_PER_WEIGHT_DEG, self.gaze_pitch_deg / GAZE_PER_WEIGHT_DEG
        for side, outward in (("Left", across), ("Right", -across)):
            weights[f"eyeLookOut{side}"], weights[f"eyeLookIn{side}"] = outward, -outward
            weights[f"eyeLookUp{side}"], weights[f"eyeLookDown{side}"] = up, -up
            weights[f"eyeBlink{side}"] = self.blink
            room = 0.8 - weights[f"cheekSquint{side}"]  # any more, and the lower lid sinks into the eyeball
            weights[f"eyeSquint{side}"] = min(weights[f"eyeSquint{side}"], room)
            weights[f"eyeWide{side}"] *= 1 - max(self.blink, 0)  # a shut eye is not wide
        return {name: round(min(weight, 1.0), 4) for name, weight in weights.items() if weight >= 1e-4}
