"""What a back end is given, and what it gives back."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.camera import Camera
from facewright.synth.render.mesh import Mesh
from facewright.synth.render.raster import Triangles
from facewright.synth.render.transform import Transform


@dataclass(frozen=True, eq=False)
class PlacedMesh:
    """A mesh in a world.

    Attributes:
        mesh: The mesh.
        camera_from_mesh: The transform that places it before the camera.
        infrared: For a near-infrared camera, how each of its materials looks, as `infrared.Response` says.
        owner: The index of the mesh that it is a part of, if it is one: a large head's teeth are a mesh of their own.
    """

    mesh: Mesh
    camera_from_mesh: Transform
    infrared: tuple[tuple[float, ...], ...] = ()
    owner: int | None = None


@dataclass(frozen=True, eq=False)
class World:
    """Everything about an image that does not depend on its lights.

    Attributes:
        camera: The camera, whose axes are the world's.
        meshes: What stands before it, which may be nothing.
        focus: The (3,) point that lights are aimed at.
        antialias: Whether each pixel has four coverage samples.
    """

    camera: Camera
    meshes: tuple[PlacedMesh, ...]
    focus: NDArray[np.float64]
    antialias: bool = True

    def parts_of(self, index: int) -> NDArray[np.bool_]:
        """Return which of the meshes are mesh number `index` or a part of it."""
        return np.array([index in (own, placed.owner) for own, placed in enumerate(self.meshes)])


class Renderer(Protocol):
    """The working state of a back end, whose one job is to find the nearest triangles. It belongs to one thread."""

    def rasterise(
        self,
        screen: NDArray[np.float32],
        zoom: int,
        faces: Triangles,
        nearness: NDArray[np.float32],
        ids: NDArray[np.int32] | None,
    ) -> None:
        """Fill `nearness` and `ids` from the `faces` on the `screen` at this `zoom`, as `raster.rasterise` does."""


class Backend(Protocol):
    """A frozen dataclass of settings that a file in `conf/renderer/` names as its `_target_`.

    It is pickled to the workers, each of which creates its own renderer.
    """

    def create_renderer(self) -> Renderer:
        """Return a new renderer, or raise an `InputError` if this machine lacks what it needs."""
