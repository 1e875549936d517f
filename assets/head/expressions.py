"""The shapes of a smile, modelled anew, and a few others mended. Lengths are millimetres on the left side.

MakeHuman's own smile curls the corners up and leaves the cheeks flat. A real one draws the lips back over the teeth,
which thins them, and heaps the cheek up behind a fold.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator, RBFInterpolator

from facewright.assets.head.bust import Bust
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.render.normals import vertex_normals

Offsets = NDArray[np.float64]
Moves = dict[tuple[float, float], tuple[float, float, float]]  # from x and y, seen from the front, to an offset

SMILE: Moves = {
    # Where the lips meet, then the edges of the upper and the lower lip.
    (0, -68): (0, 1.6, -2.6), (8, -68): (2.6, 2.1, -3.1), (16, -68): (5.3, 4.2, -5.2), (24.5, -67.6): (7.6, 8.8, -9),
    (0, -60.5): (0, 0.6, -3.4), (6.5, -58.7): (2, 0.6, -3.6), (14, -60.5): (4.6, 3.1, -5), (21, -64): (6.8, 6.7, -7.6),
    (0, -79): (0, 2.9, -2.8), (8, -78.3): (2.3, 3.1, -3.1), (15, -75.5): (4.6, 4.8, -4.8),
    # The nose widens, and its tip dips.
    (0, -48): (0, 0, -0.9), (0, -33): (0, -0.6, -0.3), (10, -44): (1.3, 0.8, -1.2), (17, -39): (2.2, 1.9, -1.2),
    (9, -28): (0.4, 0.3, 0), (0, -15): (0, 0, 0), (20, -52): (4.4, 3, -4.4),
    # The cheek.
    (31, -66): (6.6, 8.2, -6), (32, -47): (3.2, 5.4, 2), (41, -58): (4.2, 6.2, 1), (24, -28): (0.8, 2.8, 1.6),
    (37, -30): (1.4, 4.2, 3.2), (50, -40): (2.8, 4.2, 2.4), (55, -62): (2.6, 3.4, 0), (54, -18): (1, 1.8, 1.2),
    (32, -15): (0.1, 1.4, 0.8), (68, -40): (1, 1.4, 0),
    # The chin is drawn taut.
    (0, -91): (0, 1.2, -0.2), (0, -108): (0, 0, 0.8), (23, -88): (2.2, 3, -2), (40, -84): (1.2, 3.2, -1.2),
    (22, -106): (0, 0.8, 0),
}  # fmt: skip
CHEEK_RAISE: Moves = {
    (31, -4.3): (-0.3, 1.6, 0.5), (39, -3.6): (-0.5, 1.5, 0.5), (24, -3.5): (-0.2, 1, 0.4),
    (31, -10): (-0.3, 2, 1.5),
    (32, -17): (-0.2, 2.2, 0.4), (44, -12): (-0.6, 2.2, 1), (38, -28): (0, 2.2, 1.6), (53, -18): (-0.2, 2, 1.2),
    (50, 0): (-0.8, 0.5, 0.3), (44, 0): (-0.4, 0.3, 0), (32, 4.6): (0, -0.7, 0), (40, 10): (-0.2, -0.9, 0.2),
    (22, -24): (0, 1, 0.5), (36, -48): (0.2, 1.2, 0.6), (19, -1): (0, 0, 0), (8, -10): (0, 0, 0), (0, -30): (0, 0, 0),
    (14, -42): (0, 0.2, 0), (0, -65): (0, 0, 0), (24, -68): (0, 0.3, 0), (50, -75): (0, 0, 0), (72, -30): (0, 0, 0),
    (20, 20): (0, 0, 0), (50, 25): (0, 0, 0), (0, -100): (0, 0, 0),
}  # fmt: skip
STILL_ABOVE = (0, 0), (18, -3), (31, -4), (44, -2), (64, 4), (0, 30), (40, 30), (80, -70), (50, -120), (0, -135)

# The nasolabial fold, from the chin to the nose's wing: its height, its distance from the midline, its depth.
FOLD_Y, FOLD_X, FOLD_DEPTH = (
    (-96, -80, -68, -58, -47, -37, -28),
    (24, 31, 33, 31, 25, 18, 15),
    (0, 0.8, 1.6, 2, 1.9, 1, 0),
)
CORNER_X, LIPS_Y = 25, -68
UP_SQUINT = 0.6  # the lower lid follows an upward gaze, by this share of a squint
SQUINT_BLINK = 0.2  # the muscle that lifts the lower lid also lowers the upper, by this share of a blink


def remodelled(bust: Bust, shapes: dict[str, Offsets]) -> dict[str, Offsets]:
    """Return new offsets for some of MakeHuman's `shapes` of the `bust`, by ARKit name."""
    places = 1000 * bust.vertices.astype(float)
    x, y, z = places.T
    side, soft = np.abs(x), np.ones(len(places))
    soft[np.concatenate([bust.tongue, *bust.teeth, bust.triangles[bust.tissues == Tissue.EYE].ravel()])] = 0
    soft *= _curve(z, (-75, -30), (0, 1)) * _curve(y, (-135, -115, 15, 30), (0, 1, 1, 0))
    drop = shapes["jawOpen"][:, 1]
    corner = np.linalg.norm(places - (CORNER_X, LIPS_Y, 2), axis=1).argmin()
    is_lower = np.where(np.abs(y - LIPS_Y) < 4, drop < drop[corner], y < LIPS_Y)
    fold = _fold(bust)

    smile = _interpolated(SMILE | dict.fromkeys(STILL_ABOVE, (0, 0, 0)), places) * _curve(y, (-12, -4), (1, 0))[:, None]
    # A lip leaves the teeth evenly and turns only near the corner, so that the opening is no diamond.
    lift = _curve(side, (0, 10, 17, 22, CORNER_X), (1, 0.98, 0.76, 0.34, 0)) * _curve(
        y, (-66, -58, -48, -38), (1, 0.96, 0.3, 0)
    )
    beside = np.exp(-(((side - 22) / 13) ** 2) - ((y + 44) / 15) ** 2)  # the nose's wing and the cheek rise with it
    sink = _curve(side, (0, 8, 16, 22, CORNER_X), (1, 0.95, 0.74, 0.34, 0)) * _curve(
        y, (-108, -92, -79, -70), (0, 0.45, 1, 1)
    )
    both = {
        "mouthSmile": smile + fold,
        "cheekSquint": _interpolated(CHEEK_RAISE, places),
        "mouthUpperUp": np.outer(lift * ~is_lower, (0, 5.7, -0.4)) + np.outer(beside, (0, 1.8, 0.5)) + 0.3 * fold,
        "mouthLowerDown": np.outer(sink * is_lower, (0, -7, 0.6)),
    }
    left = _curve(x, (-14, 14), (0, 1))
    # MakeHuman's open jaw pulls the lower lip into a V.
    rounding = _curve(side, (0, 8, 15, 21, CORNER_X), (-0.3, 0.3, 1, 0.8, 0)) * _curve(y, (-95, -76), (0, 1)) * is_lower
    new = {"jawOpen": shapes["jawOpen"] + np.outer(rounding * soft, (0, -3.2, -1)) / 1000}
    for suffix, share in (("Left", left), ("Right", 1 - left)):
        new |= {name + suffix: offsets * (soft * share)[:, None] / 1000 for name, offsets in both.items()}
        new[f"eyeSquint{suffix}"] = shapes[f"eyeSquint{suffix}"] + SQUINT_BLINK * shapes[f"eyeBlink{suffix}"]
        new[f"eyeLookUp{suffix}"] = shapes[f"eyeLookUp{suffix}"] + UP_SQUINT * shapes[f"eyeSquint{suffix}"]
    return new


