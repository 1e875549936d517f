"""The creases and fullnesses that a face can have, on the left half of the mean head. Lengths are millimetres."""

from dataclasses import KW_ONLY, dataclass

# What deepens a crease. The first four belong to the person, and the others to the expression.
CAUSES = "rest", "aged", "old", "heavy", "smile", "lift", "frown", "squint", "purse"


@dataclass(frozen=True)
class Crease:
    """One line of the face.

    Attributes:
        family: The creases of a family are deep or shallow together.
        ends: Its first and last point, each an arc from the midline and a height.
        bow: How far its middle lies to the left of the straight way.
        widths: How far it reaches to the left and to the right.
        play: About how far it moves from person to person.
        rest: Its depth in any grown face. A fullness has negative depths.
        aged: The depth that it has gained by the age of 60.
        old: The further depth that it gains between 48 and 75.
        heavy: The depth that a heavy build adds.
        smile: The depth that a broad smile adds.
        lift: The depth that raised brows add.
        frown: The depth that lowered brows add.
        squint: The depth that narrowed eyes add.
        purse: The depth that pursed lips add.
        chance: The share of people who have it.
        sharp: 1 if it has a crisp bottom, and 0 if it is smooth.
        shade: How dark it is for its steepness.
    """

    family: str
    ends: tuple[float, float, float, float]
    bow: float
    widths: tuple[float, float]
    play: float
    _: KW_ONLY
    rest: float = 0.0
    aged: float = 0.0
    old: float = 0.0
    heavy: float = 0.0
    smile: float = 0.0
    lift: float = 0.0
    frown: float = 0.0
    squint: float = 0.0
    purse: float = 0.0
    chance: float = 1.0
    sharp: float = 1
    shade: float = 1.0


def _nose_and_mouth() -> list[Crease]:
    puckers = {"old": 0.12, "purse": 0.12}
    return [
        Crease("nasolabial", (15, -32, 35, -68), 2.2, (5, 8), 1.7, rest=0.1, aged=0.6, heavy=0.2, smile=0.7),
        Crease("nasolabial", (22, -42, 30, -86), 6, (4, 6), 1.8, aged=0.35, old=0.35, smile=0.75),
        Crease(
            "nasolabial", (20, -20, 50, -68), 3, (15, 9), 1.5, aged=-0.5, heavy=-0.4, smile=-0.8, sharp=0, shade=0.3
        ),
        Crease("smile lines", (40, -44, 36, -96), 7, (3.5, 4.5), 2.5, old=0.45, smile=0.6, chance=0.55),
        Crease("smile lines", (50, -40, 46, -88), 5, (3, 3), 3, old=0.3, smile=0.2, chance=0.35),
        Crease("dimples", (40, -56, 39, -74), 1.5, (4.5, 4.5), 2, rest=0.1, smile=1.2, chance=0.16),
        Crease("marionette", (25, -62, 35, -96), 2.5, (5.5, 9), 1.2, aged=0.35, old=0.95, heavy=0.1, chance=0.85),
        Crease("mouth corners", (20, -66.5, 34, -71), 0.7, (5.5, 6.5), 0.4, rest=0.45, aged=0.45, sharp=0),
        Crease("wings of the nose", (13, -28, 16, -47), 4.6, (4, 3.5), 0.3, rest=0.6, aged=0.1),
        Crease("parting of the lips", (-29, -67.6, 29, -67.6), 0, (5, 3.2), 0.1, rest=0.12, sharp=0, shade=1.5),
        Crease("ends of the lips", (12, -68, 29, -68), 0, (6, 7), 0.3, rest=0.3, sharp=0, shade=1.1),
        Crease("philtrum", (0, -47, 0, -62), 0, (4, 4), 0.2, rest=0.25, sharp=0, shade=0.5),
        Crease("philtrum", (3.5, -46, 6, -62), 0, (3, 3), 0.3, rest=-0.2, sharp=0, shade=0.2),
        Crease("lip border", (0, -57.6, 24, -65), 2, (1.6, 1.6), 0.1, rest=-0.16, sharp=0, shade=0.25),
        Crease("under the lip", (-20, -78, 20, -78), -4.5, (3, 4), 0.3, rest=0.18, sharp=0),
        Crease("chin crease", (-19, -89, 19, -89), 4, (4, 6), 1, rest=0.12, aged=0.25, purse=0.2),
        Crease("cleft", (0, -91, 0, -113), 0, (4.5, 4.5), 0.4, rest=0.4, chance=0.14, sharp=0, shade=0.5),
        Crease("hollow cheeks", (74, -26, 40, -70), -3, (14, 12), 3, aged=0.7, heavy=-0.8, chance=0.6, sharp=0),
        *(  # the fine lines of an old cheek run alongside the fold
            Crease("cheek lines", (x, y, x + slant, y - 26), 2.5, (1.3, 1.3), 3.5, old=0.13, chance=0.6)
            for x, y, slant in ((40, -28, 8), (50, -24, 5), (60, -22, 0), (46, -50, -3), (56, -48, -6), (66, -40, -6))
        ),
        Crease("jowls", (30, -84, 34, -112), 0, (8, 7), 2, old=0.9, chance=0.7, sharp=0),
        *(
            Crease("lip lines", (x, -50 - 0.25 * x, 1.1 * x, -61 - 0.2 * x), 0, (1.1, 1.1), 0.9, **puckers, chance=0.7)
            for x in (3, 7, 10.5, 14, 18)
        ),
    ]


