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
from facewright.synth.scene.pose import Pose

NEAREST_M = 0.12  # no head comes closer to the camera than this

Side = Annotated[int, Within(8, 4096)]
Shift = Annotated[float, Within(-2, 2)]


@dataclass(frozen=True)
class Crowd:
    faces: Annotated[int, Within(0, 100)] = 1


@dataclass(frozen=True)
class Framing:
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
        return Camera(self.width, self.height, self.focal_mm / 36 * max(self.width, self.height))

    def place(self, head: Head, pose: Pose, camera: Camera, spot: "CrowdCell") -> Transform:
        """`camera_from_head`, which puts the box's centre close to the spot's, shifted."""
        points = head.points.locate(head.mesh.vertices)[: len(POINT_NAMES)]
        box_m = BOX_PER_EYE_DISTANCE * math.dist(points[0], points[1])
        box_px = min(self.face_size * min(self.width, self.height), spot.largest_px)
        depth = max((self.distance_m or camera.focal_px * box_m / box_px) * spot.farther, NEAREST_M)
        centre = np.array([spot.x + self.shift_x * spot.width, spot.y + self.shift_y * spot.height])
        origin = centre - (pose.rotation(camera.ray(*centre)) @ points.mean(0))[:2] * camera.focal_px / depth
        sight = camera.ray(*origin)
        return Transform(pose.rotation(sight), sight * depth / sight[2])


@dataclass(frozen=True)
class CrowdCell:
    """One head's share of the image: its centre and size in pixels."""

    x: float
    y: float
    width: float
    height: float
    largest_px: float = math.inf  # of its face's box
    farther: float = 1.0  # how many times as far away it stands as the camera's settings say


def crowd_cells(camera: Camera, count: int, rng: np.random.Generator) -> list[CrowdCell]:
    """The whole image for one head; for several, cells of a grid, jittered so that heads can overlap a little."""
    if count <= 1:
        return [CrowdCell(camera.width / 2, camera.height / 2, camera.width, camera.height)] * count
    columns = max(range(1, count + 1), key=lambda n: min(camera.width / n, camera.height / math.ceil(count / n)))
    rows = math.ceil(count / columns)
    width, height = camera.width / columns, camera.height / rows
    cells, jitters = rng.permutation(rows * columns)[:count].tolist(), rng.uniform(0.4, 0.6, (count, 2)).tolist()
    # Upper rows stand further back, so that their bodies pass behind the heads below.
    depths = [1.5 ** ((rows - 1 - cell // columns) / max(rows - 1, 1.5)) * rng.uniform(1, 1.1) for cell in cells]
    return [
        CrowdCell(
            (cell % columns + dx) * width,
            (cell // columns + dy) * height,
            width,
            height,
            0.56 * min(width, height),
            depth,
        )
        for cell, (dx, dy), depth in zip(cells, jitters, depths, strict=True)
    ]
