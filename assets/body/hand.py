"""Cut MakeHuman's left hand off, pose its fingers, and simplify it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from facewright.assets.body.rig import Rig
from facewright.synth.heads.openness import openness
from facewright.synth.render.normals import vertex_normals

FINGERS = "thumb", "index", "middle", "ring", "pinky"
VERTEX_COUNTS = 60, 260, 1000  # of each level of detail
STUB_M = 0.03  # how much of the forearm is kept; it narrows, so as to end inside the arm
_CURLED, _TUCKED = (75, 95, 55), (22, 35, 45)
# How far the fingers close up to the middle one, and the degrees by which each finger's three joints bend.
SHAPES = {
    "open": (-0.15, (-12, -5, -5), (-8, -3, 0), (-8, -3, 0), (-8, -3, 0), (-8, -3, 0)),
    "flat": (0.8, (-8, 5, 0), (-4, 2, 2), (-4, 2, 2), (-3, 3, 2), (-2, 3, 2)),
    "relaxed": (0.6, (0, 8, 10), (4, 14, 8), (8, 20, 10), (12, 24, 12), (15, 28, 14)),
    "grip": (0.7, (12, 12, 20), (22, 38, 22), (26, 42, 24), (28, 42, 24), (30, 40, 22)),
    "fist": (0.8, _TUCKED, _CURLED, _CURLED, _CURLED, _CURLED),
    "point": (0.6, (5, 10, 10), (0, 4, 4), (55, 85, 45), _CURLED, _CURLED),
    "vee": (-0.4, _TUCKED, (-8, 0, 0), (-8, 0, 0), _CURLED, _CURLED),
}


def build_hand(rig: Rig) -> dict[str, Any]:
    """Return the arrays of a `rig`'s left hand, from its wrist, with y along the fingers and z out of the palm."""
    wrist = rig.joint("l-hand")
    index, middle, pinky = (rig.joint(f"l-finger-{finger}-1") - wrist for finger in (2, 3, 5))
    along = _unit(middle)
    across = _unit(np.cross(along, np.cross(index, pinky) * -np.sign(np.cross(index, pinky)[0])))
    frame = np.stack([across, along, np.cross(across, along)], 1)
    rest = (rig.base - wrist) @ frame
    joints = np.array([[rig.joint(f"l-finger-{f}-{j}", rest) for j in (1, 2, 3, 4)] for f in range(1, 6)])
    weights = np.array([[rig.weights[f"{finger}_0{j}_l"] for j in (1, 2, 3)] for finger in FINGERS])
    triangles = rig.triangles[((rig.base[:, 0] > 0.35) & (rest[:, 1] > -STUB_M))[rig.triangles].all(1)]
    stub = np.clip((0.003 - rest[:, 1:2]) / STUB_M, 0, 1)
    rest = rest * (1 - stub * (0.75, 0.5, 0.75))
    shapes = np.array([_posed(rest, joints, weights, *shape) for shape in SHAPES.values()], np.float32)

    normals = vertex_normals(rest.astype(np.float32), triangles.astype(np.int32, "C"))
    from_tips = np.linalg.norm(rest[:, None] - joints[:, 3], axis=2).min(1)
    palm = np.clip(2 * normals[:, 2] + 0.3, 0, 1) * np.clip(rest[:, 1] / 0.02, 0, 1)
    pale = np.maximum(palm, (from_tips < 0.013) * (normals[:, 2] < -0.3))  # the palm and the nails
    used, compact = np.unique(triangles, return_inverse=True)
    shapes, pale, triangles = shapes[:, used], pale[used], compact.reshape(-1, 3).astype(np.int32)
    exposed = np.array([openness(shape.copy(), triangles) for shape in shapes])
    exposed = np.maximum(exposed, shapes[..., 1] < 0.01)
    stored: dict[str, Any] = {"hand_shapes": np.array(list(SHAPES))}
    for level in reversed(range(len(VERTEX_COUNTS))):
        triangles = _simplified(shapes, triangles, VERTEX_COUNTS[level])
        used, compact = np.unique(triangles, return_inverse=True)
        stored |= {
            f"hand{level}_vertices": shapes[:, used].copy(),
            f"hand{level}_triangles": compact.reshape(-1, 3).astype(np.int32),
            f"hand{level}_openness": exposed[:, used].astype(np.float32, "C"),
            f"hand{level}_pale": pale[used].astype(np.float32),
        }
    return stored


def _unit(vector: NDArray[np.float64]) -> NDArray[np.float64]:
    return vector / np.linalg.norm(vector)


def _posed(
    rest: NDArray[np.float64], joints: NDArray[np.float64], weights: NDArray[np.float64], closed: float, *bends: Any
) -> NDArray[np.float64]:
    """Linear blend skinning of the fingers."""
    posed, directions = rest.copy(), joints[:, 3] - joints[:, 0]
    headings = np.arctan2(directions[:, 0], directions[:, 1])
    for finger, degrees in enumerate(bends):
        towards = joints[4, 0] - joints[0, 2] + (0, 0, 0.03) if finger == 0 else (0, 0, 1)
        axis = _unit(np.cross(directions[finger], towards))
        swing = Rotation.from_rotvec([0, 0, closed * (headings[finger] - headings[2]) * (1 if finger else 0.4)])
        for bone in range(3):
            moved = rest
            for joint in reversed(range(bone + 1)):
                pivot = joints[finger, joint]
                moved = Rotation.from_rotvec(axis * degrees[joint], degrees=True).apply(moved - pivot) + pivot
            moved = swing.apply(moved - joints[finger, 0]) + joints[finger, 0]
            posed += weights[finger, bone][:, None] * (moved - rest)
    return posed


def _simplified(shapes: NDArray[np.float32], triangles: NDArray[np.int32], count: int) -> NDArray[np.int32]:
    """Collapse edges until `count` vertices are left, by Garland and Heckbert's error summed over the `shapes`."""
    points = np.concatenate([shapes, np.ones_like(shapes[..., :1])], -1).astype(float)
    a, b, c = np.moveaxis(points[:, triangles, :3], 2, 0)
    normals = np.cross(b - a, c - a)
    normals /= np.sqrt(np.linalg.norm(normals, axis=-1, keepdims=True))
    planes = np.concatenate([normals, -np.vecdot(normals, a)[..., None]], -1)
    quadrics = np.zeros((shapes.shape[1], len(shapes) * 16))
    np.add.at(quadrics, triangles, np.einsum("sti,stj->tsij", planes, planes).reshape(len(triangles), 1, -1))
    squares = np.einsum("svi,svj->vsij", points, points).reshape(len(quadrics), -1)
    while len(np.unique(triangles)) > count:
        edges = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        costs = np.vecdot(quadrics[edges].sum(1), squares[edges[:, 1]])
        touched: set[int] = set()
        for gone, kept in edges[np.argsort(costs)[: len(edges) // 40 + 8]].tolist():
            around = [set(triangles[(triangles == end).any(1)].flat) for end in (gone, kept)]
            if not touched or (touched.isdisjoint((gone, kept)) and len(around[0] & around[1]) <= 4):
                touched |= around[0]
                quadrics[kept] += quadrics[gone]
                triangles = np.where(triangles == gone, kept, triangles)
                triangles = triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]
    return triangles
