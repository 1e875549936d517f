"""The nearest triangle at each sample, found by OpenGL."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from pyrender.shader_program import ShaderProgram

from facewright.synth.render.gl.context import Context
from facewright.synth.render.raster import F32, TRIANGLE_BITS, Triangles, facing, rasterise

_SHADERS = [str(Path(__file__).with_suffix(suffix)) for suffix in (".vert", ".frag")]
_ATTACHMENTS = (GL.GL_COLOR_ATTACHMENT0, GL.GL_RG32F), (GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT32F)


class GlRenderer:
    """A `Renderer` with an OpenGL context of its own. Its rows are read from the bottom up, as they are drawn."""

    def __init__(self) -> None:
        self._context = Context()
        self._program = ShaderProgram(*_SHADERS)
        self._program._add_to_context()
        self._program._bind()
        GL.glBindVertexArray(GL.glGenVertexArrays(1))
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, GL.glGenBuffers(1))
        GL.glVertexAttribPointer(0, 3, GL.GL_FLOAT, GL.GL_FALSE, 0, None)
        GL.glEnableVertexAttribArray(0)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        self._buffers, self._room = GL.glGenRenderbuffers(len(_ATTACHMENTS)), (0, 0)

    def rasterise(
        self,
        screen: NDArray[np.float32],
        zoom: int,
        faces: Triangles,
        nearness: NDArray[np.float32],
        ids: NDArray[np.int32] | None,
    ) -> None:
        """Fill `nearness` and `ids` from the `faces` on the `screen` at this `zoom`, as `raster.rasterise` does."""
        height, width = nearness.shape
        chosen = facing(screen, faces, zoom, nearness.shape)
        if not len(chosen) or faces.cut_outs.any():  # OpenGL is given no textures, so it cannot find the holes
            rasterise(screen, zoom, faces, nearness, ids)
            return
        self._context.make_current()
        self._clear(width, height)
        vertices, triangles = np.ascontiguousarray(screen.T), faces.triangles.take(chosen, axis=0)
        furthest, nearest = 0.99 * float(screen[2].min(where=screen[2] > 0, initial=np.inf)), 1.01 * screen[2].max()
        per_nearness = -2 / (nearest - furthest)
        self._program.set_uniform("scale", np.array([2 * zoom / width, 2 * zoom / height, per_nearness]))
        self._program.set_uniform("shift", np.array([-1, -1, 1 - furthest * per_nearness], float))
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices.nbytes, vertices, GL.GL_STREAM_DRAW)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, triangles.nbytes, triangles, GL.GL_STREAM_DRAW)
        GL.glDrawElements(GL.GL_TRIANGLES, triangles.size, GL.GL_UNSIGNED_INT, None)
        found = np.empty((height, width, 2), F32)
        GL.glReadPixels(0, 0, width, height, GL.GL_RG, GL.GL_FLOAT, found.data)
        nearness[:] = found[..., 0]
        if ids is not None:
            numbers = faces.surfaces.take(chosen) << TRIANGLE_BITS | chosen.view(np.int32)
            np.copyto(ids, numbers.take(found[..., 1].astype(np.int32)), where=nearness > 0)

    def _clear(self, width: int, height: int) -> None:
        """The buffers only grow, because images and shadow maps of different sizes take turns."""
        if width > self._room[0] or height > self._room[1]:
            self._room = max(width, self._room[0]), max(height, self._room[1])
            for buffer, (point, layout) in zip(self._buffers, _ATTACHMENTS, strict=True):
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
                GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, layout, *self._room)
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, point, GL.GL_RENDERBUFFER, buffer)
        GL.glViewport(0, 0, width, height)
        GL.glScissor(0, 0, width, height)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
