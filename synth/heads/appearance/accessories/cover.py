"""How much of the hair a person's headwear covers."""

from dataclasses import dataclass

from facewright.synth.heads.appearance.accessories.hats import HAT_LINE_M
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.look import Look


@dataclass(frozen=True)
class Cover:
    """The edge of a hat on the mean head. Above it, hair lies flat or is left out.

    Attributes:
        front_m: The edge's height at the forehead.
        back_m: Its height at the back of the head.
        encloses: Whether it goes all around the face, as a hood does, so that no hair hangs out below it.
    """

    front_m: float
    back_m: float
    encloses: bool = False


def cover_of(look: Look) -> Cover | None:
    """Return what the headwear of a `look` covers, or None for a bare head."""
    return Cover(HAT_LINE_M, HAT_LINE_M - 0.03) if Style.of(look).hat else None
