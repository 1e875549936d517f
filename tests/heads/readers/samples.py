"""A unit square that shows four colours, and ways to look at a mesh that was read."""

import numpy as np
import trimesh

from facewright.media.color import LINEAR_FROM_BYTE, encode
from facewright.media.images import write_image
from facewright.synth.heads.readers import mesh_file
from facewright.synth.heads.readers.textures import TextureFile

RED, GREEN, BLUE, GREY = (200, 20, 20), (20, 200, 20), (20, 20, 200), (128, 128, 128)
PICTURE = np.array([[RED, GREEN], [BLUE, GREY]], np.uint8).repeat(4, axis=0).repeat(4, axis=1)
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
MAPPED = SQUARE + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3 4/4\n"
PLY = "ply\nformat ascii 1.0\n{}element vertex 4\nproperty float x\nproperty float y\nproperty float z\n{}end_header\n"


def load_mesh(path, texture=None):
    return mesh_file.load_mesh(path, texture and TextureFile(texture)).mesh


def color_at(mesh, x, y):
    """The sRGB colour that a renderer would find above (x, y)."""
    for index, triangle in enumerate(mesh.triangles):
        weights = np.linalg.solve(np.vstack([mesh.vertices[triangle, :2].T, np.ones(3)]), [x, y, 1])
        if weights.min() >= 0:
            texture = mesh.materials[mesh.material_ids[index]].texture
            column, row = (weights @ mesh.uvs[index] % 1 * texture.shape[1::-1]).astype(int)
            factor = 1 if mesh.colors is None else weights @ mesh.colors[triangle]
            return tuple(encode(LINEAR_FROM_BYTE[texture[row, column]] * factor).tolist())
    raise AssertionError("no triangle there")


def assert_shows_picture(mesh):
    spots = [(0.2, 0.7), (0.8, 0.7), (0.2, 0.3), (0.8, 0.3)]
    assert [color_at(mesh, x, y) for x, y in spots] == [RED, GREEN, BLUE, GREY]


def textured_obj(folder, named="skin.png", stored="skin.png"):
    (folder / stored).parent.mkdir(exist_ok=True)
    write_image(folder / stored, PICTURE)
    (folder / "a.mtl").write_text(f"newmtl skin\nmap_Kd {named}\nnewmtl unused\nmap_Kd absent.png\n")
    (folder / "a.obj").write_text("mtllib a.mtl\n" + MAPPED)
    return folder / "a.obj"


def volume(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).volume
