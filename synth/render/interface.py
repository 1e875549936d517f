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
    mesh: Mesh
    camera_from_mesh: Transform


@dataclass(frozen=True, eq=False)
class World:
    """Everything about an image that does not depend on its lights."""

    camera: Camera
    meshes: tuple[PlacedMesh, ...]  # may be empty
    focus: NDArray[np.float64]  # (3,) the point in camera axes that lights are aimed at
    antialias: bool = True  # four coverage samples to a pixel


class Rasterization(Protocol):
    """A stage that is ready to be lit any number of times, until its renderer makes the next view."""

    @property
    def depth(self) -> NDArray[np.float32]:
        """(H, W) camera z in metres at each pixel's centre, and 0 where there is no mesh."""

    def shade(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """A new (H, W, 3) sRGB image of the meshes, laid over an (H, W, 3) sRGB background in linear light."""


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
