"""How a head is turned."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.jit import kernel
from facewright.core.limits import Angle, Share
from facewright.synth.heads.head import Head
from facewright.synth.render.transform import Transform

CAMERA_FROM_FRONTAL = np.diag([1.0, -1.0, -1.0])
_NECK_M = np.array([0, -0.11, -0.115], np.float32)
_MOST_TWIST_DEG = 35


@dataclass(frozen=True)
class Pose:
    """Degrees, relative to the line of sight from the camera to the head's origin.

    Positive yaw turns the nose to the image's right, pitch up, and roll clockwise; applied in that order.
    """

    yaw_deg: Angle = 0.0
    pitch_deg: Angle = 0.0
    roll_deg: Angle = 0.0
    neck: Share = 0.0  # the share of the turn that is made at the neck, and not by the shoulders
    extra_yaw_deg: Angle = 0.0  # added to the yaw, so that a chance can give a few heads a far larger one

    @classmethod
    def of(cls, turn: NDArray[np.float64], neck: float) -> "Pose":
        """Return the pose that has this `turn`, of which the `neck` makes a share."""
        (_, a, _), (_, b, _), (c, d, e) = turn.tolist()
        yaw, pitch, roll = math.atan2(-c, e), math.atan2(-d, math.hypot(c, e)), math.atan2(a, b)
        return cls(math.degrees(yaw), math.degrees(pitch), math.degrees(roll), neck)

    @property
    def turn(self) -> NDArray[np.float64]:
        """The rotation from the axes of the turned head to those of a head that is not turned."""
        return _turn(self.yaw_deg, self.pitch_deg, self.roll_deg)

    def summed(self) -> "Pose":
        """Return this pose with its extra yaw added to its yaw, which then lies between -180 and 180."""
        if not self.extra_yaw_deg:
            return self
        return replace(self, yaw_deg=math.remainder(self.yaw_deg + self.extra_yaw_deg, 360), extra_yaw_deg=0.0)

    def rotation(self, ray: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the rotation from head axes to camera axes, for a head along the unit vector `ray`."""
        x, y, z = ray.tolist()
        k = 1 / (1 + z)  # the shortest turn that takes the camera's axis to `ray`
        aimed = np.array([(1 - x * x * k, -x * y * k, x), (-x * y * k, 1 - y * y * k, y), (-x, -y, z)])
        return aimed @ CAMERA_FROM_FRONTAL @ self.turn

    def head_from_torso(self) -> Transform:
        """Return the turn about the neck by which the body stays behind the head."""
        angles = (self.yaw_deg, self.pitch_deg, self.roll_deg)
        back = _turn(*(min(max(self.neck * angle, -_MOST_TWIST_DEG), _MOST_TWIST_DEG) for angle in angles)).T.copy()
        return about_neck(back)

    def bend(self, head: Head, head_from_torso: Transform) -> Head:
        """Return the `head` with its body turned back by `head_from_torso`. The skull and its points do not move."""
        if head.torso is None or self.neck == 0:
            return head
        back = head_from_torso.rotation
        return replace(head, mesh=replace(head.mesh, vertices=_swing(head.mesh.vertices, head.torso, back)))


def about_neck(rotation: NDArray[np.float64]) -> Transform:
    """Return the transform that makes a `rotation` about the neck, in head axes."""
    return Transform(rotation, _NECK_M - rotation @ _NECK_M)


@kernel
def _swing(
    vertices: NDArray[np.float32], weights: NDArray[np.float32], rotation: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Move each vertex by its weight's share of a rotation about the neck."""
    moved = vertices.copy()
    for v in range(len(vertices)):
        if weights[v] > 0:
            x, y, z = vertices[v, 0] - _NECK_M[0], vertices[v, 1] - _NECK_M[1], vertices[v, 2] - _NECK_M[2]
            for k in range(3):
                turned = rotation[k, 0] * x + rotation[k, 1] * y + rotation[k, 2] * z + _NECK_M[k]
                moved[v, k] += weights[v] * (turned - vertices[v, k])
    return moved


@lru_cache(2)
def _turn(yaw_deg: float, pitch_deg: float, roll_deg: float) -> NDArray[np.float64]:
    """In head axes: the product of the roll, the pitch and the yaw. One view asks for the same turns twice."""
    (sy, cy), (sp, cp), (sr, cr) = (
        (math.sin(a), math.cos(a)) for a in map(math.radians, (yaw_deg, pitch_deg, roll_deg))
    )
    return np.array([
        (cr * cy - sr * sp * sy, sr * cp, cr * sy + sr * sp * cy),
        (-sr * cy - cr * sp * sy, cr * cp, cr * sp * cy - sr * sy),
        (-cp * sy, -sp, cp * cy),
    ])  # fmt: skip
