"""The settings of clothes."""

from dataclasses import dataclass
from typing import Literal

from facewright.core.limits import Share

ClothesKind = Literal[
    "auto", "t_shirt", "v_neck", "shirt", "polo", "suit", "blazer", "jumper", "roll_neck", "hoodie", "jacket",
    "jersey", "vest", "dress",
]  # fmt: skip


@dataclass(frozen=True)
class Clothes:
    """The `clothes` keys: the `kind` of top, and the chances of `prints` on it, of a `scarf` and of a `necklace`."""

    kind: ClothesKind = "auto"
    prints: Share = 0.0
    scarf: Share = 0.0
    necklace: Share = 0.0
