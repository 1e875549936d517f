"""The pyrender back end, which rasterises on a GPU where there is one."""

import os
from dataclasses import dataclass

from facewright.core.errors import InputError
from facewright.synth.render.interface import Renderer


@dataclass(frozen=True)
class PyrenderBackend:
    """The back end that `renderer=pyrender` chooses. It has no settings."""

    def create_renderer(self) -> Renderer:
        """Return a new renderer that draws through EGL, with no window. `EGL_DEVICE_ID` chooses among several GPUs."""
        os.environ["PYOPENGL_PLATFORM"] = "egl"  # PyOpenGL reads it when first imported
        os.environ.setdefault("LP_NUM_THREADS", "0")  # Mesa's software driver: the workers already fill the cores
        try:
            from facewright.synth.render.gl.nearest import GlRenderer

            return GlRenderer()
        except ModuleNotFoundError as error:
            raise InputError(f"renderer=pyrender needs `pip install 'facewright[pyrender]'`: {error}") from error
        except (ImportError, OSError, AttributeError, RuntimeError) as error:  # as PyOpenGL and pyglet variously fail
            raise InputError(
                "renderer=pyrender needs OpenGL through EGL; on Debian or Ubuntu, "
                f"`apt install libegl1 libgl1 libgl1-mesa-dri libxrender1`: {error}"
            ) from error
