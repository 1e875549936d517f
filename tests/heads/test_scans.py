import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES, mirrored_name
from facewright.media.images import write_image
from facewright.synth.heads import scans
from facewright.synth.heads.alignment import layout_problem
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look, Shape, Skin
from facewright.synth.heads.registration import mean_landmarks, mean_points
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.heads.template import template

MEAN = dict(zip(POINT_NAMES, mean_points(), strict=True))
RED, BLUE = (200, 20, 20), (20, 20, 200)


def person(seed, **shape):
    return BuiltinPopulation().head(0, Look(seed=(seed,), shape=Shape(**shape))).mesh.vertices


def heads_in(path):
    population = MeshPopulation(path)
    return [population.head(index, Look()) for index in range(population.size)]


def points_of(head):
    return head.points.locate(head.mesh.vertices)


def color_of(head):
    return tuple(head.mesh.materials[0].texture[0, 0])


@pytest.mark.parametrize(
    ("name", "turn_deg", "unit"),
    [("a.obj", (0, 0, 0), 1), ("a.ply", (90, 0, 0), 1000), ("a.glb", (20, 170, -60), 0.01), ("a.stl", (0, 90, 0), 39)],
)
def test_any_units_and_axes_give_the_same_head(head_files, name, turn_deg, unit):
    vertices = (Rotation.from_euler("xyz", turn_deg, degrees=True).apply(template().vertices) + 0.3) * unit
    head_files.sidecar("a", vertices)
    (head,) = heads_in(head_files.mesh(name, vertices))
    assert (head.name, head.point_names) == ("a", POINT_NAMES)
    assert head.landmarks.locate(head.mesh.vertices) == pytest.approx(mean_landmarks(), abs=0.004)
    assert points_of(head) == pytest.approx(mean_points(), abs=0.003)
    assert points_of(head)[:2].mean(axis=0) == pytest.approx(0, abs=1e-6)
    assert np.ptp(head.mesh.vertices, axis=0) == pytest.approx(np.ptp(template().vertices, axis=0), rel=0.02)


def test_landmarks_extra_points_and_correspondence(head_files):
    vertices = person(1, spread=1.5)
    landmarks = template().landmarks.locate(vertices)
    head_files.sidecar("a", vertices, {"chin": landmarks[8]}, landmarks=landmarks)
    (head,) = heads_in(head_files.mesh("a.ply", vertices))
    assert head.point_names[14:] == ("chin",)
    assert points_of(head)[14] == pytest.approx(head.landmarks.locate(head.mesh.vertices)[8], abs=1e-6)
    assert np.abs(head.landmarks.locate(head.mesh.vertices) - mean_landmarks()).max() > 0.004
    assert head.landmarks.locate(head.mesh.canonical) == pytest.approx(mean_landmarks(), abs=0.0015)
    starts = head.jaw_paths.locate(head.mesh.vertices).reshape(17, -1, 3)[:, 0]
    assert starts == pytest.approx(head.landmarks.locate(head.mesh.vertices)[:17])


def test_one_sidecar_serves_a_topology_however_it_was_welded(head_files):
    other = person(2).copy()
    other[template().landmarks.corners[66]] = other[template().landmarks.corners[62]]  # lips that touch
    head_files.mesh("a.ply", other * 1000)
    head_files.mesh("b.ply")
    head_files.sidecar("b")
    sharing, annotated = heads_in(head_files.folder)
    assert len(sharing.mesh.vertices) < len(annotated.mesh.vertices)
    assert sharing.points.locate(sharing.mesh.canonical) == pytest.approx(mean_points(), abs=0.001)
    assert points_of(heads_in(head_files.folder / "a.ply")[0]) == pytest.approx(points_of(sharing))

    head_files.sidecar("a", other * 1000)
    assert points_of(sharing) == pytest.approx(points_of(heads_in(head_files.folder)[0]), abs=0.002)


def test_another_topology_needs_its_own_sidecar(head_files, monkeypatch):
    monkeypatch.setattr(scans, "PRELOAD_BYTES", 0)
    head_files.mesh("a.ply")
    head_files.sidecar("a")
    shuffled = np.random.default_rng(0).permutation(template().triangles)
    trimesh.Trimesh(template().vertices, shuffled, process=False).export(head_files.folder / "b.ply")
    with pytest.raises(InputError, match=r"b\.ply: it has no b\.points\.json"):
        MeshPopulation(head_files.folder)


def test_a_shared_texture_is_only_for_meshes_without_one(head_files):
    for name, color in (("a.obj", None), ("b.obj", None), ("c.obj", BLUE)):
        head_files.mesh(name, color=color)
    for stem, color in (("shared", RED), ("a_skin", (1, 1, 1)), ("b_skin", (2, 2, 2)), ("c_skin", (3, 3, 3))):
        write_image(head_files.folder / f"{stem}.png", np.full((2, 2, 3), color, np.uint8))
    head_files.sidecar("a", texture="shared.png")
    assert [*map(color_of, heads_in(head_files.folder))] == [RED, RED, BLUE]
    head_files.sidecar("a", texture="{stem}_skin.png")
    assert [color_of(head)[0] for head in heads_in(head_files.folder)] == [1, 2, 3]


