"""Pictures of a mesh from any side, and the way back from their pixels to the mesh file's coordinates."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.alignment import Similarity, head_from_file
from facewright.synth.heads.openness import openness
from facewright.synth.heads.readers.textures import is_colored
from facewright.synth.heads.registration import mean_points
from facewright.synth.render.backends import view_of
from facewright.synth.render.camera import Camera
from facewright.synth.render.cpu import CpuBackend
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Mesh
from facewright.synth.render.transform import Transform
from facewright.synth.scene.pose import Pose

AHEAD = np.array([0.0, 0.0, 1.0])
_DISTANCE_M = 0.9
_WHOLE_M, _FACE_M = 0.34, 0.28  # how wide a picture is
_BACKGROUND = 110


@dataclass(frozen=True, eq=False)
class MeshImage:
    """One view of a mesh: the `world` to render, and the transform `camera_from_file` into its camera's axes."""

    world: World
    camera_from_file: Similarity

    def image(self, up_deg: float = 0) -> NDArray[np.uint8]:
        """(S, S, 3) pixels, lit from the front and a little from above, which is `up_deg` clockwise from the top."""
        up, camera = math.radians(up_deg), self.world.camera
        azimuth, elevation = math.sin(up), math.cos(up)
        lights = [
            Light("ambient", 0.15),
            Light("sky", 0.35, azimuth_deg=60 * azimuth, elevation_deg=60 * elevation),
            Light("directional", 0.65, azimuth_deg=25 * azimuth, elevation_deg=25 * elevation),
        ]
        background = np.full((camera.height, camera.width, 3), _BACKGROUND, np.uint8)
        return view_of(CpuBackend(), self.world).shade(lights, background)

    def depths(self, pixels: NDArray[np.float64]) -> NDArray[np.float32]:
        """The camera z of the surface at (N, 2) pixels, and 0 where there is none."""
        columns, rows = np.clip(pixels, 0, self.world.camera.width - 1).astype(int).T
        return view_of(CpuBackend(), self.world).depth[rows, columns]

    def rays(self, pixels: NDArray[np.float64]) -> NDArray[np.float64]:
        """The (N, 3) rays through (N, 2) `pixels` in camera axes, each reaching z = 1."""
        return np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(self.world.camera.matrix).T

    def pixels(self, positions: NDArray[np.float64]) -> NDArray[np.float64]:
        """Where (N, 3) `positions` in the file's coordinates appear in the image."""
        return self.world.camera.project(self.camera_from_file(positions))


@dataclass(frozen=True, eq=False)
class MeshViewer:
    """A `mesh` that `viewer_from_file` has scaled to about a head's size and centred. Pictures are `span_m` wide."""

    mesh: Mesh
    viewer_from_file: Similarity
    span_m: float

    @classmethod
    def of(cls, mesh: Mesh) -> Self:
        """View the whole of a `mesh` that is in its file's coordinates. Specks far from the rest may fall outside."""
        corners = mesh.vertices[mesh.triangles].astype(float)
        areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) + 1e-300
        spots, weights = corners.reshape(-1, 3), areas.repeat(3)
        centre = np.percentile(spots, (1, 99), axis=0, method="inverted_cdf", weights=weights).mean(axis=0)
        radius = np.percentile(np.linalg.norm(spots - centre, axis=1), 98, method="inverted_cdf", weights=weights)
        scale = 0.45 * _WHOLE_M / (radius or 1)
        return cls._placed(mesh, Similarity(np.eye(3) * scale, -centre * scale), _WHOLE_M)

    @classmethod
    def facing(cls, mesh: Mesh, points: NDArray[np.float64]) -> Self:
        """View the face of the `mesh` that has these (14, 3) reference `points`, upright and close up."""
        linear = head_from_file(points, mean_points()).linear
        return cls._placed(mesh, Similarity(linear, -linear @ points.mean(axis=0)), _FACE_M)

    @classmethod
    def _placed(cls, mesh: Mesh, viewer_from_file: Similarity, span_m: float) -> Self:
        return cls(replace(mesh, vertices=viewer_from_file(mesh.vertices).astype(np.float32)), viewer_from_file, span_m)

    def picture(self, pose: Pose, side_px: int) -> MeshImage:
        """A view that is `side_px` wide, of the mesh in this `pose`."""
        placing = Transform(pose.rotation(AHEAD), AHEAD * _DISTANCE_M)
        camera = Camera(side_px, side_px, side_px * _DISTANCE_M / self.span_m)
        moved = self.viewer_from_file
        camera_from_file = Similarity(placing.rotation @ moved.linear, placing(moved.offset))
        return MeshImage(World(camera, (PlacedMesh(self.mesh, placing),), placing.translation), camera_from_file)


def with_shading(mesh: Mesh) -> Mesh:
    """The `mesh`, with its hollows and creases darkened as a face's are if it has no colours."""
    if is_colored(mesh):
        return mesh
    shade = openness(MeshViewer.of(mesh).mesh.vertices, mesh.triangles) ** 2
    return replace(mesh, colors=np.maximum(shade, np.float32(0.02))[:, None].repeat(3, axis=1))
