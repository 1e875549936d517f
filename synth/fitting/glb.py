"""Save a head as a GLB with a sidecar, which `heads=meshes` and other viewers open."""

from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from facewright.synth.heads.head import Head
from facewright.synth.heads.sidecar import Sidecar, sidecar_path
from facewright.synth.render.mesh import Mesh


def head_files(head: Head, path: Path) -> dict[Path, bytes]:
    """The contents of the two files that store a `head`: the GLB at `path`, and its sidecar."""
    mesh = head.mesh
    scene = trimesh.Scene([_primitive(mesh, index) for index in range(len(mesh.materials))])
    landmarks = None if head.landmarks is None else head.landmarks.locate(mesh.vertices)
    sidecar = Sidecar(sidecar_path(path), head.point_names, head.points.locate(mesh.vertices), landmarks)
    return {path: trimesh.exchange.gltf.export_glb(scene, include_normals=True), sidecar.path: sidecar.text().encode()}


def _primitive(mesh: Mesh, index: int) -> trimesh.Trimesh:
    """glTF has one texture coordinate to a vertex, so vertices are split along the seams."""
    own = mesh.material_ids == index
    corners = np.column_stack([mesh.triangles[own].ravel(), mesh.uvs[own].reshape(-1, 2)])
    distinct, faces = np.unique(corners, axis=0, return_inverse=True)
    vertices, uvs = distinct[:, 0].astype(int), distinct[:, 1:] * (1, -1) + (0, 1)  # trimesh's v runs upwards
    image = Image.fromarray(mesh.materials[index].texture[..., :3])
    material = PBRMaterial(baseColorTexture=image, metallicFactor=0.0, roughnessFactor=0.7)
    visual = TextureVisuals(uvs, material)
    return trimesh.Trimesh(
        mesh.vertices[vertices],
        faces.reshape(-1, 3),
        vertex_normals=mesh.normals[vertices],
        visual=visual,
        process=False,
    )
