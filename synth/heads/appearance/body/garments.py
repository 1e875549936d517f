"""The cut of each kind of garment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from facewright.synth.heads.appearance.body import limbs
from facewright.synth.heads.appearance.body.panel import Fabric, Panel, Pattern, on_trunk
from facewright.synth.heads.appearance.body.tailor import BARE_NECK, CLOTH_M, HEM_M, JACKET_M, Neckline, Tailor

STYLES = 4  # of each kind
BUST_END_M = 0.31  # the level at which a body ends if no more can be seen
_SKIRT_M = 0.86
_DEGREES = np.arange(0, 181, 9)

Cut = tuple[Neckline, list[Panel]]


@dataclass(frozen=True)
class Garments:
    """The shape of what a person wears.

    Attributes:
        kind: A value of `clothes.kind`.
        style: Which of the kind's `STYLES` it is.
        sleeves: A key of `limbs.SLEEVES`.
        shorts: Whether the trousers end above the knee.
        scarf, necklace: Whether each is worn.
    """

    kind: str
    style: int = 0
    sleeves: str = "long"
    shorts: bool = False
    scarf: bool = False
    necklace: bool = False


@lru_cache(512)
def pattern_of(garments: Garments, detail: int, whole: bool, has_chest: bool) -> tuple[Neckline, Pattern]:
    """Return the line down to which the head's own skin shows, and the pattern of a body in these `garments`.

    Args:
        garments: What is worn.
        detail: The level of detail, from 0 to 2.
        whole: Whether the body goes on below the chest.
        has_chest: Whether the head's mesh has skin for a neckline to show.
    """
    tailor = Tailor(detail, np.inf if whole else BUST_END_M, garments.style)
    (degrees, levels), panels = _top(garments.kind, tailor)
    panels = [*panels, *_extras(tailor, garments.scarf, garments.necklace, levels[0])]
    shown, own = np.interp(_DEGREES, degrees, levels), np.interp(_DEGREES, *BARE_NECK)
    if (shown > own).any() or not has_chest:
        panels.append(tailor.skin((degrees, levels)))
    ease_m = 0.011 if garments.kind in ("suit", "blazer", "jacket", "hoodie") else 0.005
    panels += _arms(detail, garments.sleeves, ease_m, whole)
    if whole:
        trousers = "none" if garments.kind == "dress" else "short" if garments.shorts else "long"
        panels += _legs(detail, limbs.TROUSERS[trousers])
    neckline = tuple(_DEGREES.tolist()), tuple(np.minimum(shown, own).tolist())
    return neckline, Pattern.of(panels, smooth_seams=detail == 2)


@cache
def _top(kind: str, tailor: Tailor) -> Cut:
    return _CUTS[kind](tailor, tailor.style)


@cache
def _extras(tailor: Tailor, scarf: bool, necklace: bool, neckline_m: float) -> list[Panel]:
    if scarf:
        wound = tailor.roll(Fabric.ACCENT, ((0, 90), (0.015, 0)), 0.085, ((0, 90), (0.034, 0.026)), 0.22)
        levels = tailor.levels(0.03, 0.3)
        return [wound, tailor.strip(Fabric.ACCENT, levels, 0.03 + 0.1 * levels, 0.04, 0.022)]
    if necklace:
        return tailor.chain(max(0.55 * neckline_m, 0.015), (0.002, 0.003, 0.002, 0.007)[tailor.style])
    return []


@cache
def _arms(detail: int, sleeves: str, ease_m: float, whole: bool) -> list[Panel]:
    end = 3 if whole else 0.9
    return [panel for arm in limbs.ARMS for panel in limbs.arm(arm, detail, limbs.SLEEVES[sleeves], ease_m, end)]


@cache
def _legs(detail: int, trousers: float) -> list[Panel]:
    levels, heights = np.array([[HEM_M - 0.03], [0.59], [0.64]]), np.array([[-0.004], [-0.004], [-0.09]])
    seat = on_trunk(Fabric.TROUSERS, Tailor(detail, np.inf, 0).around(), levels, heights)
    return [seat, *limbs.leg(0, min(detail, 1), trousers), *limbs.leg(1, min(detail, 1), trousers)]


def _round(front_m: float, side_m: float) -> Neckline:
    degrees = np.linspace(0, 90, 7)
    levels = side_m + (front_m - side_m) * np.cos(np.radians(degrees)) ** 2
    return (*degrees.tolist(), 180), (*levels.tolist(), 0.5 * side_m - 0.004)


def _vee(front_m: float, side_m: float) -> Neckline:
    return (0, 18, 36, 54, 90, 180), (front_m, *(side_m + (front_m - side_m) * k for k in (0.6, 0.3, 0.12, 0)), -0.006)


def _banded(tailor: Tailor, neckline: Neckline, width_m: float, height_m: float = CLOTH_M) -> Cut:
    bodice = tailor.bodice(Fabric.TOP, neckline, HEM_M, height_m)
    return neckline, [bodice, *tailor.band(Fabric.TRIM, neckline, width_m, height_m)]


def _collared(
    tailor: Tailor, fabric: Fabric, collar: Fabric, open_m: float, placket_m: float, hem_m: float = HEM_M
) -> Cut:
    """A shirt that is unbuttoned down to the level `open_m`, or buttoned up if that is negative."""
    rise_m = 0.038 - 0.003 * tailor.style
    neckline: Neckline
    if open_m < 0:
        neckline, gap_deg, front_m = ((0.0, 180.0), (open_m, -0.02)), 2.0, open_m
    else:
        neckline, gap_deg, front_m = ((0, 18, 36, 54), (open_m, 0.4 * open_m, -0.002, -0.015)), 20 + 200 * open_m, 0.002
    panels = [tailor.bodice(fabric, neckline, hem_m), *tailor.collar(collar, rise_m, gap_deg, front_m, CLOTH_M)]
    return neckline, panels + (tailor.placket(fabric, open_m, placket_m) if placket_m else [])


def _t_shirt(tailor: Tailor, style: int) -> Cut:
    return _banded(tailor, _round(*((-0.008, -0.01), (0, -0.004), (0.015, 0.004), (0.045, 0.018))[style]), 0.014)


def _v_neck(tailor: Tailor, style: int) -> Cut:
    return _banded(tailor, _vee(*((0.03, -0.004), (0.045, 0), (0.06, 0.008), (0.085, 0.016))[style]), 0.012)


def _shirt(tailor: Tailor, style: int) -> Cut:
    return _collared(tailor, Fabric.TOP, Fabric.TOP, (-0.018, 0.025, 0.04, 0.058)[style], HEM_M)


def _polo(tailor: Tailor, style: int) -> Cut:
    return _collared(tailor, Fabric.TOP, Fabric.TRIM, (-0.012, 0.015, 0.03, 0.045)[style], 0.13)


def _under_jacket(tailor: Tailor, inner: Cut, closes_m: float, gap_m: float) -> Cut:
    collar = tailor.collar(Fabric.TOP, 0.02, 56, 0.004, JACKET_M + 0.004)
    return inner[0], [*inner[1], *tailor.jacket(closes_m, gap_m, 0.05), *collar]


def _suit(tailor: Tailor, style: int) -> Cut:
    top_m = -0.036 + 0.005 * style
    neckline, shirt = _collared(tailor, Fabric.SHIRT, Fabric.SHIRT, top_m, 0)
    return _under_jacket(tailor, (neckline, shirt + tailor.tie(top_m)), 0.24 + 0.03 * style, 0)


def _blazer(tailor: Tailor, style: int) -> Cut:
    if style < 2:
        return _under_jacket(tailor, _collared(tailor, Fabric.SHIRT, Fabric.SHIRT, 0.03 + 0.02 * style, 0.3), 0.3, 0.02)
    neckline = _round(0.005 if style == 2 else 0.05, -0.008)
    return _under_jacket(
        tailor,
        (neckline, [tailor.bodice(Fabric.SHIRT, neckline), *tailor.band(Fabric.SHIRT, neckline, 0.008)]),
        0.26,
        0.03 * (style - 2),
    )


def _jumper(tailor: Tailor, style: int) -> Cut:
    if style < 2:
        return _banded(tailor, _round(-0.014 + 0.014 * style, -0.014), 0.022, 0.007)
    neckline, shirt = _collared(tailor, Fabric.SHIRT, Fabric.SHIRT, (-0.02, 0.02)[style - 2], 0, 0.12)
    return neckline, shirt + _banded(tailor, _vee(0.03 * style, 0.002), 0.016, 0.007)[1]


def _roll_neck(tailor: Tailor, style: int) -> Cut:
    neckline, thickness = _round(-0.01, -0.01), ((0.0,), (0.009 + 0.003 * style,))
    roll = tailor.roll(Fabric.TOP, ((0, 180), (-0.014, -0.018)), 0.042 + 0.004 * style, thickness, 0.04 * style)
    return neckline, [tailor.bodice(Fabric.TOP, neckline, HEM_M, 0.005), roll]


def _hoodie(tailor: Tailor, style: int) -> Cut:
    neckline, middle = _round(0.005 * style, -0.005), ((0, 30, 90, 180), (0.034 + 0.004 * style, 0.02, 0.006, 0.02))
    hood = tailor.roll(Fabric.TOP, middle, 0.065, ((0, 20, 90, 180), (0.011, 0.02, 0.03, 0.05)), 0.15)
    cords = [tailor.strip(Fabric.FASTENING, tailor.levels(0.05, 0.17), x, 0.003, 0.013) for x in (-0.025, 0.028)]
    return neckline, [tailor.bodice(Fabric.TOP, neckline, HEM_M, 0.007), hood, *(cords if tailor.detail else [])]


def _jacket(tailor: Tailor, style: int) -> Cut:
    neckline = _round(0.008 * style - 0.008, -0.006)
    collar = tailor.collar(Fabric.TRIM, 0.04, 30 + 6 * style, -0.016, JACKET_M + 0.004)
    inner = [tailor.bodice(Fabric.SHIRT, neckline), *tailor.band(Fabric.SHIRT, neckline, 0.014)]
    closes_m, gap_m = ((0.09, 0), (0.2, 0.03), (0.3, 0.06), (0.15, 0))[style]
    return neckline, [*inner, *tailor.jacket(closes_m, gap_m, 0.008), *collar]


def _jersey(tailor: Tailor, style: int) -> Cut:
    return _banded(tailor, (_vee(0.03, -0.006), _round(-0.004, -0.008))[style % 2], 0.016 + 0.003 * style)


def _strapped(tailor: Tailor, front_m: float, strap_m: float, hem_m: float) -> Cut:
    levels = front_m, front_m + 0.001, front_m + 0.001, 0.076, 0.13, 0.175, 0.2, 0.2, 0.11, 0.1
    neckline = (0, 18, 36, 54, 63, 72, 81, 100, 125, 180), levels
    return neckline, [tailor.bodice(Fabric.TOP, neckline, hem_m, 0.005), *tailor.straps(Fabric.TOP, strap_m)]


def _vest(tailor: Tailor, style: int) -> Cut:
    return _strapped(tailor, 0.074 + 0.004 * style, 0.045 - 0.01 * style, HEM_M)


def _dress(tailor: Tailor, style: int) -> Cut:
    if style < 2:
        return _strapped(tailor, 0.085, 0.008 + 0.02 * style, _SKIRT_M)
    neckline = _round(0.03, 0.04) if style == 2 else _vee(0.085, 0.025)
    return neckline, [tailor.bodice(Fabric.TOP, neckline, _SKIRT_M)]


_CUTS: dict[str, Callable[[Tailor, int], Cut]] = {
    "t_shirt": _t_shirt,
    "v_neck": _v_neck,
    "shirt": _shirt,
    "polo": _polo,
    "suit": _suit,
    "blazer": _blazer,
    "jumper": _jumper,
    "roll_neck": _roll_neck,
    "hoodie": _hoodie,
    "jacket": _jacket,
    "jersey": _jersey,
    "vest": _vest,
    "dress": _dress,
}
