"""The settings of hair and beards."""

from dataclasses import dataclass
from typing import Literal

from facewright.core.limits import Amount, Share

HairStyle = Literal[
    "auto", "buzz", "crop", "side_part", "slicked", "spiky", "shaggy", "bob", "long",
    "afro", "cornrows", "braids", "locs", "bun", "ponytail", "bald",
]  # fmt: skip
BeardStyle = Literal["auto", "stubble", "moustache", "goatee", "full", "long"]


@dataclass(frozen=True)
class Hair:
    """The `hair` keys: the chance of having hair, its colour and its cut."""

    chance: Share = 0.0
    color: Share = 0.7
    length: Share = 0.2
    volume: Share = 0.5
    fringe: Amount = 0.0
    curl: Amount = 0.0
    style: HairStyle = "auto"
    dyed: Share = 0.0
    balding: Share = 0.0


@dataclass(frozen=True)
class FacialHair:
    """The `chance` of a beard or a moustache, its `density` and its `style`."""

    chance: Share = 0.0
    density: Share = 0.5
    style: BeardStyle = "auto"
