"""What a person chooses to wear, and in which colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import weighted
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.accessories.choice import HEADWEAR, hat_of
from facewright.synth.heads.appearance.body.garments import STYLES, Garments
from facewright.synth.heads.appearance.body.panel import Fabric
from facewright.synth.heads.appearance.palette import (
    BLACK,
    BRIGHT,
    CASUAL,
    CHARCOAL,
    GREY,
    MUTED,
    NAVY,
    WHITE,
    contrasting,
)
from facewright.synth.heads.appearance.prints import Print
from facewright.synth.heads.look import Look

# For each kind: how often women, men and children wear it; the chance of long sleeves; and the prints that it takes.
_ANY = "stripes", "lettering", "lettering", "logo", "flowers", "camouflage", "dots"
KINDS = {
    "t_shirt": ((14, 16, 34), 0.15, _ANY),
    "v_neck": ((12, 3, 4), 0.35, ("stripes", "flowers", "dots", "logo")),
    "shirt": ((9, 14, 7), 0.75, ("checks", "checks", "pinstripes", "flowers", "dots")),
    "polo": ((2, 8, 8), 0.05, ("stripes", "logo")),
    "suit": ((1, 24, 1), 1, ("pinstripes",)),
    "blazer": ((14, 8, 1), 1, ("pinstripes", "checks")),
    "jumper": ((7, 6, 9), 1, ("stripes", "checks", "lettering")),
    "roll_neck": ((5, 2, 2), 1, ("stripes",)),
    "hoodie": ((4, 5, 12), 1, ("lettering", "logo", "camouflage")),
    "jacket": ((7, 8, 8), 1, ("camouflage", "checks", "logo")),
    "jersey": ((2, 5, 6), 0.15, ("number",)),
    "vest": ((9, 1, 3), 0, ("stripes", "flowers", "dots", "lettering")),
    "dress": ((14, 0, 5), 0.2, ("flowers", "flowers", "dots", "stripes")),
}
_GROWN_YEARS = 12, 22  # over which a child's wardrobe becomes an adult's
# sRGB colours, by how often they are worn.
_SUITS = {BLACK: 35, NAVY: 25, CHARCOAL: 24, (108, 108, 112): 10, (84, 68, 56): 3, (178, 164, 140): 3}
_SHIRTS = {WHITE: 62, (176, 198, 228): 22, (228, 204, 206): 4, (226, 218, 192): 4, (104, 134, 190): 4, BLACK: 4}
_TIES = {(150, 30, 40): 8, (96, 28, 42): 5, NAVY: 6, (60, 96, 166): 5, BLACK: 3, (200, 168, 76): 2, GREY: 2}
_TROUSERS = {(52, 70, 102): 8, (96, 120, 150): 3, BLACK: 7, NAVY: 3, CHARCOAL: 3, (176, 158, 124): 3, WHITE: 1}
_SHOES = {BLACK: 5, WHITE: 2, (80, 54, 38): 2}
_METALS = {(212, 176, 98): 4, (200, 202, 206): 4, WHITE: 2, BLACK: 1}
_MALE_NECKLACES = 0.2  # as a share of `clothes.necklace`
_FORMAL_PRINTS = 0.3  # as a share of `clothes.prints`
_BARE_NECKED = "t_shirt", "v_neck", "blazer", "vest", "dress"


class _ColorShares(NamedTuple):
    """Uniform numbers, each of which decides one colour or print."""

    top: float
    trimmed: float
    trim: float
    shirt: float
    accent: float
    fastening: float
    trousers: float
    shoes: float
    layout: float
    top_ink: float
    top_second_ink: float
    accent_printed: float
    accent_ink: float
    accent_second_ink: float
    accent_design: float
    formal: float


@dataclass(frozen=True, eq=False)
class Outfit:
    """A person's `garments`, the sRGB `colors` of each `Fabric`, and the prints on the `top` and the `accent`."""

    garments: Garments
    colors: NDArray[np.float64]
    top: Print | None
    accent: Print | None

    @classmethod
    def of(cls, look: Look) -> "Outfit":
        """Draw the outfit of a `look`."""
        rng, clothes = look.random("clothes", "clothes"), look.clothes
        kind_share, style, sleeve, shorts, scarf, necklace, printed, design = rng.random(8).tolist()
        shares = _ColorShares(*rng.random(len(_ColorShares._fields)).tolist())
        kind = _usual_kind(look, kind_share) if clothes.kind == "auto" else clothes.kind
        is_draped = bool(hat := hat_of(look)) and HEADWEAR[hat].on_shoulders
        if is_draped and clothes.kind == "auto":
            kind, style = "jumper", 0
        style, (_, long, designs) = int(STYLES * style), KINDS[kind]
        sleeves = "short" if sleeve >= long else "rolled" if sleeve < 0.15 and long < 1 else "long"
        if kind == "vest" or (kind == "dress" and style < 2):
            sleeves = "none"
        has_scarf = scarf < clothes.scarf and not is_draped
        adorned = necklace < clothes.necklace * (1 - (1 - _MALE_NECKLACES) * look.shape.sex) and kind in _BARE_NECKED
        is_summer = sleeves != "long" and (shorts < 0.3 or kind == "jersey")
        garments = Garments(kind, style, sleeves, is_summer, has_scarf, adorned and not (has_scarf or is_draped))

        colors = np.zeros((len(Fabric), 3))
        colors[: Fabric.CHEST] = np.array(_colors(garments, shares)) * rng.uniform(0.88, 1.08)
        colors += (colors.max(1) - colors.min(1))[:, None] * rng.uniform(-0.12, 0.12, 3)  # greys stay grey
        colors[Fabric.CHEST :] = palette.skin_color(look)
        seed, top, accent = int(2**30 * shares.layout), None, None
        is_seldom_printed = kind in ("suit", "blazer") and clothes.prints < 1  # a chance of 1 means everyone
        chance = clothes.prints * (_FORMAL_PRINTS if is_seldom_printed else 1)
        if printed < chance or (kind == "jersey" and clothes.prints > 0):
            inks = contrasting(colors[Fabric.TOP], shares.top_ink), weighted(CASUAL, shares.top_second_ink)
            top = Print(designs[int(design * len(designs))], np.array([colors[Fabric.TOP], *inks]), seed)
        if (has_scarf or kind == "suit") and shares.accent_printed < 2 * clothes.prints:
            inks = contrasting(colors[Fabric.ACCENT], shares.accent_ink), weighted(MUTED, shares.accent_second_ink)
            motifs = ("checks", "flowers", "stripes") if has_scarf else ("diagonals", "diagonals", "specks")
            accent = Print(motifs[int(3 * shares.accent_design)], np.array([colors[Fabric.ACCENT], *inks]), seed)
        return cls(garments, colors.clip(0, 255), top, accent)


