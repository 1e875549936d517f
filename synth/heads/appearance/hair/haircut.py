"""Which hairstyle a person has, and its measurements."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from facewright.core.easing import ease
from facewright.core.streams import weighted
from facewright.synth.heads.look import Look

COILED = 0.72  # the curl from which hair stands out from the head instead of falling

Combing = Literal["forward", "parted", "back", "tied"]


@dataclass(frozen=True)
class Haircut:
    """A hairstyle's measurements, in metres on the mean head.

    Attributes:
        style: A value of `hair.style`.
        combing: Where the hair is combed: away from the whorl, away from a parting, backwards, or to a tie.
        top_m: The length of the hairs on top.
        sides_m: Their length at the sides and the back.
        top_depth_m: The thickness of the hair on top.
        side_depth_m: Its thickness at the sides.
        hem_m: The height at which hanging hair is cut, or None if it ends with the hairline.
        layers_m: How much shorter than the hem a lock may be.
        lift: How far the tips stand off the head, as a share of their length.
        quiff_m: Extra thickness above the forehead.
        clumping: How closely the tips of a lock gather.
        mess: How far locks stray from the combing, in radians.
        curl: From 0 for straight hair to 1 for tight coils.
        fringe: The share of the forehead that a fringe covers.
        parting_m: The parting's distance from the midline, towards the face's left.
        tucked: Whether hanging hair goes behind the right and the left ear.
        fade: How much scalp shows at the sides.
        flare_m: How much thicker hanging hair is at the jaw than at the temples.
        waves_m: How far hanging locks swing together from side to side.
        tie_m: The arc, down the back of the head, at which the hair is tied.
    """

    style: str
    combing: Combing
    top_m: float
    sides_m: float
    top_depth_m: float
    side_depth_m: float
    hem_m: float | None = None
    layers_m: float = 0.01
    lift: float = 0.0
    quiff_m: float = 0.0
    clumping: float = 0.45
    mess: float = 0.12
    curl: float = 0.0
    fringe: float = 0.0
    parting_m: float = 0.0
    tucked: tuple[bool, bool] = (False, False)
    fade: float = 0.0
    flare_m: float = 0.0
    waves_m: float = 0.0
    tie_m: float = 0.14

    @classmethod
    def of(cls, look: Look, baldness: float) -> Self:
        """Return the haircut of a `look` whose hair loss has reached this `baldness`."""
        hair, (african, asian, _) = look.hair, look.shape.ancestry
        curl = max(hair.curl, 0) ** (0.12 + (1 - african) ** 2 * (2.6 + 3 * asian))
        pick, side, parting, tuck, other_ear, *draws = look.random("haircut", "hair").random(10).tolist()
        style = _choose(look, curl, baldness, pick) if hair.style == "auto" else hair.style
        fields = _measurements(style, _length(look, style), hair.volume, draws)
        is_central = style in ("bob", "long", "braids", "locs") and parting < 0.4
        cut = cls(
            style,
            curl=max(curl, 0.9) if style == "afro" else curl,
            fringe=max(hair.fringe, 0) * (baldness < 0.15),
            parting_m=0.0 if is_central else float(np.sign(side - 0.4)) * (0.018 + 0.025 * parting),
            tucked=(tuck < 0.25, tuck < 0.25 if other_ear < 0.7 else tuck > 0.6),
            **fields,
        )
        return cut._with_curl()

    def _with_curl(self) -> Self:
        """Curls take more room and gather in ringlets, unless the hair is tied, plaited or cropped."""
        if self.style in ("buzz", "afro", "cornrows", "braids", "locs") or self.combing == "tied":
            return self
        body = self.curl**2 * (0.012 if self.hem_m is None else 0.03)
        return replace(
            self,
            top_depth_m=self.top_depth_m + 0.55 * body,
            side_depth_m=self.side_depth_m + body * (0.4 if self.hem_m is None else 1),
            clumping=self.clumping + 0.3 * self.curl,
            tucked=self.tucked if self.curl < 0.5 else (False, False),
        )


def _length_among_styles(look: Look) -> float:
    """Where `hair.length` lies: from -1 to 0 among short styles, and from 0 to 1 among long ones."""
    female_short = 0.08 + 0.5 * ease(42, 72, look.shape.age)
    short = female_short + (0.93 - female_short) * ease(0.35, 0.6, look.shape.sex)
    return (look.hair.length - short) / (short if look.hair.length < short else 1 - short)


def _length(look: Look, style: str) -> float:
    """How long the hair is for its `style`, from 0 to 1."""
    if look.hair.style != "auto" or style == "afro":
        return look.hair.length
    length = _length_among_styles(look)
    return length + 1 if length < 0 else length


def _choose(look: Look, curl: float, baldness: float, pick: float) -> str:
    """Pick a style by about the shares in which people with such hair wear them."""
    length, young, is_male = _length_among_styles(look), look.shape.age < 40, look.shape.sex > 0.5
    shares: dict[str, float]
    if baldness > 0.85:
        shares = {"bald": 3, "buzz": 1}
    elif baldness > 0.45:
        shares = {"buzz": 1, "crop": 1.5, "slicked": 1.5 * (curl < COILED), "side_part": 1.5 * (curl < COILED)}
    elif curl > COILED and length < 0:
        shares = {
            "buzz": 6 * (length < -0.4) * is_male,
            "crop": 3,
            "afro": 1.5 * (length > -0.4),
            "cornrows": 0.3 * young,
        }
    elif curl > COILED:
        shares = {"afro": 1.5, "braids": 2, "locs": 1 + 2 * is_male, "cornrows": 0.6, "bun": 2, "bob": 1.5, "long": 2}
    elif length < -0.88 and is_male:
        shares = {"buzz": 1}
    elif length < 0:
        shaggy = 2.5 * (length > -0.3) + 8 * (not is_male)
        shares = {"crop": 3, "side_part": 4, "slicked": 1.6, "spiky": 0.3 + 1.2 * young * is_male, "shaggy": shaggy}
    elif length < 0.3:
        shares = {"bob": 5, "shaggy": 1 + 6 * is_male, "ponytail": 1, "bun": 0.7}
    else:
        shares = {"long": 8, "ponytail": 1 + young, "bun": 1.2}
    return weighted(shares, pick)


def _measurements(style: str, length: float, volume: float, draws: list[float]) -> dict:
    """The fields of `Haircut` that a `style` sets. `draws` are uniform numbers, which tell two wearers apart."""
    a, b, c, d, e = draws

    def cut(combing: Combing, lengths_mm: tuple[float, float], depths_mm: tuple[float, float], **more: float) -> dict:
        names = "top_m", "sides_m", "top_depth_m", "side_depth_m"
        return dict(
            zip(names, np.divide([*lengths_mm, *depths_mm], 1000).tolist(), strict=True), combing=combing, **more
        )

    match style:
        case "buzz":
            return cut(
                "forward", (4 + 6 * length, 4), (1.5 + 2.5 * volume, 1.2), lift=0.3, clumping=0, fade=0.2 + 0.7 * a
            )
        case "crop":
            depths = 6 + 9 * volume + 4 * length, 3 + 4 * volume
            more = {"lift": 0.06 + 0.2 * b, "mess": 0.15 + 0.35 * c, "fade": 0.8 * a * a, "quiff_m": 0.008 * d}
            return cut(
                "forward" if e < 0.55 else "parted" if e < 0.8 else "back",
                (20 + 25 * length, 12 + 12 * length),
                depths,
                **more,
            )
        case "bald":
            return cut("back", (25, 14 + 20 * length), (5, 4 + 5 * volume), lift=0.1, mess=0.3, fade=0.3 * a)
        case "side_part":
            depths = 9 + 11 * volume + 4 * length, 5 + 8 * volume + 2 * length
            more = {"quiff_m": 0.012 * b, "lift": 0.06 * c, "mess": 0.06 + 0.2 * c, "fade": 0.6 * a**3}
            return cut("parted", (55 + 45 * length, 22 + 25 * length), depths, **more)
        case "slicked":
            depths = 7 + 11 * volume, 4 + 5 * volume
            return cut("back", (70 + 50 * length, 30 + 30 * length), depths, quiff_m=0.016 * b, fade=0.7 * a**3)
        case "spiky":
            more = {"lift": 0.25 + 0.3 * b, "clumping": 0.8, "mess": 0.5, "fade": 0.8 * a, "quiff_m": 0.008 * d}
            return cut("forward", (24 + 20 * length, 12), (7 + 7 * volume, 3 + 3 * volume), **more)
        case "shaggy":
            more = {"hem_m": -0.015 - 0.045 * b, "layers_m": 0.03, "lift": 0.08 * c, "mess": 0.2 + 0.25 * c}
            depths = 13 + 12 * volume, 9 + 10 * volume
            return cut("parted" if a < 0.6 else "forward", (85 + 40 * length, 70), depths, clumping=0.6, **more)
        case "bob":
            more = {"hem_m": -0.075 - 0.06 * length, "layers_m": 0.008 + 0.05 * a * a, "clumping": 0.25 + 0.3 * b}
            more |= {"flare_m": 0.016 * volume * c, "waves_m": 0.008 * max(2 * d - 1, 0)}
            return cut("parted", (500, 500), (8 + 10 * volume, 8 + 14 * volume), mess=0.06, **more)
        case "long":
            more = {"hem_m": -0.14 - 0.13 * length, "layers_m": 0.03 + 0.09 * a, "clumping": 0.3 + 0.4 * b}
            more |= {"flare_m": 0.034 * volume * (0.3 + 0.7 * c), "waves_m": 0.016 * max(1.5 * d - 0.5, 0)}
            return cut("parted", (600, 600), (8 + 11 * volume, 8 + 16 * volume), mess=0.05 + 0.1 * e, **more)
        case "afro":
            depth = 16 + 30 * length * (0.4 + volume)
            return cut("forward", (12, 12), (depth, depth * (0.6 + 0.4 * a)), lift=0.3, mess=3)
        case "cornrows":
            return cut("back", (5, 5), (1, 1), clumping=0, fade=0.5)
        case "braids" | "locs":
            more = {"hem_m": -0.06 - 0.2 * length, "layers_m": 0.04 + 0.05 * (style == "locs")}
            return cut("parted", (600, 600), (12 + 12 * volume, 12 + 14 * volume), mess=0.2, flare_m=0.016, **more)
    tie = 0.04 + 0.13 * e if style == "bun" else 0.09 + 0.1 * e
    return cut(
        "tied",
        (400, 400),
        (5 + 8 * volume, 4 + 4 * volume),
        tie_m=tie,
        clumping=0.3,
        mess=0.05,
        layers_m=0.1 + 0.12 * length,
    )
