"""The settings of skin and make-up."""

from dataclasses import dataclass
from typing import Annotated

from facewright.core.limits import Amount, Share, Within


@dataclass(frozen=True)
class Skin:
    """The `skin` keys: its colour, shine, marks and wrinkles."""

    tone: Share = 0.3
    redness: Share = 0.5
    shine: Share = 0.4
    blemishes: Share = 0.0
    freckles: Amount = 0.0
    wrinkles: Annotated[float, Within(0, 2)] = 1.0
    undertone: Share = 0.5
    moles: Share = 0.0
    scars: Share = 0.0
    birthmarks: Share = 0.0


@dataclass(frozen=True)
class Makeup:
    """The `chance` of wearing make-up, and its `strength`."""

    chance: Share = 0.0
    strength: Share = 0.5
