"""The settings that make a head. `conf/scene.yaml` gives the meaning and the default of each group's fields."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from facewright.core.limits import Amount, Share, Within
from facewright.core.streams import stream

MOST_AGE = 100


@dataclass(frozen=True)
class Shape:
    """The `shape` keys: age, sex, ancestry, build, and how individual the features are."""

    age: Annotated[float, Within(1, MOST_AGE)] = 30.0
    sex: Share = 0.5
    african: Share = 1.0
    asian: Share = 1.0
    european: Share = 1.0
    build: Share = 0.5
    spread: Annotated[float, Within(0, 3)] = 1.0


@dataclass(frozen=True)
class Skin:
    """The `skin` keys: its colour, shine and blemishes."""

    tone: Share = 0.3
    redness: Share = 0.5
    shine: Share = 0.4
    blemishes: Share = 0.0
    freckles: Amount = 0.0
    wrinkles: Annotated[float, Within(0, 2)] = 1.0


@dataclass(frozen=True)
class Makeup:
    """The `chance` of wearing make-up, and its `strength`."""

    chance: Share = 0.0
    strength: Share = 0.5


@dataclass(frozen=True)
class Hair:
    """The `hair` keys: the chance of having hair, its colour and its cut."""

    chance: Share = 0.0
    color: Share = 0.7
    length: Share = 0.2
    volume: Share = 0.5
    fringe: Amount = 0.0
    curl: Amount = 0.0


@dataclass(frozen=True)
class FacialHair:
    """The `chance` of a beard or a moustache, and its `density`."""

    chance: Share = 0.0
    density: Share = 0.5


@dataclass(frozen=True)
class Glasses:
    """The `chance` of wearing glasses, and the chance that they are `dark`."""

    chance: Share = 0.0
    dark: Share = 0.0


@dataclass(frozen=True)
class Hats:
    """The `chance` of wearing a hat."""

    chance: Share = 0.0


LOOK_GROUPS: dict[str, type] = {
    "shape": Shape,
    "skin": Skin,
    "makeup": Makeup,
    "hair": Hair,
    "facial_hair": FacialHair,
    "glasses": Glasses,
    "hats": Hats,
}


@dataclass(frozen=True)
class Look:
    """One person's settings, with a field for each of `LOOK_GROUPS`.

    Attributes:
        seed: The seed of every detail that the settings leave open.
        detail_px: The side of the skin's texture.
        outfit: The further seed of the details that change from image to image.
        redrawn: The groups and the dotted keys that belong to the outfit, and not to the person.
        brow_color: The value of `hair.color` that brows and facial hair follow, if the hair has another.
    """

    seed: tuple[int, ...] = (0,)
    detail_px: int = 256
    shape: Shape = Shape()
    skin: Skin = Skin()
    makeup: Makeup = Makeup()
    hair: Hair = Hair()
    facial_hair: FacialHair = FacialHair()
    glasses: Glasses = Glasses()
    hats: Hats = Hats()
    outfit: tuple[int, ...] = ()
    redrawn: frozenset[str] = frozenset()
    brow_color: float | None = None

    def name(self, kind: str, index: int) -> str:
        """Name person `index` of a `kind` of head: `builtin-0003`, or `builtin-s7-0003` under seed 7."""
        return f"{kind}-s{self.seed[0]}-{index:04d}" if self.seed[0] else f"{kind}-{index:04d}"

    def random(self, name: str, group: str = "") -> np.random.Generator:
        """Return the stream for the kind of detail called `name`, so that changing one kind leaves the others alone.

        It is the person's own, unless the detail belongs to a `group` that is drawn again for each outfit.
        """
        return stream(f"detail of {name}", *self.seed, *(self.outfit if group in self.redrawn else ()))