def _usual_kind(look: Look, share: float) -> str:
    grown = min(max((look.shape.age - _GROWN_YEARS[0]) / (_GROWN_YEARS[1] - _GROWN_YEARS[0]), 0), 1)
    male = min(max(3 * look.shape.sex - 1, 0), 1)
    weights = {}
    for kind, ((women, men, children), *_) in KINDS.items():
        allowed = 1 if men else 1 - male  # boys do not wear what no man does
        weights[kind] = grown * (women + male * (men - women)) + (1 - grown) * children * allowed
    return weighted(weights, share)


def _colors(garments: Garments, shares: _ColorShares) -> list[Sequence[float]]:
    """One for each `Fabric` that is no skin."""
    kind, is_formal = garments.kind, garments.kind == "suit" or (garments.kind == "blazer" and shares.formal < 0.6)
    tops = BRIGHT | {WHITE: 6} if kind == "jersey" else _SHIRTS if kind == "shirt" and shares.formal < 0.4 else CASUAL
    top = weighted(_SUITS if is_formal else tops, shares.top)
    is_trimmed = kind == "jersey" or shares.trimmed < 0.15
    return [
        top,
        contrasting(top, shares.trim) if is_trimmed else top,
        weighted(_SHIRTS if is_formal or kind == "jumper" else CASUAL, shares.shirt),
        weighted(CASUAL if garments.scarf else _TIES, shares.accent),
        weighted(_METALS, shares.fastening) if garments.necklace else WHITE if shares.fastening < 0.6 else CHARCOAL,
        top if kind == "suit" else weighted(_TROUSERS, shares.trousers),
        weighted(_SHOES, shares.shoes),
    ]
