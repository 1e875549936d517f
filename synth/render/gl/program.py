"""A shader program that is told only what has changed."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL
from pyrender.shader_program import ShaderProgram

FOLDER = Path(__file__).parent


class Program(ShaderProgram):
    """The shaders `<name>.vert` and `<name>.frag`, compiled with the `defines`.

    pyrender looks up and sets every uniform again for every primitive. This remembers their locations and values.
    """

    def __init__(self, name: str, **defines: int) -> None:
        super().__init__(str(FOLDER / f"{name}.vert"), str(FOLDER / f"{name}.frag"), defines=defines)
        self._locations: dict[str, int] = {}
        self._values: dict[str, bytes] = {}
        self._add_to_context()

    def set_uniform(self, name: str, value: ArrayLike) -> None:
        """Set the uniform `name` to a `value`: a sampler's texture unit, a float, a vector or a (4, 4) matrix."""
        array = np.ascontiguousarray(value, np.float32)
        if self._values.get(name) == array.tobytes():
            return
        self._values[name] = array.tobytes()
        if name not in self._locations:
            self._locations[name] = GL.glGetUniformLocation(self._program_id, name)
        if isinstance(value, int):
            GL.glUniform1i(self._locations[name], value)
        elif array.ndim == 2:
            GL.glUniformMatrix4fv(self._locations[name], 1, GL.GL_TRUE, array.data)
        else:
            self._FUNC_MAP[len(array), "f"](self._locations[name], 1, array)
