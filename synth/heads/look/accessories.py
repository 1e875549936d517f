"""The settings of what is worn on the head."""

from dataclasses import dataclass

from facewright.core.limits import Share


@dataclass(frozen=True)
class Glasses:
    """The `chance` of wearing glasses, and the chance that they are `dark`."""

    chance: Share = 0.0
    dark: Share = 0.0


@dataclass(frozen=True)
class Hats:
    """The `chance` of wearing a hat."""

    chance: Share = 0.0


@dataclass(frozen=True)
class Masks:
    """The `chance` of wearing a mask."""

    chance: Share = 0.0


@dataclass(frozen=True)
class Headphones:
    """The `chance` of wearing headphones."""

    chance: Share = 0.0


@dataclass(frozen=True)
class Earrings:
    """The `chance` of wearing earrings."""

    chance: Share = 0.0
