"""Where the reference points and landmarks lie on the mean head, in millimetres. The right side mirrors the left."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import MIRRORED_LANDMARKS, POINT_NAMES, mirrored_name
from facewright.synth.heads.attach import anchor
from facewright.synth.heads.points import Anchors

# Pairs are x and y, seen from the front. Triples are moved to the nearest skin.
POINTS = {
    "left_eyebrow": (31, 20), "nose_bridge": (0, 1), "nose": (0, -35), "left_nostril": (10, -42.3),
    "left_mouth_corner": (24.9, -67.6), "upper_lip": (0, -63), "lower_lip": (0, -74), "left_cheek": (42, -35),
    "left_eye": (31.5, 4.8),
}  # fmt: skip
LANDMARKS = {
    8: (0, -111, 1), 9: (17, -109.5, -4), 10: (31, -103, -15), 11: (44, -92, -30), 12: (55, -78, -44),
    13: (62, -61, -57), 14: (67, -42, -60), 15: (71, -22, -62), 16: (73, -2, -62),
    22: (11, 16.5), 23: (21, 20.5), 24: (32, 22), 25: (43, 21), 26: (53, 14.5),
    27: (0, 1), 28: (0, -11), 29: (0, -23), 30: (0, -35), 33: (0, -48.5), 34: (6.5, -48.3), 35: (13, -46.3),
    42: (19.3, -1.3), 43: (27, 3.9), 44: (36, 4.6), 45: (44, -0.3), 46: (36, -4.1), 47: (27, -3.9),
    51: (0, -59.3), 52: (6.5, -58.3), 53: (15.5, -61.3), 54: (24.9, -67.6), 55: (16.5, -74.6), 56: (8, -78.5),
    57: (0, -79.3), 62: (0, -67.6, 16), 63: (7, -67.3, 15), 64: (21.5, -66.8, 5), 65: (7, -68.8, 14), 66: (0, -69, 15),
}  # fmt: skip
JAW_STEPS = 12


def place_marks(vertices: NDArray[np.float32], skin: NDArray[np.int32]) -> dict[str, Anchors]:
    def locate(mark: tuple[float, ...], mirror: bool = False) -> NDArray[np.float64]:
        position = np.array(mark) / 1000
        position[0] *= -1 if mirror else 1
        return position if len(mark) == 3 else _from_front(vertices[skin], position)

    named = [
        locate(POINTS[name]) if name in POINTS else locate(POINTS[mirrored_name(name)], True) for name in POINT_NAMES
    ]
    points = anchor(vertices, skin, np.array(named))
    for row, sign in enumerate((-1, 1)):  # an eye's centre lies on a triangle that spans the lids
        lids = np.array([(31.4, 4.4, -0.5), (27.7, -3.8, -1.5), (35.3, -4, -1.5)]) * (sign, 1, 1) / 1000
        on_skin = np.unique(skin)
        points.corners[row] = on_skin[np.linalg.norm(vertices[on_skin] - lids[:, None], axis=2).argmin(1)]
        corners = np.vstack([vertices[points.corners[row], :2].T, np.ones(3)])
        points.weights[row] = np.linalg.solve(corners, (sign * 0.0315, 0, 1))

    numbered = [
        locate(LANDMARKS[k]) if k in LANDMARKS else locate(LANDMARKS[MIRRORED_LANDMARKS[k]], True) for k in range(68)
    ]
    landmarks = anchor(vertices, skin, np.array(numbered))
    paths = [step for start in landmarks.locate(vertices)[:17] for step in _towards_front(vertices[skin], start)]
    return {"points": points, "landmarks": landmarks, "jaw_paths": anchor(vertices, skin, np.array(paths))}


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
