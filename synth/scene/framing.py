"""The camera's settings, and where they put each head."""

from dataclasses import dataclass
from typing import Annotated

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
    infrared: bool = False

    @property
    def camera(self) -> Camera:
        """The pinhole camera that has these settings."""
        return Camera(self.width, self.height, self.focal_mm / 36 * max(self.width, self.height))

    def place(self, head: Head, pose: Pose, camera: Camera, cell: CrowdCell) -> Transform:
        """Return `camera_from_head` for a `head` in a `pose`, whose box the `camera` sees near the `cell`'s centre."""
        middle, box_m = head.box
        box_px = cell.box_px or min(self.face_size * min(self.width, self.height), cell.largest_px)
        x, y = cell.x + self.shift_x * cell.width, cell.y + self.shift_y * cell.height
        focal_px = camera.focal_px_at(x, y)
        depth = max((self.distance_m or focal_px * box_m / box_px) * cell.farther, NEAREST_M)
        right, down, _ = (pose.rotation(camera.ray(x, y)) @ middle).tolist()
        ray = camera.ray(x - right * focal_px / depth, y - down * focal_px / depth)
        return Transform(pose.rotation(ray), ray * (depth / ray[2]))
