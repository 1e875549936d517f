"""The settings of eyes and teeth."""

from dataclasses import dataclass

from facewright.core.limits import Share


@dataclass(frozen=True)
class Eyes:
    """The `eyes` keys."""

    color: Share = 0.5


@dataclass(frozen=True)
class Teeth:
    """The `teeth` keys."""

    stain: Share = 0.3
