"""The settings of what is worn on the head."""

from dataclasses import dataclass
from typing import Literal

from facewright.core.limits import Share

AccessoryGroup = Literal["glasses", "hats", "masks", "headphones", "earrings"]
GlassesKind = Literal["auto", "rectangular", "round", "wire", "half_rim", "rimless", "aviator", "cat_eye", "wrap"]
HatKind = Literal[
    "auto",
    "cap",
    "beanie",
    "brimmed",
    "sun_hat",
    "peaked_cap",
    "hard_hat",
    "cycling_helmet",
    "sports_helmet",
    "military_helmet",
    "hood",
    "headscarf",
    "turban",
    "headband",
    "bandana",
]
MaskKind = Literal["auto", "surgical", "cloth", "respirator"]
HeadphonesKind = Literal["auto", "over_ear", "on_ear", "headset"]
EarringsKind = Literal["auto", "stud", "hoop", "drop"]


@dataclass(frozen=True)
class Glasses:
    """The `chance` of wearing glasses, the chance that they are `dark`, and their `kind` of frame."""

    chance: Share = 0.0
    dark: Share = 0.0
    kind: GlassesKind = "auto"


@dataclass(frozen=True)
class Hats:
    """The `chance` of wearing something on the head, and its `kind`."""

    chance: Share = 0.0
    kind: HatKind = "auto"


@dataclass(frozen=True)
class Masks:
    """The `chance` of wearing a mask, its `kind`, and the chance that it is `lowered` below the nose or the mouth."""

    chance: Share = 0.0
    kind: MaskKind = "auto"
    lowered: Share = 0.0


@dataclass(frozen=True)
class Headphones:
    """The `chance` of wearing headphones, and their `kind`."""

    chance: Share = 0.0
    kind: HeadphonesKind = "auto"


@dataclass(frozen=True)
class Earrings:
    """The `chance` of wearing earrings, and their `kind`."""

    chance: Share = 0.0
    kind: EarringsKind = "auto"
