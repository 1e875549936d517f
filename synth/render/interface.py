"""What a back end is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.camera import Camera
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Mesh
from facewright.synth.render.transform import Transform


@dataclass(frozen=True, eq=False)
class PlacedMesh:
    """A `mesh`, and the transform `camera_from_mesh` that places it before the camera."""

    mesh: Mesh
    camera_from_mesh: Transform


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


class Rasterization(Protocol):
    """A world that is ready to be lit any number of times, until its renderer makes the next view."""

    @property
    def depth(self) -> NDArray[np.float32]:
        """(H, W) camera z in metres at each pixel's centre, and 0 where there is no mesh."""

    def shade(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return a new sRGB image of the meshes under the `lights`, over an (H, W, 3) sRGB `background`.

        The two are mixed in linear light.
        """


class Renderer(Protocol):
    """The working state of a back end, such as its buffers. It belongs to one thread."""

    def view(self, world: World) -> Rasterization:
        """Find the nearest surfaces of the `world`, ready for shading."""


class Backend(Protocol):
    """A frozen dataclass of settings that a file in `conf/renderer/` names as its `_target_`.

    It is pickled to the workers, each of which creates its own renderer.
    """

    def create_renderer(self) -> Renderer:
        """Return a new renderer, or raise an `InputError` if this machine lacks what it needs."""
