"""What is drawn once for each head. `conf/scene.yaml` gives the meaning and the default of each field."""

from dataclasses import dataclass

import numpy as np

from facewright.synth.streams import stream


@dataclass(frozen=True)
class Shape:
    age: float = 30.0
    sex: float = 0.5
    african: float = 1.0
    asian: float = 1.0
    european: float = 1.0
    build: float = 0.5
    spread: float = 1.0


@dataclass(frozen=True)
class Skin:
    tone: float = 0.3
    redness: float = 0.5
    blemishes: float = 0.0
    freckles: float = 0.0
    wrinkles: float = 1.0


@dataclass(frozen=True)
class Makeup:
    chance: float = 0.0
    strength: float = 0.5


@dataclass(frozen=True)
class Hair:
    chance: float = 0.0
    color: float = 0.7
    length: float = 0.2
    volume: float = 0.5
    fringe: float = 0.0
    curl: float = 0.0


@dataclass(frozen=True)
class FacialHair:
    chance: float = 0.0
    density: float = 0.5


@dataclass(frozen=True)
class Glasses:
    chance: float = 0.0
    dark: float = 0.0


@dataclass(frozen=True)
class Hats:
    chance: float = 0.0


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

    def random(self, name: str) -> np.random.Generator:
        """This person's own stream for one kind of detail, so that changing one kind leaves the others alone."""
        return stream(f"detail of {name}", *self.seed)
