import numpy as np
import pytest

from facewright.core.errors import InputError
from facewright.media.images import write_image
from facewright.synth.heads.readers.formats import linked_files
from tests.heads.readers.samples import (
    BLUE,
    GREEN,
    GREY,
    MAPPED,
    PICTURE,
    RED,
    SQUARE,
    assert_shows_picture,
    color_at,
    load_mesh,
)

SKIN = "newmtl skin\nmap_Kd skin.png\n"
PAINT = "newmtl paint\nKd 0 .2 1\n"


@pytest.fixture
def read(tmp_path):
    def read(obj, **libraries):
        write_image(tmp_path / "skin.png", PICTURE)
        for stem, text in libraries.items():
            (tmp_path / f"{stem.replace('_', ' ')}.mtl").write_text(text)
        (tmp_path / "a.obj").write_text(obj)
        return load_mesh(tmp_path / "a.obj")

    return read


@pytest.mark.parametrize("statements", ["mtllib a.mtl my b.mtl\n", "mtllib a.mtl\nmtllib my b.mtl\n"])
def test_materials_come_from_several_libraries(read, tmp_path, statements):
    mesh = read(f"{statements}{MAPPED}v 2 0 0\nusemtl paint\nf 2 5 3\n", a=PAINT, my_b=SKIN)
    assert_shows_picture(mesh)
    assert color_at(mesh, 1.2, 0.2) == (0, 51, 255)
    assert [path.name for path in linked_files(tmp_path / "a.obj")] == ["a.mtl", "my b.mtl", "skin.png"]


@pytest.mark.parametrize("usemtl", ["", "usemtl other\n", "usemtl (null)\n", "usemtl Skin\n", "usemtl\n"])
@pytest.mark.parametrize("library", [SKIN, PAINT + SKIN])
def test_an_absent_or_unknown_material_is_the_only_one_with_a_texture(read, usemtl, library):
    assert_shows_picture(read("mtllib a.mtl\n" + MAPPED.replace("usemtl skin\n", usemtl), a=library))


def test_an_unknown_material_among_several_textures_is_refused(read, tmp_path):
    write_image(tmp_path / "hair.png", PICTURE[::-1])
    with pytest.raises(InputError, match="material other is not defined, and could mean any of: skin, hair"):
        read("mtllib a.mtl\n" + MAPPED.replace("skin", "other"), a=SKIN + SKIN.replace("skin", "hair"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-s 2 1 1", [RED, GREEN, RED, GREEN]),
        ("-s 2", [RED, GREEN, RED, GREEN]),
        ("-o .5 .5 0", [GREY, GREY, BLUE, BLUE]),
        ("-o 0.5 -s 0.5 1 -blendu off", [GREEN] * 4),
        ("-s 2 1 -clamp on", [RED, GREEN, GREEN, GREEN]),
        ("-mm 0 0.5", [(100, 10, 10)] * 2 + [(10, 100, 10)] * 2),
    ],
)
def test_map_options(read, options, expected):
    mesh = read("mtllib a.mtl\n" + MAPPED, a=f"newmtl skin\nmap_Kd {options} skin.png\n")
    assert [color_at(mesh, x, 0.8) for x in (0.1, 0.4, 0.6, 0.9)] == expected


def test_an_empty_library_is_refused(read):
    with pytest.raises(InputError, match=r"library a\.mtl is empty"):
        read("mtllib a.mtl\n" + MAPPED, a="")


def test_faces_without_uvs_leave_the_others_their_texture(read):
    mesh = read(f"mtllib a.mtl\n{MAPPED}v 2 0 0\nv 3 0 0\nv 3 1 0\nf 5 6 7\n", a=SKIN + "Kd 0 .2 1\n")
    assert_shows_picture(mesh)
    assert color_at(mesh, 2.8, 0.2) == (0, 51, 255)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: "  " + text.replace("\n", "\n \t"),
        lambda text: text.replace("\n", " # note\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" 3/3", " \\\n3/3"),
        lambda text: text.replace("1/1 2/2 3/3 4/4", "1/1/1 2/2/1 3/3/1 4/4/1\nvn 0 0 1\nl 1 2\ns off\ng a b"),
    ],
    ids=["indented", "comments", "old-mac", "continued", "other-statements"],
)
def test_line_layouts(read, rewrite):
    assert_shows_picture(read(rewrite("mtllib a.mtl\n" + MAPPED), a=rewrite(SKIN)))


def test_negative_indices_count_back_from_each_face(read):
    second = "v 5 0 0\nv 6 0 0\nv 6 1 0\n"
    mesh = read(f"o a\n{SQUARE}f -4 -3 -2\no b\n{second}f -3 -2 -1\n")
    assert mesh.vertices[mesh.triangles, 0].tolist() == [[0, 1, 1], [5, 6, 6]]


@pytest.mark.parametrize("start", range(6))
def test_mixed_and_concave_polygons_cover_just_their_area(read, start):
    ell = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
    dart, triangle = [(5, 0), (7, 1), (5, 2), (6, 1)], [(8, 0), (9, 0), (9, 1)]
    faces = [np.roll(np.arange(1, 7), start), np.roll(np.arange(7, 11), start), range(11, 14)]
    lines = [f"v {x} {y} 0" for x, y in ell + dart + triangle] + ["f " + " ".join(map(str, face)) for face in faces]
    mesh = read("\n".join(lines))
    a, b, c = mesh.vertices[mesh.triangles.T]
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert (areas.sum(), areas.min() >= 0) == (3 + 1 + 0.5, True)
