import json

import numpy as np
import pytest
import trimesh
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from facewright.core.errors import InputError
from facewright.media.images import write_image
from facewright.synth.heads.readers import limits
from facewright.synth.heads.readers.mesh_file import load_vertices
from facewright.synth.heads.readers.textures import UNCOLORED
from tests.heads.readers.samples import (
    BLUE,
    GREEN,
    MAPPED,
    PICTURE,
    PLY,
    RED,
    SQUARE,
    assert_shows_picture,
    color_at,
    load_mesh,
    textured_obj,
    volume,
)


def square(**options):
    vertices = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], float)
    return trimesh.Trimesh(vertices, [[0, 1, 2], [0, 2, 3]], process=False, **options)


def textured_square(**material):
    visual = TextureVisuals(
        square().vertices[:, :2], PBRMaterial(baseColorTexture=Image.fromarray(PICTURE), **material)
    )
    return square(visual=visual)


@pytest.mark.parametrize(
    ("named", "stored"),
    [
        ("skin.png", "skin.png"),
        ("my skin é.png", "my skin é.png"),
        ('"my skin.png"', "my skin.png"),
        ("maps\\skin.png", "maps/skin.png"),
        ("C:\\Users\\ada\\maps\\skin.png", "maps/skin.png"),
        ("/home/nobody/skin.png", "skin.png"),
        ("../maps/skin.png", "../maps/skin.png"),
        ("SKIN.PNG", "skin.png"),
        ("-bm 0.5 -clamp on skin.png", "skin.png"),
    ],
)
def test_texture_paths_as_programs_write_them(tmp_path, named, stored):
    (tmp_path / "model").mkdir()
    assert_shows_picture(load_mesh(textured_obj(tmp_path / "model", named, stored)))


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"mtllib a.mtl\n", b"") + b"mtllib a.mtl\n",
        lambda data: data.replace(b"\n", b"\r\n").replace(b" ", b"\t"),
        lambda data: b"# cr\xe9\xe9 par\n" + data,
        lambda data: b"# the mtllib comes next\n" + data,
        lambda data: data.replace(b"1/1 2/2 3/3 4/4", b"-4/-4 -3/-3 -2/-2 -1/-1"),
    ],
    ids=["bom", "crlf-tabs", "latin-1", "comment", "negative"],
)
def test_obj_text_as_programs_write_it(tmp_path, rewrite):
    path = textured_obj(tmp_path)
    path.write_bytes(rewrite(path.read_bytes()))
    assert_shows_picture(load_mesh(path))
    assert np.array_equal(load_vertices(path), square().vertices)


def test_glb_and_gltf_textures(tmp_path):
    textured_square().export(tmp_path / "a.glb")
    textured_square().export(tmp_path / "a.gltf")
    assert_shows_picture(load_mesh(tmp_path / "a.glb"))
    assert_shows_picture(load_mesh(tmp_path / "a.gltf"))

    tree = json.loads((tmp_path / "a.gltf").read_text())
    (tmp_path / "a.gltf").write_text(json.dumps(tree | {"images": [{"uri": "my%20skin.png"}]}))
    with pytest.raises(InputError, match=r"texture my%20skin\.png is missing"):
        load_mesh(tmp_path / "a.gltf")
    write_image(tmp_path / "my skin.png", PICTURE)
    assert_shows_picture(load_mesh(tmp_path / "a.gltf"))


def test_a_gltf_with_no_material_takes_a_given_texture(tmp_path):
    textured_square().export(tmp_path / "a.gltf")
    tree = json.loads((tmp_path / "a.gltf").read_text())
    del tree["materials"], tree["meshes"][0]["primitives"][0]["material"]
    (tmp_path / "a.gltf").write_text(json.dumps(tree))
    write_image(tmp_path / "skin.png", PICTURE)
    assert_shows_picture(load_mesh(tmp_path / "a.gltf", tmp_path / "skin.png"))


