"""The values that a setting may take, stated in its type."""

from dataclasses import dataclass
from typing import Annotated


@dataclass(frozen=True)
class Within:
    low: float
    high: float


Share = Annotated[float, Within(0, 1)]
Amount = Annotated[float, Within(-100, 1)]  # 0 or less is none, so a range that starts below 0 makes the thing rare
Angle = Annotated[float, Within(-360, 360)]
Positive = Annotated[float, Within(1e-12, 1e12)]
Count = Annotated[int, Within(1, 10**12)]
