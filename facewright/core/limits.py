"""The values that a numeric setting may take, stated in its type. `facewright.core.validation` enforces them."""

import math
from dataclasses import dataclass
from typing import Annotated


@dataclass(frozen=True)
class Within:
    """The limits of a number, as in `Annotated[int, Within(1, 100)]`.

    Attributes:
        low: The least value that is allowed.
        high: The greatest value that is allowed. By default there is none.
    """

    low: float
    high: float = math.inf


Share = Annotated[float, Within(0, 1)]
Amount = Annotated[float, Within(-100, 1)]  # 0 or less is none, so a range that starts below 0 makes the thing rare
Angle = Annotated[float, Within(-360, 360)]
Positive = Annotated[float, Within(1e-12, 1e12)]
Count = Annotated[int, Within(1, 10**12)]
Seed = Annotated[int, Within(0)]
