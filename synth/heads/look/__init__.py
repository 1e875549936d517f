"""The settings that make a head. `conf/scene.yaml` gives the meaning and the default of each group's fields."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import HashedUniforms, stream
from facewright.synth.heads.look.accessories import Earrings, Glasses, Hats, Headphones, Masks
from facewright.synth.heads.look.clothes import Clothes
from facewright.synth.heads.look.hair import FacialHair, Hair
from facewright.synth.heads.look.organs import Eyes, Teeth
from facewright.synth.heads.look.shape import Shape
from facewright.synth.heads.look.skin import Makeup, Skin

LOOK_GROUPS: dict[str, type] = {
    "shape": Shape,
    "skin": Skin,
    "makeup": Makeup,
    "hair": Hair,
    "facial_hair": FacialHair,
    "glasses": Glasses,
    "hats": Hats,
    "eyes": Eyes,
    "teeth": Teeth,
    "clothes": Clothes,
    "masks": Masks,
    "headphones": Headphones,
    "earrings": Earrings,
}
_MOST_DEVIATIONS = 2.7  # at which a draw of a face's shape is cut off


@dataclass(frozen=True)
class Look:
    """One person's settings, with a field for each of `LOOK_GROUPS`.

    Attributes:
        seed: The seed of every detail that the settings leave open.
        detail_px: The side of the skin's texture.
        outfit: The further seed of the details that change from image to image.
        redrawn: The groups and the dotted keys that belong to the outfit, and not to the person.
        brow_color: The value of `hair.color` that brows and facial hair follow, if the hair has another.
        change: How far the person's flesh, skin and brows may have wandered in this outfit. It is 1 for a few years.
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
    eyes: Eyes = Eyes()
    teeth: Teeth = Teeth()
    clothes: Clothes = Clothes()
    masks: Masks = Masks()
    headphones: Headphones = Headphones()
    earrings: Earrings = Earrings()
    outfit: tuple[int, ...] = ()
    redrawn: frozenset[str] = frozenset()
    brow_color: float | None = None
    change: float = 0.0

    def name(self, kind: str, index: int) -> str:
        """Name person `index` of a `kind` of head: `builtin-0003`, or `builtin-s7-0003` under seed 7."""
        return f"{kind}-s{self.seed[0]}-{index:04d}" if self.seed[0] else f"{kind}-{index:04d}"

    def random(self, name: str, group: str = "") -> np.random.Generator:
        """Return the stream for the kind of detail called `name`, so that changing one kind leaves the others alone.

        It is the person's own, unless the detail belongs to a `group` that is drawn again for each outfit.
        """
        return stream(f"detail of {name}", *self.seed, *(self.outfit if group in self.redrawn else ()))

    def identity(self, count: int) -> NDArray[np.float64]:
        """Return the person's weights on `count` modes of a morphable model, in standard deviations."""
        return self.shape.spread * self.random("shape").standard_normal(count).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    def wandering(self, name: str, count: int) -> NDArray[np.float64]:
        """Return `count` normal draws, times `change`, by which the details called `name` differ in this outfit."""
        if not self.change:
            return np.zeros(count)
        return self.change * stream(f"wandering of {name}", *self.seed, *self.outfit).standard_normal(count).clip(-2, 2)

    def share(self, key: str) -> float:
        """Return the number between 0 and 1 that decides a dotted `key`. It is quicker than a draw from `random`."""
        return HashedUniforms("worn", *self.seed, *(self.outfit if key in self.redrawn else ()))[key]
