"""Where the reference points and landmarks lie on the mean head, in millimetres. The right side mirrors the left."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.face_points import MIRRORED_LANDMARKS, POINT_NAMES, mirrored_name
from facewright.synth.heads.attach import anchor
from facewright.synth.heads.points import Anchors

# Pairs are x and y, seen from the front. Triples are moved to the nearest skin.
POINTS = {
    "left_eyebrow": (31, 20), "nose_bridge": (0, 1), "nose": (0, -35), "left_nostril": (10, -42.3),
    "left_mouth_corner": (24.9, -67.6), "upper_lip": (0, -63), "lower_lip": (0, -74), "left_cheek": (42, -35),
    "left_eye": (31.5, 4.8),
}  # fmt: skip
# These places follow iBUG's labellers: README.md says how they were found.
LANDMARKS = {
    8: (0, -112, 1), 9: (18.5, -109.5, -3), 10: (35.5, -98.5, -17), 11: (49, -86, -32), 12: (58.5, -72.5, -46),
    13: (64.5, -56, -58), 14: (68, -37.5, -60), 15: (71, -19, -62), 16: (73, -0.5, -62),
    22: (11, 17.5), 23: (22.3, 22.1), 24: (33.8, 23.4), 25: (45, 21.1), 26: (54.1, 13),
    27: (0, 5.1), 28: (0, -6.1), 29: (0, -18.5), 30: (0, -33.2), 33: (0, -48.1), 34: (5.7, -45.9), 35: (11.6, -43.2),
    42: (18.2, -1.6), 43: (25.1, 3.4), 44: (33.7, 4.9), 46: (34.5, -4.5), 47: (26.1, -4.4),
    51: (0, -61.2), 52: (5.8, -58.7), 53: (13.7, -60.5), 54: (24.5, -67.6), 55: (14.1, -75.5), 56: (5.6, -78.5),
    57: (0, -79.2), 62: (0, -67.6, 16), 63: (4.8, -67.4, 15.6), 65: (5.6, -68.8, 14.5), 66: (0, -69, 15),
}  # fmt: skip
# Points within an opening: the x and y of each, and three places around the opening whose vertices carry it.
EYE_CENTRE = (31.5, 0), ((31.4, 4.4, -0.5), (27.7, -3.8, -1.5), (35.3, -4, -1.5))
IN_OPENINGS = {
    45: ((42, -0.5), ((44, -0.3, -3.8), (38, 4, 0), (38, -3.6, -1))),
    64: ((20, -67.8), ((24, -67.6, 3), (17, -66.5, 9), (17, -69, 8))),
}
JAW_STEPS = 12


def place_marks(vertices: NDArray[np.float32], skin: NDArray[np.int32]) -> dict[str, Anchors]:
    """The points, landmarks and jaw paths, fixed to the `skin`'s triangles on the mean head's `vertices`."""

    def locate(mark: tuple[float, ...], mirror: bool = False) -> NDArray[np.float64]:
        position = np.array(mark) / 1000
        position[0] *= -1 if mirror else 1
        return position if len(mark) == 3 else _from_front(vertices[skin], position)

    named = [
        locate(POINTS[name]) if name in POINTS else locate(POINTS[mirrored_name(name)], True) for name in POINT_NAMES
    ]
    points = anchor(vertices, skin, np.array(named))
    for row, sign in enumerate((-1, 1)):
        points.corners[row], points.weights[row] = _spanning(vertices, skin, *EYE_CENTRE, sign)

    places = LANDMARKS | {number: around[0] for number, (_, around) in IN_OPENINGS.items()}
    numbered = [locate(places[k]) if k in places else locate(places[MIRRORED_LANDMARKS[k]], True) for k in range(68)]
    landmarks = anchor(vertices, skin, np.array(numbered))
    for number, opening in IN_OPENINGS.items():
        for row, sign in ((number, 1), (MIRRORED_LANDMARKS[number], -1)):
            landmarks.corners[row], landmarks.weights[row] = _spanning(vertices, skin, *opening, sign)
    paths = [step for start in landmarks.locate(vertices)[:17] for step in _towards_front(vertices[skin], start)]
    return {"points": points, "landmarks": landmarks, "jaw_paths": anchor(vertices, skin, np.array(paths))}


def _spanning(
    vertices: NDArray[np.float32], skin: NDArray[np.int32], xy: ArrayLike, around: ArrayLike, sign: int
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The skin's vertices that are nearest to three places `around` an opening, and their weights that give `xy`."""
    on_skin, places = np.unique(skin), np.multiply(around, (sign, 1, 1)) / 1000
    corners = on_skin[np.linalg.norm(vertices[on_skin] - places[:, None], axis=2).argmin(1)]
    return corners, np.linalg.solve(
        np.vstack([vertices[corners, :2].T, np.ones(3)]), [*np.multiply(xy, (sign, 1)) / 1000, 1]
    )


def _towards_front(corners: NDArray[np.float32], start: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Level steps over the cheek or the chin, stopping short of the eye, the nose and the mouth."""
    end = np.interp(start[1], (-0.112, -0.09, -0.07, -0.03, -0.015, 0), (0.004, 0.014, 0.03, 0.034, 0.044, 0.048))
    shares = np.linspace(0, 1, JAW_STEPS)[1:] ** 1.7  # the cheek turns away quickly at first
    xs = start[0] + shares * (np.sign(start[0]) * min(end, abs(start[0])) - start[0])
    return [start, *(start if abs(start[0]) < 1e-3 else _from_front(corners, np.array([x, start[1]])) for x in xs)]


def _from_front(corners: NDArray[np.float32], xy: NDArray[np.float64]) -> NDArray[np.float64]:
    """The frontmost point of (T, 3, 3) triangles at this x and y."""
    x, y = np.moveaxis(corners[..., :2] - xy, -1, 0)
    areas = np.roll(x, -1, 1) * np.roll(y, -2, 1) - np.roll(x, -2, 1) * np.roll(y, -1, 1)
    hit = (areas >= -1e-12).all(1) & (areas.sum(1) > 1e-12)
    return np.array([*xy, ((areas * corners[..., 2]).sum(1)[hit] / areas.sum(1)[hit]).max()])
