"""The camera's settings, and where they put each head."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from facewright.core.face_points import BOX_PER_EYE_DISTANCE, POINT_NAMES
from facewright.core.limits import Within
from facewright.synth.heads.head import Head
from facewright.synth.render.camera import Camera
from facewright.synth.render.transform import Transform
from facewright.synth.scene.crowd import CrowdCell
from facewright.synth.scene.pose import Pose

NEAREST_M = 0.12  # no head comes closer to the camera than this

Side = Annotated[int, Within(8, 4096)]
Shift = Annotated[float, Within(-2, 2)]


@dataclass(frozen=True)
class Framing:
    """The `camera` keys of one view. `conf/scene.yaml` gives the meaning of each field."""

    width: Side = 128
    height: Side = 128
    focal_mm: Annotated[float, Within(10, 2000)] = 85.0
    face_size: Annotated[float, Within(0.01, 4)] = 0.5
    distance_m: Annotated[float, Within(0, 100)] = 0.0
    shift_x: Shift = 0.0
    shift_y: Shift = 0.0
    antialias: bool = True
    grey: bool = False

    @property
    def camera(self) -> Camera:
        """The pinhole camera that has these settings."""
        return Camera(self.width, self.height, self.focal_mm / 36 * max(self.width, self.height))

    def place(self, head: Head, pose: Pose, camera: Camera, cell: CrowdCell) -> Transform:
        """Return `camera_from_head` for a `head` in a `pose`, whose box the `camera` sees near the `cell`'s centre."""
        points = head.points.locate(head.mesh.vertices)[: len(POINT_NAMES)]
        box_m = BOX_PER_EYE_DISTANCE * math.dist(points[0], points[1])
        box_px = cell.box_px or min(self.face_size * min(self.width, self.height), cell.largest_px)
        depth = max((self.distance_m or camera.focal_px * box_m / box_px) * cell.farther, NEAREST_M)
        centre = np.array([cell.x + self.shift_x * cell.width, cell.y + self.shift_y * cell.height])
        origin = centre - (pose.rotation(camera.ray(*centre)) @ points.mean(0))[:2] * camera.focal_px / depth
        ray = camera.ray(*origin)
        return Transform(pose.rotation(ray), ray * depth / ray[2])