def _eyes() -> list[Crease]:
    feet = {"aged": 0.17, "old": 0.17, "smile": 0.1, "squint": 0.2}
    fine = {"aged": 0.08, "old": 0.1, "squint": 0.1}
    return [
        Crease("lid crease", (16, 1.2, 48, 1.6), 6.6, (2.2, 2.2), 0.5, rest=0.75, aged=0.2),
        Crease("rims of the lids", (16, -1.5, 48, -0.5), 5.2, (2.2, 4), 0.1, rest=0.1, sharp=0, shade=6),
        Crease("rims of the lids", (19, -2, 48, -1), -2.8, (3, 1.8), 0.1, rest=0.1, sharp=0, shade=2),
        Crease("lid hollow", (13, 4, 46, 9), 4.5, (5, 4), 0.8, rest=0.2, aged=0.5, chance=0.6, sharp=0, shade=1.3),
        Crease("hood", (37, 8, 54, -3), 1.5, (2, 3), 0.7, aged=0.3, old=0.4, chance=0.7),
        Crease("lower lid", (19, -4.5, 47, -4.5), -4.6, (2, 2.6), 0.6, rest=0.22, aged=0.1, squint=0.35),
        Crease("tear trough", (14, -3, 38, -20), -2.5, (4.5, 7), 1, rest=0.32, aged=0.55, squint=0.15),
        Crease("eye bags", (19, -9, 54, -9), -8, (3, 5), 1.3, aged=0.4, old=0.55, squint=0.15, chance=0.8),
        Crease("eye bags", (17, -7, 50, -8), -4, (4, 5), 0.8, aged=-0.4, old=-0.5, chance=0.8, sharp=0, shade=0.3),
        Crease("malar groove", (26, -16, 54, -36), -2, (6, 7), 2, aged=0.25, old=0.5, chance=0.5),
        Crease("fine lines", (22, -8, 52, -7), -4.5, (1.2, 1.2), 1, **fine),
        Crease("fine lines", (30, -15, 58, -11), -4.5, (1.3, 1.3), 1.4, **fine, chance=0.7),
        Crease("fine lines", (34, -21, 62, -17), -4, (1.3, 1.3), 1.6, **fine, chance=0.5),
        *(
            Crease("crow's feet", (45, 0.25 * y - 1, 66 - 0.2 * abs(y), y), bow, (1.5, 1.7), 1.1, **feet, chance=0.85)
            for y, bow in ((9, -1), (2, 0.3), (-5, 1), (-12, 1.5), (-20, 2.5))
        ),
    ]


def _forehead() -> list[Crease]:
    lines = {"aged": 0.14, "old": 0.15, "lift": 0.3}
    return [
        *(
            Crease("forehead", (-16, y - 1.5, reach, y - 2), 3, (2.4, 2.8), 1.7, **lines, chance=0.8)
            for y, reach in ((33, 52), (41, 56), (49, 52), (57, 44))
        ),
        *(Crease("forehead", (26, y + 3, 62, y - 8), 3, (1.7, 1.7), 2, **lines, chance=0.45) for y in (30, 38, 46)),
        Crease("frown lines", (5, 7, 6, 27), -1.2, (4.5, 3), 1.5, aged=0.35, old=0.25, frown=0.7, chance=0.85),
        Crease("frown lines", (0, 10, 0, 30), 0, (2.8, 2.8), 0.6, aged=0.12, frown=0.2, chance=0.3),
        Crease("frown lines", (11, 16, 15, 30), -1, (3.5, 3), 1.4, old=0.15, frown=0.35, chance=0.4),
        Crease("root of the nose", (-9, 4, 9, 4), 1, (2, 2), 1.2, aged=0.08, old=0.12, frown=0.25, chance=0.6),
        Crease("root of the nose", (3, -2, 14, -15), 1, (1.6, 1.6), 1, frown=0.25, squint=0.1, chance=0.6),
    ]


def _neck_and_ears() -> list[Crease]:
    rings = {"rest": 0.03, "aged": 0.13, "old": 0.2, "heavy": 0.06}
    return [
        Crease("neck", (-30, -130, 110, -88), -12, (2.5, 2.5), 1.5, **rings, chance=0.7),
        Crease("neck", (-30, -142, 120, -108), -12, (2.5, 2.5), 2, **rings, chance=0.7),
        Crease("double chin", (-25, -119, 62, -94), -9, (4, 5), 1, old=0.25, heavy=0.3, chance=0.7),
        Crease("before the ear", (90, -10, 86, -48), 0, (1.6, 1.6), 2, old=0.3, chance=0.7),
    ]


def _lips() -> list[Crease]:
    """The fine upright lines of both lips."""
    faint = {"rest": 0.13, "aged": 0.05, "chance": 0.7, "shade": 0.75}
    return [
        Crease("lips", (0.9 * x, -68, 1.1 * x, y * (1 - (x / 25) ** 2) - 68), 0, (0.8, 0.8), 0.6, **faint)
        for x in (1, 3, 5, 7, 9, 11.5, 14, 16.5)
        for y in (8, -10.5)
    ]


CREASES = (*_nose_and_mouth(), *_eyes(), *_forehead(), *_neck_and_ears(), *_lips())
