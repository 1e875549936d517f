import numpy as np
import pytest

from facewright.media.images import write_image
from tests.heads.readers.samples import BLUE, PICTURE, RED, assert_shows_picture, color_at, load_mesh

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0)]
XYZ = ["float x", "float y", "float z"]
INDICES = "list uchar int vertex_indices"
TYPES = {"uchar": "u1", "ushort": "u2", "int": "i4", "float": "f4", "double": "f8"}


@pytest.fixture(params=["ascii", "binary_little_endian", "binary_big_endian"])
def read(tmp_path, request):
    def packed(kind, *values):
        if request.param == "ascii":
            return "".join(f"{value} " for value in values).encode()
        return np.array(values, (">" if "big" in request.param else "<") + TYPES[kind]).tobytes()

    def read(comments=(), **elements):
        """Each element is its properties and its rows."""
        header, body = ["ply", f"format {request.param} 1.0", *comments], b""
        for name, (properties, rows) in elements.items():
            header += [f"element {name} {len(rows)}", *(f"  property {each}" for each in properties)]
            for row in rows:
                for words, value in zip(map(str.split, properties), row, strict=True):
                    is_list = words[0] == "list"
                    body += (
                        packed(words[1], len(value)) + packed(words[2], *value) if is_list else packed(words[0], value)
                    )
                body += b"\n" * (request.param == "ascii")
        (tmp_path / "a.ply").write_bytes("\n".join([*header, "end_header\n"]).encode() + body)
        return load_mesh(tmp_path / "a.ply")

    return read


@pytest.mark.parametrize(
    "names", ["red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b", "Red Green Blue"]
)
@pytest.mark.parametrize(("kind", "unit"), [("uchar", 1), ("ushort", 257), ("float", 1 / 255), ("double", 1)])
def test_colour_properties_on_mixed_polygons(read, names, kind, unit):
    colors = [f"{kind} {name}" for name in names.split()]
    vertices = [(*corner, *(value * unit for value in RED)) for corner in CORNERS]
    mesh = read(vertex=(XYZ + colors, vertices), face=([INDICES, "int flags"], [([1, 4, 2], 7), ([0, 1, 2, 3], 7)]))
    assert (len(mesh.triangles), color_at(mesh, 0.2, 0.8), color_at(mesh, 1.2, 0.2)) == (3, RED, RED)


@pytest.mark.parametrize("names", ["s t", "u v", "texture_u texture_v"])
def test_texture_coordinates_on_vertices(read, tmp_path, names):
    write_image(tmp_path / "a.png", PICTURE)
    vertex = XYZ + [f"float {name}" for name in names.split()], [(*corner, *corner[:2]) for corner in CORNERS]
    face = ["list int int vertex_index"], [([0, 1, 2, 3],)]
    assert_shows_picture(read(["comment TextureFile a.png"], vertex=vertex, face=face))


def test_several_textures(read, tmp_path):
    write_image(tmp_path / "a.png", np.full((2, 2, 3), BLUE, np.uint8))
    write_image(tmp_path / "b.png", PICTURE)
    rows = [([0, 1, 2, 3], [0, 0, 1, 0, 1, 1, 0, 1], 1), ([1, 4, 2], [0.1, 0.9] * 3, 0)]
    face = [INDICES, "list uchar float texcoord", "int texnumber"], rows
    mesh = read(["comment TextureFile a.png", "comment TextureFile b.png"], vertex=(XYZ, CORNERS), face=face)
    assert_shows_picture(mesh)
    assert color_at(mesh, 1.2, 0.2) == BLUE


def test_triangle_strips_after_an_unknown_element(read):
    strips = ["list int int vertex_indices"], [([0, 1, 3, 2, -1, 1, 4, 2],)]
    mesh = read(camera=(["float focal"], [(1,)]), vertex=(XYZ, CORNERS), tristrips=strips)
    assert mesh.triangles.tolist() == [[0, 1, 3], [3, 1, 2], [1, 4, 2]]
