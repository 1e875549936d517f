"""Which of the optional things a person has."""

from dataclasses import dataclass
from typing import Self

from facewright.synth.heads.look import Look

# The key that each draw is held against. The hairline's recession has none, and is always the person's own.
_KEYS = "hair.chance", "", "facial_hair.chance", "makeup.chance", "glasses.chance", "glasses.dark", "hats.chance"


@dataclass(frozen=True)
class Style:
    """Whether a head has hair, facial hair, make-up, glasses and a hat."""

    hair: bool
    hair_has_body: bool  # otherwise it is cropped so close that it is only painted
    recession_mm: float  # of the hairline
    facial_hair: float  # density
    makeup: float  # strength
    glasses: bool
    sunglasses: bool
    hat: bool

    @classmethod
    def of(cls, look: Look) -> Self:
        """Decide by the chances in a `look`."""
        draws = look.random("style").random(len(_KEYS)).tolist()
        hair, recession, beard, makeup, glasses, dark, hat = (
            look.random(key, key).random() if key in look.redrawn else draw
            for key, draw in zip(_KEYS, draws, strict=True)
        )
        sex, grown = look.shape.sex, look.shape.age >= 17
        has_glasses = glasses < look.glasses.chance
        return cls(
            hair=hair < look.hair.chance,
            hair_has_body=hair < look.hair.chance and look.hair.length + look.hair.volume > 0.22,
            recession_mm=recession * (4 + 18 * sex * min(max(look.shape.age - 25, 0) / 40, 1)),
            facial_hair=look.facial_hair.density * (beard < _leaning(look.facial_hair.chance, grown and sex > 0.5)),
            makeup=look.makeup.strength * (makeup < _leaning(look.makeup.chance, grown and sex <= 0.5)),
            glasses=has_glasses,
            sunglasses=has_glasses and dark < look.glasses.dark,
            hat=hat < look.hats.chance,
        )


def _leaning(chance: float, likely: bool, share: float = 0.42) -> float:
    """One person's chance, when the `share` of people who are `likely` get the thing before any of the others."""
    return chance / share if likely else (chance - share) / (1 - share)
