import base64
import json
import pickle

import numpy as np
import pytest
from PIL import Image

import facewright
from facewright import InputError, Part
from facewright.synth.heads.readers.mesh_file import load_mesh

SQUARE = "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n"
PLAIN = [f"{group}=none" for group in ("hair", "hats", "glasses", "masks", "occluders", "hands", "effects")]
PLAIN += ["pose=frontal", "camera=fixed", "labels.maps=[segmentation]", "count=1"]


@pytest.fixture
def card(tmp_path):
    """A square of 8 cm in centimetres, whose left half is a hole."""
    pixels = np.full((16, 16, 4), (0, 255, 0, 255), np.uint8)
    pixels[:, :8, 3] = 0
    Image.fromarray(pixels).save(tmp_path / "card.png")
    (tmp_path / "card.mtl").write_text("newmtl a\nmap_Kd card.png\n")
    (tmp_path / "card.obj").write_text("mtllib card.mtl\n" + SQUARE)
    return tmp_path / "card.obj"


def keys(path, **settings):
    settings = {"path": path, "scale": 0.01, "position": "[0,0,0.06]"} | settings
    return [*PLAIN, *(f"heads.attachments.card.{key}={value}" for key, value in settings.items())]


def test_a_mesh_gets_a_part_of_its_own_and_its_holes_hide_nothing(card):
    sample = facewright.faces(*keys(card))[0]
    face, columns = sample["faces"][0], np.nonzero(sample["segmentation"] == 100)[1]
    assert columns.min() == pytest.approx(face["points"]["nose_bridge"][0], abs=2)
    assert (face["visible"]["right_eye"], face["visible"]["left_eye"]) == (True, False)
    assert face["traits"]["has_card"] == 1


def test_a_mesh_can_take_a_part_that_exists_and_has_a_chance(card):
    dataset = facewright.faces(*keys(card, part="hat", chance=0.5), "count=16", "heads.images=1")
    has = [(sample["faces"][0]["traits"]["has_card"], Part.HAT in sample["segmentation"]) for sample in dataset]
    assert set(has) == {(0, False), (1, True)}


def test_what_is_held_faces_the_camera_and_what_is_worn_turns_with_the_head(card):
    def width(held, yaw):
        sample = facewright.faces(*keys(card, held=held, position="[0,0,0.15]"), f"pose.yaw_deg={yaw}")[0]
        return np.ptp(np.nonzero(sample["segmentation"] == 100)[1]) + 1

    assert width("true", 50) == pytest.approx(width("true", 0), rel=0.15)
    assert width("false", 50) < 0.75 * width("false", 0)


def test_the_fingerprint_follows_the_files_contents_and_not_their_place(card, tmp_path_factory):
    before = facewright.faces(*keys(card))
    assert np.array_equal(pickle.loads(pickle.dumps(before))[0]["image"], before[0]["image"])
    moved = card.parent.rename(tmp_path_factory.mktemp("moved") / "here") / card.name
    assert facewright.faces(*keys(moved)).fingerprint == before.fingerprint
    Image.new("RGB", (4, 4)).save(moved.with_suffix(".png"))
    assert facewright.faces(*keys(moved)).fingerprint != before.fingerprint


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"scale": 1}, r"card\.obj: it runs from \[-4, -4, 0\] to \[4, 4, 0\]"),
        ({"path": "absent.glb"}, r"absent\.glb: no such file"),
        ({"texture": "absent.png"}, r"absent\.png"),
        ({"colour": "red"}, r"card\.colour is not a setting"),
        ({"chance": 2}, r"card\.chance=2"),
        ({"part": "background"}, "not the background"),
        ({"position": "[0,0]"}, "a list of 3"),
    ],
)
def test_bad_settings_and_files_are_named(card, settings, said):
    with pytest.raises(InputError, match=said):
        facewright.faces(*keys(**{"path": card} | settings))


@pytest.mark.parametrize(
    ("statements", "opacity"),
    [("Kd 1 0 0\nd 0.25", 0.25), ("Kd 1 0 0\nTr 0.25", 0.75), ("Kd 1 0 0\nTr 1", 1), ("map_d card.png", 127.5)],
)
def test_an_objs_opacity_is_read_only_when_it_is_asked_for(card, statements, opacity):
    card.with_suffix(".mtl").write_text(f"newmtl a\n{statements}\n")
    assert np.mean(load_mesh(card, alpha=True).mesh.materials[0].opacity) == opacity
    assert load_mesh(card).mesh.materials[0].opacity == 1


@pytest.mark.parametrize(("mode", "levels"), [("BLEND", [0, 153]), ("MASK", [0, 255]), ("OPAQUE", [1])])
def test_a_gltfs_alpha_mode_decides_its_opacity(card, mode, levels):
    data = np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1], np.float32).tobytes()
    color = {"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, 0.6]}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"alphaMode": mode, "pbrMetallicRoughness": color}],
        "textures": [{"source": 0}],
        "images": [{"uri": "card.png"}],
        "buffers": [
            {"byteLength": 60, "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": kind}
            for offset, kind in ((0, "VEC3"), (36, "VEC2"))
        ],
    }
    card.with_suffix(".gltf").write_text(json.dumps(tree))
    mesh = load_mesh(card.with_suffix(".gltf"), alpha=True).mesh
    assert (len(mesh.triangles), np.unique(mesh.materials[0].opacity).tolist()) == (1, levels)


def test_a_dataset_and_its_export_name_the_part_and_refuse_to_grow_from_changed_files(card, tmp_path):
    out = tmp_path / "dataset"
    facewright.render(out, *keys(card, part="badge"), "jobs=1")
    facewright.export(out, "webdataset", tmp_path / "shards")
    parts = json.loads((out / "manifest.json").read_text())["parts"]
    assert (parts["badge"], parts["hat"]) == (100, Part.HAT)
    assert json.loads((tmp_path / "shards/parts.json").read_text()) == parts
    Image.new("RGB", (4, 4)).save(card.with_suffix(".png"))
    with pytest.raises(InputError, match="the files of the attachments have changed"):
        facewright.render(out, *keys(card, part="badge"), "jobs=1", "count=2")
