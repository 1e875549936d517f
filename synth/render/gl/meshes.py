"""Our meshes as pyrender's, uploading no more than what has changed."""

from collections.abc import Sequence

import numpy as np
import pyrender
from numpy.typing import NDArray
from OpenGL import GL

from facewright.synth.render.gl import axes
from facewright.synth.render.mesh import Material, Mesh
from facewright.synth.render.normals import vertex_normals


class GlMaterial(pyrender.MetallicRoughnessMaterial):
    """The material `source`, with its texture uploaded by pyrender."""

    def __init__(self, source: Material) -> None:
        sampler = pyrender.Sampler(minFilter=GL.GL_LINEAR_MIPMAP_NEAREST)
        # RGBA, because pyrender garbles RGB rows whose length is no multiple of four bytes.
        super().__init__(baseColorTexture=pyrender.Texture(None, sampler, source.texture, "RGBA"))
        self.source = source


class GlPrimitive(pyrender.Primitive):
    """The `triangles` of the material `material_id`, with vertices split along the seams of their `uvs`."""

    def __init__(self, triangles: NDArray[np.int32], uvs: NDArray[np.float32], material_id: int) -> None:
        corners, packed_uvs = triangles.ravel(), uvs.reshape(-1, 2).view(np.uint64).ravel()
        some_uv = np.zeros(corners.max() + 1, np.uint64)
        some_uv[corners] = packed_uvs
        seam = some_uv[corners] != packed_uvs
        keys = corners.astype(np.int64)
        keys[seam] += len(some_uv) * (1 + np.unique(packed_uvs[seam], return_inverse=True)[1])
        _, firsts, indices = np.unique(keys, return_index=True, return_inverse=True)

        self.material_id = material_id
        self._vertex_ids = corners[firsts]
        self._rows = np.ones((len(firsts), 12), np.float32)  # pyrender's layout: position, normal, uv, colour
        self._rows[:, 6:8] = axes.opengl_uvs(uvs.reshape(-1, 2)[firsts])
        positions, normals, texcoords, colors = np.split(self._rows, [3, 6, 8], axis=1)
        super().__init__(positions, normals, texcoord_0=texcoords, color_0=colors, indices=indices)
        self._add_to_context()

    def paint(self, mesh: Mesh) -> None:
        """Take the vertex colours of a `mesh`, and its openness as their alpha, for the next `move` to upload."""
        self._rows[:, 8:11] = 1 if mesh.colors is None else mesh.colors.take(self._vertex_ids, axis=0)
        self._rows[:, 11] = 1 if mesh.openness is None else mesh.openness.take(self._vertex_ids)

    def move(self, positions_and_normals: NDArray[np.float32]) -> None:
        """Rewrite the vertex buffer from the whole mesh's (V, 6) `positions_and_normals`."""
        self._rows[:, :6] = positions_and_normals.take(self._vertex_ids, axis=0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[0])
        GL.glBufferSubData(GL.GL_ARRAY_BUFFER, 0, self._rows.nbytes, self._rows)

    def _add_to_context(self) -> None:
        if not self._in_context():
            super()._add_to_context()


class MeshNode(pyrender.Node):
    """A node that can show any mesh with the topology of `mesh`."""

    def __init__(self, mesh: Mesh) -> None:
        ids = np.zeros(len(mesh.triangles), np.int32) if mesh.material_ids is None else mesh.material_ids
        patches = [GlPrimitive(mesh.triangles[ids == i], mesh.uvs[ids == i], i) for i in np.unique(ids).tolist()]
        super().__init__(mesh=pyrender.Mesh(patches))
        self.shown: Mesh | None = None

    def fits(self, mesh: Mesh) -> bool:
        """Return whether a `mesh` has the topology of the one that is shown."""
        return all(_same(self.shown, mesh, name) for name in ("triangles", "uvs", "material_ids"))

    def show(self, mesh: Mesh, surfaces: dict[Material, GlMaterial]) -> None:
        """Show a `mesh` that fits, with the uploaded materials in `surfaces`, and upload only what has changed."""
        repaint = not (_same(self.shown, mesh, "colors") and _same(self.shown, mesh, "openness"))
        for patch in self.mesh.primitives:
            patch.material = surfaces[mesh.materials[patch.material_id]]
            if repaint:
                patch.paint(mesh)
        if repaint or not _same(self.shown, mesh, "vertices"):
            rows = np.hstack([mesh.vertices, vertex_normals(mesh.vertices, mesh.triangles)])
            for patch in self.mesh.primitives:
                patch.move(rows)
        self.shown = mesh


def _same(old: Mesh | None, new: Mesh, name: str) -> bool:
    if old is None:
        return False
    before, after = getattr(old, name), getattr(new, name)
    return before is after or np.array_equal(before, after)


class SceneNodes:
    """Keeps the nodes of a `scene` in step with a changing list of meshes."""

    def __init__(self, scene: pyrender.Scene) -> None:
        self._scene = scene
        self._surfaces: dict[Material, GlMaterial] = {}
        self.models: list[MeshNode] = []

    def show(self, meshes: Sequence[Mesh]) -> None:
        """Make `models` show these `meshes`, in their order."""
        materials = {material for mesh in meshes for material in mesh.materials}
        self._surfaces = {material: self._surfaces.get(material) or GlMaterial(material) for material in materials}
        spare, self.models = self.models, []
        for mesh in meshes:
            model = next((model for model in spare if model.fits(mesh)), None)
            if model is None:
                model = MeshNode(mesh)
                self._scene.add_node(model)
            else:
                spare.remove(model)
            model.show(mesh, self._surfaces)
            self.models.append(model)
        for model in spare:
            self._scene.remove_node(model)
