"""A photo's camera and the head's pose before it, as seven numbers that a fit can adjust one by one."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import PX_PER_M, SIDE_PX, FaceCrop
from facewright.synth.fitting.model import LinearShape
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.mesh import Mesh
from facewright.synth.render.transform import Transform

FREEDOMS = 7  # a turn about each axis, a shift in x and y, the log of `zoom`, and `nearness`
USUAL_NEARNESS, NEARNESS_SPREAD = 1.0, 0.5


@dataclass(frozen=True, eq=False)
class Viewpoint:
    rotation: NDArray[np.float64]  # from head axes to camera axes
    shift: NDArray[np.float64]  # (2,) metres
    zoom: float  # pixels to a metre at the head's origin
    nearness: float  # 1 / its distance, which sets the strength of the perspective alone

    @classmethod
    def guess(cls, face_crop: FaceCrop, points: NDArray[np.floating]) -> Self:
        """One that puts the middle of the head's (14, 3) points on that of the sitting's."""
        rotation = face_crop.pose.rotation(np.array([0.0, 0, 1]))
        shift = (face_crop.marks[:14].mean(0) - SIDE_PX / 2) / PX_PER_M - rotation[:2] @ points.mean(0)
        return cls(rotation, shift, PX_PER_M, USUAL_NEARNESS)

    def moved(self, step: NDArray[np.float64]) -> Self:
        rotation = cv2.Rodrigues(step[:3])[0] @ self.rotation
        nearness = min(max(self.nearness + step[6], 0.1), 4.0)
        return type(self)(rotation, self.shift + step[3:5], self.zoom * np.exp(np.clip(step[5], -0.3, 0.3)), nearness)

    @property
    def camera_from_head(self) -> Transform:
        return Transform(self.rotation, np.append(self.shift, 1 / self.nearness))

    @property
    def camera(self) -> Camera:
        return Camera(SIDE_PX, SIDE_PX, self.zoom / self.nearness)

    def world(self, mesh: Mesh) -> World:
        return World(self.camera, (PlacedMesh(mesh, self.camera_from_head),), self.camera_from_head.translation)

    def project(self, places: NDArray[np.floating]) -> NDArray[np.float64]:
        return self.camera.project(self.camera_from_head(places))

    def slopes(
        self, places: LinearShape, weights: NDArray[np.float64], along: NDArray[np.floating]
    ) -> NDArray[np.float32]:
        """(N, W + FREEDOMS): how far each place's pixel moves `along` its (N, 2) direction, by weight and freedom."""
        turned = places(weights) @ self.rotation.T
        shrink = 1 / (1 + self.nearness * turned[:, 2])
        offset = np.vecdot(along, turned[:, :2] + self.shift) * self.zoom * shrink
        by_place = np.column_stack([along * (self.zoom * shrink)[:, None], -offset * shrink * self.nearness])
        by_weight = ((by_place @ self.rotation).astype(np.float32)[:, None] @ places.modes)[:, 0]
        columns = by_weight, np.cross(turned, by_place), by_place[:, :2], offset, -offset * shrink * turned[:, 2]
        return np.column_stack(columns).astype(np.float32)
