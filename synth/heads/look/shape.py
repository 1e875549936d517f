"""The settings of a head's shape."""

from dataclasses import dataclass
from typing import Annotated

from facewright.core.easing import ease
from facewright.core.limits import Share, Within

MOST_AGE = 100
_GROWN_AGE = 17
_GROWN_OF_ONE_SEX = 0.42  # about the share of people who are grown men, and that of grown women


@dataclass(frozen=True)
class Shape:
    """The `shape` keys: age, sex, ancestry, build, and how individual and how uneven the features are."""

    age: Annotated[float, Within(1, MOST_AGE)] = 30.0
    sex: Share = 0.5
    african: Share = 1.0
    asian: Share = 1.0
    european: Share = 1.0
    build: Share = 0.5
    spread: Annotated[float, Within(0, 3)] = 1.0
    asymmetry: Annotated[float, Within(0, 3)] = 1.0

    @property
    def ancestry(self) -> tuple[float, float, float]:
        """The African, Asian and European shares. The weights are cubed, or nearly everyone would be an even mix."""
        african, asian, european = self.african**3 + 1e-12, self.asian**3 + 1e-12, self.european**3 + 1e-12
        total = african + asian + european
        return african / total, asian / total, european / total

    @property
    def maleness(self) -> float:
        """The male share of the face's shape. It follows `sex` in an S, for few faces lie midway."""
        return ease(0.15, 0.85, self.sex)

    @property
    def is_man(self) -> bool:
        """Whether the person is grown and male."""
        return self.age >= _GROWN_AGE and self.sex > 0.5

    @property
    def is_woman(self) -> bool:
        """Whether the person is grown and female."""
        return self.age >= _GROWN_AGE and self.sex <= 0.5


def own_chance(chance: float, comes_first: bool) -> float:
    """Return one person's part of an overall `chance` of something that the grown of one sex get before anyone else.

    `comes_first` says whether the person is among those. The result may lie beyond 0 and 1.
    """
    return chance / _GROWN_OF_ONE_SEX if comes_first else (chance - _GROWN_OF_ONE_SEX) / (1 - _GROWN_OF_ONE_SEX)
