"""Where the reference points and landmarks lie on the mean head, in millimetres. The right side mirrors the left."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.face_points import MIRRORED_LANDMARKS, POINT_NAMES, mirrored_name
from facewright.synth.heads.anchoring import anchor
from facewright.synth.heads.points import Anchors

# Pairs are x and y, seen from the front. Triples are moved to the nearest skin.
POINTS = {
    "left_eyebrow": (31, 20), "nose_bridge": (0, 1), "nose": (0, -35), "left_nostril": (10, -42.3),
    "left_mouth_corner": (24.9, -67.6), "upper_lip": (0, -63), "lower_lip": (0, -74), "left_cheek": (42, -35),
    "left_eye": (31.5, 4.8),
}  # fmt: skip
# These places follow iBUG's labellers: README.md says how they were found.
LANDMARKS = {
    8: (0, -114, -3), 9: (19.5, -113, -9), 10: (37.5, -102, -23), 11: (51, -89, -38), 12: (61, -75, -52),
    13: (66, -57.5, -63), 14: (69, -38, -63), 15: (71.5, -19.5, -64), 16: (74.5, -0.5, -67),
    22: (10.7, 17.8), 23: (21.9, 23), 24: (33.7, 24.5), 25: (45.4, 21.6), 26: (55, 13.4),
    27: (0, 4.9), 28: (0, -7), 29: (0, -18.8), 30: (0, -32.3), 33: (0, -48.8), 34: (6, -46.7), 35: (12.9, -44),
    42: (18.7, -1.5), 43: (25.9, 3.5), 44: (34.4, 4.7), 46: (35.4, -4.2), 47: (27.2, -4.5),
    51: (0, -61.3), 52: (5.7, -59.7), 53: (14.1, -60.6), 54: (25.4, -67.9), 55: (14.8, -74.9), 56: (6, -78.5),
    57: (0, -79.6), 62: (0, -67.6, 16), 63: (5.7, -67.4, 15.4), 65: (5.9, -68.8, 14.5), 66: (0, -69, 15),
}  # fmt: skip
# Points within an opening: the x and y of each, and three places around the opening whose vertices carry it.
EYE_CENTRE = (31.5, 0), ((31.4, 4.4, -0.5), (27.7, -3.8, -1.5), (35.3, -4, -1.5))
IN_OPENINGS = {
    45: ((41.5, -0.6), ((44, -0.3, -3.8), (38, 4, 0), (38, -3.6, -1))),
    64: ((20.5, -67.8), ((24, -67.6, 3), (17, -66.5, 9), (17, -69, 8))),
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