def test_a_texture_transform_is_applied(tmp_path):
    textured_square().export(tmp_path / "a.gltf")
    tree = json.loads((tmp_path / "a.gltf").read_text())
    entry = tree["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    entry["extensions"] = {"KHR_texture_transform": {"scale": [2, 2]}}
    (tmp_path / "a.gltf").write_text(json.dumps(tree))
    mesh = load_mesh(tmp_path / "a.gltf")
    assert [color_at(mesh, x, 0.9) for x in (0.1, 0.4, 0.6, 0.9)] == [RED, GREEN, RED, GREEN]


def test_a_damaged_image_inside_a_glb_is_refused(tmp_path):
    (tmp_path / "a.glb").write_bytes(textured_square().export(file_type="glb").replace(b"\x89PNG", b"junk"))
    with pytest.raises(InputError, match="texture cannot be decoded"):
        load_mesh(tmp_path / "a.glb")


def test_a_gltf_factor_tints_in_linear_light(tmp_path):
    textured_square(baseColorFactor=[1.0, 0.2, 0.0, 1.0]).export(tmp_path / "a.glb")
    assert color_at(load_mesh(tmp_path / "a.glb"), 0.8, 0.3) == (128, 59, 0)


def test_ply_texture_with_coordinates_on_corners(tmp_path):
    write_image(tmp_path / "my skin.png", PICTURE)
    faces = "element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
    body = SQUARE.replace("v ", "") + "3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0 0 1 1 0 1\n"
    (tmp_path / "a.ply").write_text(PLY.format("comment TextureFile my skin.png\n", faces) + body)
    assert_shows_picture(load_mesh(tmp_path / "a.ply"))


def test_a_given_texture_stands_in_for_a_missing_one(tmp_path):
    path = textured_obj(tmp_path, named="gone.png")
    with pytest.raises(InputError, match=r"a\.obj: its texture gone\.png is missing"):
        load_mesh(path)
    assert_shows_picture(load_mesh(path, tmp_path / "skin.png"))
    path.write_text(SQUARE + "f 1 2 3\n")
    with pytest.raises(InputError, match="no texture coordinates"):
        load_mesh(path, tmp_path / "skin.png")


def test_several_materials_keep_their_colours_and_share_their_border(tmp_path):
    write_image(tmp_path / "skin.png", PICTURE)
    (tmp_path / "a.mtl").write_text("newmtl skin\nKd .5 .5 .5\nmap_Kd skin.png\nnewmtl paint\nKd 0 .2 1\n")
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nv 2 0 0\n{MAPPED}".replace("1/1 2/2 3/3 4/4", "2/1 3/2 4/3 5/4"))
    with (tmp_path / "a.obj").open("a") as file:
        file.write("usemtl paint\nf 3 1 4\n")
    mesh = load_mesh(tmp_path / "a.obj")
    assert_shows_picture(mesh)
    assert color_at(mesh, 1.2, 0.2) == (0, 51, 255)
    assert len(mesh.vertices) == 5


def test_a_uv_seam_is_welded_and_keeps_both_sides(tmp_path):
    (tmp_path / "a.obj").write_text(SQUARE + "vt .1 .1\nvt .9 .9\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2\n")
    write_image(tmp_path / "skin.png", PICTURE)
    mesh = load_mesh(tmp_path / "a.obj", tmp_path / "skin.png")
    assert len(mesh.vertices) == 4
    assert (color_at(mesh, 0.6, 0.5), color_at(mesh, 0.4, 0.5)) == (BLUE, GREEN)


@pytest.mark.parametrize("suffix", ["obj", "ply"])
def test_vertex_colours_are_srgb(tmp_path, suffix):
    square(vertex_colors=[RED] * 4).export(tmp_path / f"a.{suffix}")
    assert color_at(load_mesh(tmp_path / f"a.{suffix}"), 0.6, 0.5) == RED


def test_vertex_colours_of_gltf_are_linear(tmp_path):
    square(vertex_colors=[(55, 0, 255)] * 4).export(tmp_path / "a.glb")
    assert color_at(load_mesh(tmp_path / "a.glb"), 0.6, 0.5) == (128, 0, 255)


def test_obj_vertex_colours_from_0_to_255(tmp_path):
    (tmp_path / "a.obj").write_text(SQUARE.replace("\n", " 200 20 20\n") + "f 1 2 3 4\n")
    assert color_at(load_mesh(tmp_path / "a.obj"), 0.6, 0.5) == RED


def test_face_colours_stay_sharp(tmp_path):
    square(face_colors=[RED, BLUE]).export(tmp_path / "a.ply")
    mesh = load_mesh(tmp_path / "a.ply")
    assert (color_at(mesh, 0.51, 0.5), color_at(mesh, 0.49, 0.5)) == (RED, BLUE)


@pytest.mark.parametrize("suffix", ["obj", "ply", "glb", "STL"])
@pytest.mark.parametrize("inverted", [False, True])
def test_a_bare_solid_is_welded_skin_coloured_and_the_right_way_out(tmp_path, suffix, inverted):
    box = trimesh.creation.box((1, 2, 3))
    trimesh.Trimesh(box.vertices, box.faces[:, ::-1] if inverted else box.faces).export(tmp_path / f"a.{suffix}")
    mesh = load_mesh(tmp_path / f"a.{suffix}")
    assert (len(mesh.vertices), volume(mesh), mesh.materials) == (8, pytest.approx(6), (UNCOLORED,))
    assert all(array.flags.c_contiguous for array in (mesh.vertices, mesh.triangles, mesh.uvs))
    assert (mesh.vertices.dtype, mesh.triangles.dtype, mesh.uvs.dtype) == (np.float32, np.int32, np.float32)


def test_node_transforms_are_applied_and_mirrors_keep_the_outside_out(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box(), "parent", "box", transform=np.diag([2.0, 2, 2, 1]))
    mirror = np.array([[-1.0, 0, 0, 5], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    scene.graph.update("child", "parent", matrix=mirror, geometry="box")
    scene.export(tmp_path / "a.glb")
    mesh = load_mesh(tmp_path / "a.glb")
    assert (mesh.vertices[:, 0].min(), mesh.vertices[:, 0].max(), volume(mesh)) == pytest.approx((-1, 11, 16))


def test_a_moved_node_keeps_its_texture(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(textured_square(), transform=trimesh.transformations.translation_matrix([0, 0, 2]))
    scene.export(tmp_path / "a.glb")
    assert_shows_picture(load_mesh(tmp_path / "a.glb"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "", "empty"),
        ("a.obj", "# nothing\n", "no triangles"),
        ("a.obj", SQUARE, "points but no faces"),
        ("a.obj", SQUARE.replace("1 1", "nan 1") + "f 1 2 3\n", "NaN"),
        ("a.obj", SQUARE + "f 1 2 9\n", "damaged"),
        ("a.obj", "mtllib gone.mtl\n" + MAPPED, "gone.mtl is missing"),
        ("a.obj", SQUARE + "f -1 -2 -9\n", "vertex that does not exist"),
        ("a.ply", PLY.format("", "") + SQUARE.replace("v ", ""), "points but no faces"),
        ("a.ply", "hello", "not PLY"),
        ("a.glb", "hello", "not a glTF"),
        ("a.gltf", '{"buffers": [{"uri": "a.bin"}]}', "a.bin is missing"),
        ("a.gltf", '{"extensionsRequired": ["ACME_mesh_packing"]}', "needs the extension ACME_mesh_packing"),
        ("a.stl", "hello", "no triangles"),
        ("a.fbx", "Kaydara FBX Binary", "FBX is not read; export it as GLB"),
        ("a.stl", "solid\nfacet\nouter loop\n" + "vertex 0 0 0\n" * 3 + "endloop\n", "cut short"),
        ("a.txt", SQUARE, "not a mesh"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load_mesh(tmp_path / name)


@pytest.mark.parametrize(
    ("suffix", "options"), [("ply", {}), ("ply", {"encoding": "ascii"}), ("glb", {}), ("stl", {})], ids=str
)
def test_a_truncated_file_is_refused(tmp_path, suffix, options):
    data = trimesh.creation.icosphere(2).export(file_type=suffix, **options)
    (tmp_path / f"cut.{suffix}").write_bytes(data[: len(data) * 9 // 10])
    with pytest.raises(InputError, match=f"cut.{suffix}"):
        load_mesh(tmp_path / f"cut.{suffix}")


def test_a_texture_that_is_no_image_is_refused(tmp_path):
    path = textured_obj(tmp_path)
    (tmp_path / "skin.png").write_text("hello")
    with pytest.raises(InputError, match=r"skin\.png: not an image"):
        load_mesh(path)


@pytest.mark.parametrize("suffix", ["obj", "ply", "glb", "stl"])
def test_too_many_triangles_are_refused_before_they_are_parsed(tmp_path, monkeypatch, suffix):
    trimesh.creation.box().export(tmp_path / f"a.{suffix}")
    monkeypatch.setattr(limits, "MAX_TRIANGLES", 11)
    for parser in ("obj_geometry.read_vertices", "ply.read_elements", "gltf.MaterialBuilder"):
        monkeypatch.delattr(f"facewright.synth.heads.readers.{parser}")
    with pytest.raises(InputError, match="12 triangles are over the limit"):
        load_mesh(tmp_path / f"a.{suffix}")


@pytest.mark.parametrize("limit", ["MAX_TRIANGLES", "MAX_BYTES"])
def test_size_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="over the limit"):
        load_mesh(textured_obj(tmp_path))


def test_two_million_triangles(tmp_path):
    y, x = np.indices((1001, 1001)).reshape(2, -1) / 1000
    corners = np.flatnonzero((x < 1) & (y < 1))[:, None]
    triangles = (corners + np.array([0, 1, 1002, 0, 1002, 1001])).reshape(-1, 3)
    trimesh.Trimesh(np.column_stack([x, y, x * y]), triangles, process=False).export(tmp_path / "a.ply")
    mesh = load_mesh(tmp_path / "a.ply")
    assert len(mesh.triangles) == 2_000_000
    np.testing.assert_allclose(mesh.vertices[:, 2], mesh.vertices[:, :2].prod(axis=1), atol=1e-6)


@pytest.mark.parametrize("kind", ["text", "upper case", "binary with the title of text"])
def test_stl_as_programs_write_it(tmp_path, kind):
    box = trimesh.creation.box((1, 2, 3))
    text = box.export(file_type="stl_ascii").replace("solid", "solid vertex test").encode()
    binary = b"solid box".ljust(80) + box.export(file_type="stl")[80:] + b"\n"
    (tmp_path / "a.stl").write_bytes({"text": text, "upper case": text.upper()}.get(kind, binary))
    assert volume(load_mesh(tmp_path / "a.stl")) == pytest.approx(6)
