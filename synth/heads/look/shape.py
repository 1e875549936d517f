"""The settings of a head's shape."""

from dataclasses import dataclass
from typing import Annotated

from facewright.core.limits import Share, Within

MOST_AGE = 100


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
