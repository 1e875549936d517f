"""The traits whose numbers stand for kinds."""

from typing import get_args

from facewright.synth.heads.look.accessories import EarringsKind, GlassesKind, HatKind, HeadphonesKind, MaskKind
from facewright.synth.heads.look.clothes import ClothesKind
from facewright.synth.heads.look.hair import BeardStyle, HairStyle

_KINDS = {
    "hair_style": HairStyle,
    "facial_hair_style": BeardStyle,
    "clothes": ClothesKind,
    "hat_kind": HatKind,
    "glasses_kind": GlassesKind,
    "mask_kind": MaskKind,
    "headphones_kind": HeadphonesKind,
    "earrings_kind": EarringsKind,
}
# For each trait, the name of each number. `none` takes the place of `auto`. Add new kinds at the ends of their lists.
TRAIT_NAMES: dict[str, list[str]] = {trait: ["none", *get_args(kinds)[1:]] for trait, kinds in _KINDS.items()}


def numbered(**kinds: str) -> dict[str, int]:
    """Return the numbers of some `kinds`, by trait. An empty string stands for none."""
    return {trait: TRAIT_NAMES[trait].index(kind or "none") for trait, kind in kinds.items()}
