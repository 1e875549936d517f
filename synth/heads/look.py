"""What is drawn once for each head. `conf/scene.yaml` gives the meaning and the default of each field."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from facewright.core.limits import Amount, Share, Within
from facewright.core.streams import stream


@dataclass(frozen=True)
class Shape:
    age: Annotated[float, Within(1, 100)] = 30.0
    sex: Share = 0.5
    african: Share = 1.0
    asian: Share = 1.0
    european: Share = 1.0
    build: Share = 0.5
    spread: Annotated[float, Within(0, 3)] = 1.0


@dataclass(frozen=True)
class Skin:
    tone: Share = 0.3
    redness: Share = 0.5
    shine: Share = 0.4
    blemishes: Share = 0.0
    freckles: Amount = 0.0
    wrinkles: Annotated[float, Within(0, 2)] = 1.0


@dataclass(frozen=True)
class Makeup:
    chance: Share = 0.0
    strength: Share = 0.5


@dataclass(frozen=True)
class Hair:
    chance: Share = 0.0
    color: Share = 0.7
    length: Share = 0.2
    volume: Share = 0.5
    fringe: Amount = 0.0
    curl: Amount = 0.0


@dataclass(frozen=True)
class FacialHair:
    chance: Share = 0.0
    density: Share = 0.5


@dataclass(frozen=True)
class Glasses:
    chance: Share = 0.0
    dark: Share = 0.0


@dataclass(frozen=True)
class Hats:
    chance: Share = 0.0


@dataclass(frozen=True)
class Look:
    """One person's settings, and the seed of every detail that they leave open."""

    seed: tuple[int, ...] = (0,)
    detail_px: int = 256  # the side of the skin's texture
    shape: Shape = Shape()
    skin: Skin = Skin()
    makeup: Makeup = Makeup()
    hair: Hair = Hair()
    facial_hair: FacialHair = FacialHair()
    glasses: Glasses = Glasses()
    hats: Hats = Hats()

    def name(self, kind: str, index: int) -> str:
        """`builtin-0003`, or `builtin-s7-0003` under seed 7, so that two people never share a name."""
        return f"{kind}-s{self.seed[0]}-{index:04d}" if self.seed[0] else f"{kind}-{index:04d}"

    def random(self, name: str) -> np.random.Generator:
        """This person's own stream for one kind of detail, so that changing one kind leaves the others alone."""
        return stream(f"detail of {name}", *self.seed)
