"""An OpenGL context with no window."""

import os

from OpenGL import EGL
from OpenGL.error import Error
from pyrender.platforms import egl


class Context(egl.EGLPlatform):
    """An EGL context. When it is collected, it takes all its buffers and textures with it."""

    _egl_context = None

    def __init__(self) -> None:
        try:
            super().__init__(1, 1, egl.get_device_by_index(int(os.environ.get("EGL_DEVICE_ID", "0"))))
            self.init_context()
        except (AssertionError, Error, ValueError) as error:
            raise RuntimeError(f"no EGL context ({error})") from error

    def delete_context(self) -> None:
        """End only this context. pyrender would end the whole EGL display, and every other context with it."""
        if self._egl_context is not None:
            EGL.eglDestroyContext(self._egl_display, self._egl_context)
