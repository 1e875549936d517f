"""`face_box` and `hidden`, against the landmarks and the per-pixel labels."""

import json

import numpy as np
import pytest
import trimesh

import facewright
from facewright import Part
from facewright.core.face_points import POINT_NAMES

BARE = (
    "hair=none",
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
    "glasses=none",
    "occluders=none",
    "pose=frontal",
    "camera=fixed",
    "shape=adults",
)


def test_a_frontal_box_runs_from_cheek_to_cheek_and_from_the_chin_to_above_the_brows():
    for sample in facewright.faces(*BARE, "heads.images=1", "count=12"):
        face = sample["faces"][0]
        (x, y, width, height), landmarks = face["face_box"], np.array(face["landmarks"])
        assert [x, x + width, y + height] == pytest.approx([*landmarks[[0, 16], 0], landmarks[8, 1]], abs=0.06 * width)
        assert 0.15 < (landmarks[17:27, 1].min() - y) / height < 0.33
        assert face["hidden"] == 0


def test_a_profile_runs_from_the_ear_to_the_nose():
    sample = facewright.faces(*BARE, "pose.yaw_deg=90", "camera.face_size=0.4", "labels.maps=[segmentation]")[0]
    x, _, width, _ = sample["faces"][0]["face_box"]
    ear, nose = (np.flatnonzero((sample["segmentation"] == part).any(axis=0)) for part in (Part.EAR, Part.NOSE))
    assert ear.mean() < x < ear.max() + 2
    assert x + width == pytest.approx(nose.max() + 1, abs=1)


@pytest.mark.parametrize("unseen", ["pose.yaw_deg=180", "pose.yaw_deg=-125", "camera.shift_x=1.5"])
def test_a_face_that_cannot_be_seen_has_no_box(unseen):
    face = facewright.faces(*BARE, unseen)[0]["faces"][0]
    assert (face["face_box"], face["hidden"]) == (None, 1)


def test_the_edge_clips_the_box_and_hides_its_share():
    face = facewright.faces(*BARE, "camera.shift_x=0.5")[0]["faces"][0]
    assert face["face_box"][0] + face["face_box"][2] == pytest.approx(128)
    assert face["hidden"] == pytest.approx(0.5, abs=0.07)


def test_hidden_is_the_share_of_the_faces_pixels_that_an_occluder_covers():
    keys = *BARE, "labels.maps=[segmentation]", "count=24", "pose.yaw_deg=-60..60", "occluders.size=0.3..1.2"
    stated, counted = [], []
    for bare, covered in zip(facewright.faces(*keys), facewright.faces(*keys, "occluders.chance=1"), strict=True):
        x, y, width, height = map(round, bare["faces"][0]["face_box"])
        before, after = (sample["segmentation"][y : y + height, x : x + width] for sample in (bare, covered))
        is_face = ~np.isin(before, [Part.BACKGROUND, Part.NECK, Part.EAR, Part.CLOTHES])
        counted.append((after[is_face] == Part.OCCLUDER).mean())
        stated.append(covered["faces"][0]["hidden"])
    assert np.ptp(counted) > 0.4
    assert np.abs(np.subtract(stated, counted)).mean() < 0.06


def test_instances_cover_the_pixels_that_the_other_maps_show():
    for sample in facewright.faces("task=detection", "count=4", "crowd.faces=5", "labels=all", "camera.width=150"):
        is_person = ~np.isin(sample["segmentation"], [Part.BACKGROUND, Part.OCCLUDER])
        np.testing.assert_array_equal(sample["instances"] > 0, is_person)


def test_a_scan_gets_the_box_of_a_built_in_head_of_its_shape(tmp_path):
    faces = facewright.faces(*BARE, "shape=mean", "expression=none")
    mean = faces.cast.head(faces.scene, 0, 0)
    trimesh.Trimesh(100 * mean.mesh.vertices, mean.mesh.triangles, process=False).export(tmp_path / "scan.ply")
    points = dict(zip(POINT_NAMES, (100 * mean.points.locate(mean.mesh.vertices)).tolist(), strict=True))
    (tmp_path / "scan.points.json").write_text(json.dumps({"points": points}))
    view = "occluders=none", "pose=frontal", "camera=fixed"
    scan = facewright.faces(*view, "heads=meshes", f"heads.path={tmp_path}")[0]["faces"][0]
    assert scan["face_box"] == pytest.approx(faces[0]["faces"][0]["face_box"], abs=4)
    assert scan["hidden"] == 0


@pytest.mark.parametrize("style", ["long", "braids"])
def test_a_fringe_of_strands_hides_its_share(style):
    keys = *BARE[1:], "heads.images=1", "count=8", "labels.maps=[segmentation]", "facial_hair=none"
    fringed, bald = (facewright.faces(*keys, *hair) for hair in (("hair.fringe=1", f"hair.style={style}"), BARE[:1]))
    hidden, covered = [], []
    for sample, without in zip(fringed, bald, strict=True):
        x, y, width, height = np.rint(without["faces"][0]["face_box"]).astype(int)
        box = np.s_[y : y + height, x : x + width]
        is_face = ~np.isin(without["segmentation"][box], (Part.BACKGROUND, Part.EAR, Part.NECK, Part.CLOTHES))
        covered.append(np.mean(sample["segmentation"][box][is_face] == Part.HAIR))
        hidden.append(sample["faces"][0]["hidden"])
    assert np.mean(covered) > 0.04
    assert np.mean(hidden) == pytest.approx(np.mean(covered), abs=0.03, rel=0.3)  # some hair is painted
