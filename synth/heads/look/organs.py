"""The settings of eyes and teeth. `conf/scene.yaml` gives the meaning of each field."""

from dataclasses import dataclass

from facewright.core.limits import Share


@dataclass(frozen=True)
class Eyes:
    """The `eyes` keys."""

    color: Share = 0.5
    pupil: Share = 0.35
    redness: Share = 0.3


@dataclass(frozen=True)
class Teeth:
    """The `teeth` keys."""

    stain: Share = 0.3
    size: Share = 0.5
    crookedness: Share = 0.0
    gap: Share = 0.0
