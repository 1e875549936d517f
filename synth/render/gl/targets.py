"""The buffers that the passes draw into."""

import numpy as np
import pyrender
from numpy.typing import NDArray
from OpenGL import GL

from facewright.synth.render.gl import axes

COLOR = (GL.GL_COLOR_ATTACHMENT0, GL.GL_SRGB8_ALPHA8)  # sRGB, so that samples are averaged in linear light
DEPTH = (GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT32F)


class Target:
    """A framebuffer whose `attachments` are `COLOR`, `DEPTH` or both.

    pyrender's own is always multisampled, and always reads depth back.
    """

    def __init__(self, *attachments: tuple[int, int]) -> None:
        self.framebuffer = GL.glGenFramebuffers(1)
        self._buffers = [(GL.glGenRenderbuffers(1), point, layout) for point, layout in attachments]
        self._size = (0, 0)

    def bind(self, width: int, height: int) -> None:
        """Draw into this target from now on, at a size of `width` × `height`."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glViewport(0, 0, width, height)
        if self._size != (width, height):
            self._size = (width, height)
            for buffer, point, layout in self._buffers:
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
                GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, layout, width, height)
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, point, GL.GL_RENDERBUFFER, buffer)

    def shrink(self, source: "Target") -> None:
        """Fill this target with the means of the 2 × 2 blocks of the `source`."""
        self.bind(source._size[0] // 2, source._size[1] // 2)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, source.framebuffer)
        GL.glBlitFramebuffer(0, 0, *source._size, 0, 0, *self._size, GL.GL_COLOR_BUFFER_BIT, GL.GL_LINEAR)

    def color(self) -> NDArray[np.uint8]:
        """(H, W, 4) sRGB, multiplied in linear light by the coverage in its last channel."""
        return self._read(np.empty((*self._size[::-1], 4), np.uint8), GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)

    def depth(self) -> NDArray[np.float32]:
        """(H, W) from 0 at the near plane to 1 where nothing was drawn."""
        return self._read(np.empty(self._size[::-1], np.float32), GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT)

    def _read(self, image: NDArray, channels: int, kind: int) -> NDArray:
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.framebuffer)
        GL.glReadPixels(0, 0, *self._size, channels, kind, image.data)
        return axes.upright(image)


class ShadowMap(pyrender.Texture):
    """A depth texture of side `size_px` that OpenGL compares and filters in one look-up.

    pyrender's own are always 2048 px wide.
    """

    def __init__(self, size_px: int) -> None:
        edge = GL.GL_CLAMP_TO_EDGE
        sampler = pyrender.Sampler(magFilter=GL.GL_LINEAR, minFilter=GL.GL_LINEAR, wrapS=edge, wrapT=edge)
        super().__init__(None, sampler, source_channels="D", width=size_px, height=size_px, data_format=GL.GL_FLOAT)
        self._add_to_context()
        self._bind()
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        self._framebuffer = GL.glGenFramebuffers(1)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        self._bind_as_depth_attachment()
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)

    def bind_cleared(self) -> None:
        """Clear this map, and draw into it from now on."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, self.width, self.height)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
