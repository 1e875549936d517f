"""How a person holds their arms and legs."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import weighted
from facewright.synth.heads.appearance.body.hand import Hand, hand_axes
from facewright.synth.heads.appearance.shapes import MIRROR

# For a left arm: the directions of the upper arm, the forearm and the palm, and the hand's shape.
_ARMS = {
    "hanging": ((0.14, -1, -0.06), (0.05, -1, 0.28), (-1, 0, -0.3), "relaxed"),
    "swinging": ((0.16, -1, -0.35), (0, -1, 0.5), (-1, 0, 0), "fist"),
    "on hip": ((0.75, -0.8, -0.25), (-0.6, -0.7, 0.45), (-1, 0.3, -0.5), "flat"),
    "folded": ((0.1, -1, 0.45), (-1, 0.16, 0.36), (0, 0, -1), "fist"),
    "folded under": ((0.1, -1, 0.36), (-1, -0.05, 0.34), (0, 0.3, -1), "relaxed"),
    "clasped": ((0.08, -1, 0.2), (-0.65, -0.55, 0.6), (-0.4, 0, -1), "grip"),
    "behind": ((0.14, -1, -0.35), (-0.7, -0.7, -0.25), (0, 0, -1), "grip"),
    "explaining": ((0.25, -1, 0.15), (0.2, 0.2, 1), (-0.6, 1, 0), "open"),
    "clapping": ((0.2, -1, 0.35), (-0.6, 0.4, 0.7), (-1, 0, -0.3), "flat"),
    "pointing": ((0.8, -0.5, 0.5), (0.7, 0, 0.7), (0, -1, 0), "point"),
}
_ARM_PAIRS = {
    ("hanging", "hanging"): 6, ("hanging", "swinging"): 2, ("on hip", "on hip"): 1, ("on hip", "hanging"): 1,
    ("folded", "folded under"): 2.5, ("clasped", "clasped"): 3, ("behind", "behind"): 1, ("explaining", "hanging"): 2,
    ("explaining", "explaining"): 1, ("clapping", "clapping"): 1.5, ("pointing", "hanging"): 1,
}  # fmt: skip
# For a left leg: the directions of the thigh and the shin.
_LEGS = {
    "standing": ((0.02, -1, 0.06), (0, -1, -0.08)),
    "apart": ((0.2, -1, 0.08), (0.14, -1, -0.08)),
    "ahead": ((0, -1, 0.45), (0, -1, 0.1)),
    "back": ((0, -1, -0.15), (0, -1, -0.7)),
    "sitting": ((0.2, -0.15, 1), (-0.05, -1, -0.1)),
}
_LEG_PAIRS = {
    ("standing", "standing"): 4, ("standing", "apart"): 3, ("apart", "apart"): 1, ("ahead", "back"): 2,
    ("sitting", "sitting"): 2,
}  # fmt: skip
_VARIATION = 0.05  # of each direction


@dataclass(frozen=True, eq=False)
class Posture:
    """The limbs of one person in one view.

    Attributes:
        arms: The poses of the left and the right arm.
        bones: The (4, 2, 3) unit directions of the two bones of each arm and each leg, in the trunk's axes.
        raised: A hand in head axes, which its arm follows in place of its pose.
    """

    arms: tuple[str, ...]
    bones: NDArray[np.float64]
    raised: Hand | None = None

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> "Posture":
        """Draw from `rng` a posture that keeps the hands below the shoulders."""
        arms, legs, swap = rng.random(3).tolist()
        order = 1 if swap < 0.5 else -1
        names = weighted(_ARM_PAIRS, arms)[::order]
        bones = _bones(names, weighted(_LEG_PAIRS, legs)[::order]) + rng.uniform(-_VARIATION, _VARIATION, (4, 2, 3))
        return cls(names, bones / np.sqrt(np.square(bones).sum(2, keepdims=True)))

    @classmethod
    @cache
    def upright(cls) -> "Posture":
        """Return the posture of standing with hanging arms."""
        return cls(("hanging",) * 2, _bones(("hanging",) * 2, ("standing",) * 2))

    def resting_hand(self, side: int) -> tuple[str, NDArray[np.float64]]:
        """Return the shape of the hand of a `side`, 0 for the left, and its axes in those of the trunk."""
        return _resting_hand(self.arms[side], side)


@cache
def _bones(arms: tuple[str, ...], legs: tuple[str, ...]) -> NDArray[np.float64]:
    bones = np.array([*(_ARMS[name][:2] for name in arms), *(_LEGS[name] for name in legs)], float)
    bones[1::2] *= MIRROR
    return bones / np.linalg.norm(bones, axis=2, keepdims=True)


@cache
def _resting_hand(pose: str, side: int) -> tuple[str, NDArray[np.float64]]:
    _, forearm, palm, shape = _ARMS[pose]
    return shape, hand_axes(forearm, palm) * (MIRROR[:, None] if side else 1)


def elbow_between(shoulder: NDArray[np.float64], hand: Hand, bone_m: float) -> NDArray[np.float64]:
    """Return the elbow of an arm from a `shoulder` to a `hand`, whose two bones are each `bone_m` long.

    Of the places that it can take, it takes one that hangs low and leaves the wrist nearly straight.
    """
    middle, span = (shoulder + hand.wrist) / 2, hand.wrist - shoulder
    wish = hand.wrist - bone_m * (hand.axes[:, 1] + (0, 1, 0)) - middle
    wish -= span * (wish @ span) / (span @ span)
    return middle + wish * np.sqrt(max(bone_m**2 - float(span @ span) / 4, 1e-4) / (wish @ wish))
