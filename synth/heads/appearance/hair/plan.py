"""What hair a person has, before any of it is built."""

from dataclasses import dataclass, replace
from functools import lru_cache

from facewright.synth.heads.appearance.accessories.choice import headphones_of
from facewright.synth.heads.appearance.accessories.cover import Cover, cover_of
from facewright.synth.heads.appearance.hair.beard import Beard
from facewright.synth.heads.appearance.hair.brows import Brows
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.haircut import Haircut
from facewright.synth.heads.appearance.hair.hairline import Hairline
from facewright.synth.heads.look import Look

_UNDER_HEADPHONES_M = 0.01
_LOW_TIE_M = 0.185  # an arc that lies below any hat


@dataclass(frozen=True, eq=False)
class HairPlan:
    """A person's `brows`, any `beard`, their `hairline` and `color`, any `cut`, and any `cover` over it."""

    brows: Brows
    beard: Beard | None
    hairline: Hairline
    color: HairColor
    cut: Haircut | None
    cover: Cover | None


@lru_cache(maxsize=1)
def plan_of(look: Look) -> HairPlan:
    """Return the plan of a `look`. The last is cached, because the skin's painter and the groom both ask for it."""
    hairline, cover, cut = Hairline.of(look), cover_of(look), None
    if look.share("hair.chance") < look.hair.chance:
        cut = Haircut.of(look, hairline.baldness)
        if cover is not None:
            cut = replace(cut, tie_m=_LOW_TIE_M)
        if headphones_of(look):
            top, side = (min(depth, _UNDER_HEADPHONES_M) for depth in (cut.top_depth_m, cut.side_depth_m))
            cut = replace(cut, top_depth_m=top, side_depth_m=side, lift=0, tie_m=max(cut.tie_m, 0.11))
    return HairPlan(Brows.of(look), Beard.of(look), hairline, HairColor.of_scalp(look), cut, cover)