def _curve(values: NDArray[np.float64], knots: tuple[float, ...], levels: tuple[float, ...]) -> NDArray[np.float64]:
    """A smooth function through the `levels` at the `knots`, which is level beyond them."""
    spline = PchipInterpolator([knots[0] - 1, *knots, knots[-1] + 1], [levels[0], *levels, levels[-1]])
    return spline(values.clip(knots[0], knots[-1]))


def _interpolated(moves: Moves, places: NDArray[np.float64]) -> Offsets:
    """The thin-plate spline through the `moves` and their mirror images."""
    both = moves | {(-x, y): (-dx, dy, dz) for (x, y), (dx, dy, dz) in moves.items() if x}
    return RBFInterpolator(list(both), list(both.values()))(places[:, :2])


def _fold(bust: Bust) -> Offsets:
    """A furrow along the nasolabial line, with a ridge on the cheek's side of it."""
    x, y, _ = 1000 * bust.vertices.astype(float).T
    line = _curve(y, FOLD_Y, FOLD_X)
    outside = (np.abs(x) - line) / np.hypot(1, _curve(y + 0.5, FOLD_Y, FOLD_X) - _curve(y - 0.5, FOLD_Y, FOLD_X))
    profile = 0.8 * np.exp(-(((outside - 7) / 6) ** 2)) - np.exp(-(((outside + 0.5) / 3.2) ** 2))
    normals = vertex_normals(bust.vertices, bust.triangles[bust.tissues == Tissue.SKIN])
    return np.nan_to_num(normals) * (profile * _curve(y, FOLD_Y, FOLD_DEPTH) * (normals[:, 2] > 0))[:, None]
