"""The settings of clothes."""

from dataclasses import dataclass

from facewright.core.limits import Share


@dataclass(frozen=True)
class Clothes:
    """The `clothes` keys."""

    prints: Share = 0.0