@pytest.mark.parametrize(
    ("stored_flipped", "flip", "upright"), [(False, None, True), (True, None, True), (True, False, False)]
)
def test_a_separate_texture_for_a_glb_is_put_the_right_way_up(head_files, stored_flipped, flip, upright):
    mean = template()
    visual = TextureVisuals(mean.vertices[:, :2] / 0.256 + 0.5, PBRMaterial())  # a texel to a millimetre
    trimesh.Trimesh(mean.vertices, mean.triangles, visual=visual, process=False).export(head_files.folder / "a.glb")
    texture = np.full((256, 256, 3), (200, 160, 140), np.uint8)
    texture[100:116], texture[186:208] = (60, 40, 30), (190, 90, 90)  # brows and lips
    write_image(head_files.folder / "a.png", texture[::-1] if stored_flipped else texture)
    head_files.sidecar("a", texture="a.png", flip_texture=flip)
    assert np.array_equal(heads_in(head_files.folder)[0].mesh.materials[0].texture, texture) == upright


def test_a_bare_mesh_takes_the_skin_tone(head_files):
    head_files.sidecar("a")
    population = MeshPopulation(head_files.mesh("a.stl"))
    light, dark = (color_of(population.head(0, Look(skin=Skin(tone)))) for tone in (0, 1))
    assert light[0] > light[1] > light[2] > dark[0] > dark[2]


def test_names_are_unique(head_files):
    for name in ("x/head.ply", "y/head.ply", "y/head.glb", "Zoë, v1.2.ply"):
        head_files.mesh(name)
    head_files.sidecar("Zoë, v1.2")
    (head_files.folder / "._litter.ply").write_text("")
    assert [head.name for head in heads_in(head_files.folder)] == ["Zoë, v1.2", "x/head", "y/head.glb", "y/head.ply"]


def test_the_fingerprint_follows_every_file_and_pickles_are_small(head_files):
    head_files.sidecar("a")
    path = head_files.mesh("a.obj", color=RED)
    first = MeshPopulation(path)
    assert MeshPopulation(path).fingerprint == first.fingerprint
    assert len(pickle.dumps(first)) < 2000
    assert pickle.loads(pickle.dumps(first)).head(0, Look()) is first.head(0, Look())
    second = MeshPopulation(head_files.mesh("a.obj", color=BLUE))
    assert color_of(second.head(0, Look())) == BLUE
    head_files.sidecar("a", moved={"tip": MEAN["nose"]})
    assert len({first.fingerprint, second.fingerprint, MeshPopulation(path).fingerprint}) == 3


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"moved": {name: MEAN[mirrored_name(name)] for name in MEAN}}, "right and left are swapped"),
        ({"moved": {"right_eye": MEAN["left_eye"], "left_eye": MEAN["right_eye"]}}, "right_eye and left_eye are swap"),
        ({"moved": {"nose": MEAN["nose"] * 10}}, "nose is far from where a face has it"),
        ({"moved": {"nose": MEAN["nose"] + [0, 0, 0.02]}}, r"nose is \d+ mm off the surface"),
        ({"vertices": template().vertices * 1000}, "off the surface.*own coordinates"),
        ({"vertices": template().vertices * 0}, "same spot"),
        ({"landmarks": mean_landmarks()[::-1]}, "not in iBUG order"),
        ({"texture": "gone.jpg"}, "texture gone.jpg is missing"),
    ],
)
def test_a_wrong_sidecar_is_refused(head_files, fields, cause):
    head_files.sidecar("a", **fields)
    with pytest.raises(InputError, match=rf"a\.points\.json: .*{cause}"):
        MeshPopulation(head_files.mesh("a.ply"))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10**6), age=st.floats(1, 90))
def test_unusual_faces_pass_and_their_mirror_images_do_not(seed, age):
    points = template().points.locate(person(seed, age=age, spread=1.3))
    points += np.random.default_rng(seed).normal(0, 0.002, points.shape)  # an unsteady hand
    assert layout_problem(points, mean_points()) is None
    assert "swapped" in layout_problem(points * [-1, 1, 1], mean_points())


def test_the_errors_of_a_folder_are_reported_together(head_files):
    with pytest.raises(InputError, match="holds no mesh"):
        MeshPopulation(head_files.folder)
    for stem in "ab":
        head_files.mesh(f"{stem}.obj", color=RED).with_suffix(".png").unlink()
    with pytest.raises(InputError, match=r"sidecar a\.points\.json is missing"):
        MeshPopulation(head_files.folder)
    head_files.sidecar("a")
    with pytest.raises(InputError, match=r"a\.png is missing.*\n.*b\.png is missing"):
        MeshPopulation(head_files.folder)


def test_a_head_over_the_caches_budget_is_loaded_once_for_all_threads(head_files, monkeypatch):
    head_files.sidecar("a")
    population = MeshPopulation(head_files.mesh("a.ply"))
    monkeypatch.setattr(scans, "CACHE_BYTES", 1)
    assert scans._cached_bytes(population.head(0, Look())) == 1
    MeshPopulation.scan.cache_clear()
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(population.scan, population.paths * 3))) == 1


def test_a_file_name_that_is_not_utf8_gives_a_name_that_is(head_files):
    head_files.sidecar(stem := os.fsdecode(b"Zo\xeb"))
    (head,) = heads_in(head_files.mesh(f"{stem}.ply"))
    assert head.name == r"Zo\xeb"


def test_fbx_in_a_folder_is_named_with_the_way_out(head_files, caplog):
    (head_files.folder / "b.FBX").write_text("Kaydara FBX Binary")
    with pytest.raises(InputError, match=r"b\.FBX: FBX is not read; export it as GLB"):
        MeshPopulation(head_files.folder)
    head_files.mesh("a.ply")
    head_files.sidecar("a")
    assert MeshPopulation(head_files.folder).size == 1
    assert "b.FBX is left out" in caplog.text
