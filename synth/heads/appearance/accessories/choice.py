"""Which accessories a person wears. Each function returns the kind, or an empty string for none."""

from collections.abc import Mapping
from dataclasses import dataclass

from facewright.core.streams import weighted
from facewright.synth.heads.look import Look


@dataclass(frozen=True)
class Headwear:
    """How common a kind of headwear is, and how it sits.

    Attributes:
        weights: How often it is chosen for women, and for men.
        front_m: The height of its edge above the eyes when it is pulled low, and when it is worn high.
        back_m: The height of its edge at the back of the head in those two cases.
        takes_headphones: Whether headphones fit over it.
        hides_earrings: Whether it hides the ears' lobes.
        encloses: Whether it holds all the hair, so that none hangs out below it.
        open_top: Whether the hair above its edge is seen, so that this cannot be left out.
        on_shoulders: Whether it goes around the neck and lies on the shoulders, where a collar would poke through.
        follows_jaw: Whether its strap or its cloth moves with the jaw.
        shades_face: Whether it stands far enough off the head to throw shade on the face.
    """

    weights: tuple[float, float]
    front_m: tuple[float, float]
    back_m: tuple[float, float]
    takes_headphones: bool = False
    hides_earrings: bool = False
    encloses: bool = False
    open_top: bool = False
    on_shoulders: bool = False
    follows_jaw: bool = False
    shades_face: bool = True


_DRAPED = {"hides_earrings": True, "encloses": True, "on_shoulders": True, "follows_jaw": True}
_SNUG = {"takes_headphones": True, "shades_face": False}
HEADWEAR = {
    "cap": Headwear((20, 36), (0.028, 0.06), (0.004, -0.014), takes_headphones=True),
    "beanie": Headwear((14, 12), (0.027, 0.06), (-0.055, -0.04), **_SNUG),
    "brimmed": Headwear((5, 8), (0.032, 0.06), (0.016, 0)),
    "sun_hat": Headwear((11, 4), (0.032, 0.06), (0.014, 0)),
    "peaked_cap": Headwear((2, 7), (0.03, 0.048), (0.016, 0.008)),
    "hard_hat": Headwear((2, 6), (0.036, 0.056), (0.014, 0.006), follows_jaw=True),
    "cycling_helmet": Headwear((3, 3), (0.034, 0.054), (0.006, -0.004), follows_jaw=True),
    "sports_helmet": Headwear((2, 5), (0.028, 0.044), (-0.06, -0.05), follows_jaw=True, hides_earrings=True),
    "military_helmet": Headwear((1, 4), (0.028, 0.044), (-0.04, -0.035), follows_jaw=True),
    "hood": Headwear((6, 6), (0.04, 0.07), (-0.2, -0.2), **_DRAPED),
    "headscarf": Headwear((22, 0.5), (0.036, 0.062), (-0.2, -0.2), **_DRAPED, shades_face=False),
    "turban": Headwear((3, 4), (0.036, 0.052), (-0.05, -0.04), encloses=True, shades_face=False),
    "headband": Headwear((6, 2), (0.032, 0.056), (-0.002, -0.018), **_SNUG, open_top=True),
    "bandana": Headwear((3, 2.5), (0.03, 0.056), (0, -0.02), **_SNUG),
}
# How often each kind is chosen for women, and for men.
_CLEAR_FRAMES = {
    "rectangular": (32, 36),
    "round": (12, 8),
    "wire": (20, 24),
    "half_rim": (11, 16),
    "rimless": (9, 10),
    "aviator": (2, 5),
    "cat_eye": (14, 0),
}
_DARK_FRAMES = {"rectangular": (36, 38), "round": (16, 6), "aviator": (20, 26), "cat_eye": (20, 0), "wrap": (8, 30)}
_HATS = {kind: headwear.weights for kind, headwear in HEADWEAR.items()}
_MASKS = {"surgical": (55, 55), "cloth": (28, 25), "respirator": (17, 20)}
_HEADPHONES = {"over_ear": (45, 50), "on_ear": (25, 20), "headset": (30, 30)}
_EARRINGS = {"stud": (45, 75), "hoop": (28, 24), "drop": (27, 1)}
_EARRING_LEANING = 0.9  # how much of the chance passes from men to women


def hat_of(look: Look) -> str:
    """Return the kind of headwear of a `look`."""
    return _kind(look, "hats", _HATS, look.hats.chance)


def wears_sunglasses(look: Look) -> bool:
    """Return whether the glasses of a `look`, if it has any, are dark."""
    return look.share("glasses.dark") < look.glasses.dark


def glasses_of(look: Look) -> str:
    """Return the kind of frame of a `look`'s glasses."""
    return _kind(look, "glasses", _DARK_FRAMES if wears_sunglasses(look) else _CLEAR_FRAMES, look.glasses.chance)


def mask_of(look: Look) -> str:
    """Return the kind of mask of a `look`."""
    return _kind(look, "masks", _MASKS, look.masks.chance)


def headphones_of(look: Look) -> str:
    """Return the kind of headphones of a `look`. There are none where its headwear is in their way."""
    kind = _kind(look, "headphones", _HEADPHONES, look.headphones.chance)
    return "" if kind and (hat := hat_of(look)) and not HEADWEAR[hat].takes_headphones else kind


def earrings_of(look: Look) -> str:
    """Return the kind of earrings of a `look`. There are none where its ears are covered."""
    chance = look.earrings.chance
    chance += _EARRING_LEANING * min(chance, 1 - chance) * min(max(4 * (0.5 - look.shape.sex), -1), 1)
    kind = _kind(look, "earrings", _EARRINGS, chance)
    if not kind or headphones_of(look):
        return ""
    return "" if (hat := hat_of(look)) and HEADWEAR[hat].hides_earrings else kind


def _kind(look: Look, group: str, weights: Mapping[str, tuple[float, float]], chance: float) -> str:
    if not chance or look.share(f"{group}.chance") >= chance:
        return ""
    if (asked := getattr(look, group).kind) != "auto":
        return asked
    return weighted({kind: pair[look.shape.sex > 0.5] for kind, pair in weights.items()}, look.share(f"{group}.kind"))
