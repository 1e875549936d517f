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

VIEW_PARAMETERS = 7  # a rotation about each axis, a shift in x and y, the log of `zoom`, and `inverse_distance`
INVERSE_DISTANCE_MEAN, INVERSE_DISTANCE_STD = 1.0, 0.5


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A perspective camera and a head's pose, with the image's scale kept apart from the strength of the perspective.

    Attributes:
        rotation: The (3, 3) rotation from head axes to camera axes.
        shift: The x and y of the head's origin in camera axes, in metres.
        zoom: The pixels to a metre at the head's origin.
        inverse_distance: 1 / the depth of that origin in metres. It changes the perspective alone.
    """

    rotation: NDArray[np.float64]
    shift: NDArray[np.float64]
    zoom: float
    inverse_distance: float

    @classmethod
    def initial(cls, face_crop: FaceCrop, points: NDArray[np.floating]) -> Self:
        """A viewpoint in the pose of the `face_crop`, with the head's (14, 3) `points` centred on the photo's."""
        rotation = face_crop.pose.rotation(np.array([0.0, 0, 1]))
        shift = (face_crop.keypoints[:14].mean(0) - SIDE_PX / 2) / PX_PER_M - rotation[:2] @ points.mean(0)
        return cls(rotation, shift, PX_PER_M, INVERSE_DISTANCE_MEAN)

    def moved(self, step: NDArray[np.float64]) -> Self:
        """The viewpoint after a `step` of its `VIEW_PARAMETERS` numbers, within plausible limits."""
        rotation = cv2.Rodrigues(step[:3])[0] @ self.rotation
        inverse_distance = min(max(self.inverse_distance + step[6], 0.1), 4.0)
        return type(self)(
            rotation, self.shift + step[3:5], self.zoom * np.exp(np.clip(step[5], -0.3, 0.3)), inverse_distance
        )

    @property
    def camera_from_head(self) -> Transform:
        """The transform from head axes to camera axes."""
        return Transform(self.rotation, np.append(self.shift, 1 / self.inverse_distance))

    @property
    def camera(self) -> Camera:
        """The camera that takes the face crop."""
        return Camera(SIDE_PX, SIDE_PX, self.zoom / self.inverse_distance)

    def world(self, mesh: Mesh) -> World:
        """What a renderer needs to draw a `mesh` from this viewpoint."""
        return World(self.camera, (PlacedMesh(mesh, self.camera_from_head),), self.camera_from_head.translation)

    def project(self, positions: NDArray[np.floating]) -> NDArray[np.float64]:
        """The (..., 2) pixels of (..., 3) `positions` in head axes."""
        return self.camera.project(self.camera_from_head(positions))

    def jacobian(
        self, positions: LinearShape, weights: NDArray[np.float64], along: NDArray[np.floating]
    ) -> NDArray[np.float32]:
        """The (N, W + VIEW_PARAMETERS) derivatives of projected points, by the weights and then by this viewpoint.

        Args:
            positions: The N points, in head axes.
            weights: The (W,) weights at which the derivatives are taken.
            along: For each point, the (N, 2) direction in the image along which its movement is measured.
        """
        rotated = positions(weights) @ self.rotation.T
        perspective = 1 / (1 + self.inverse_distance * rotated[:, 2])
        offset = np.vecdot(along, rotated[:, :2] + self.shift) * self.zoom * perspective
        by_position = np.column_stack(
            [along * (self.zoom * perspective)[:, None], -offset * perspective * self.inverse_distance]
        )
        by_weight = ((by_position @ self.rotation).astype(np.float32)[:, None] @ positions.modes)[:, 0]
        columns = (
            by_weight,
            np.cross(rotated, by_position),
            by_position[:, :2],
            offset,
            -offset * perspective * rotated[:, 2],
        )
        return np.column_stack(columns).astype(np.float32)
