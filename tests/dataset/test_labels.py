import cv2
import numpy as np
import pytest

import facewright
from facewright import Part
from facewright.synth.heads.template import template

BARE = ["hair=none", "glasses=none", "hats=none", "masks=none", "headphones=none", "earrings=none", "occluders=none"]
OBLONG = ["camera.width=180", "camera.height=140"]


@pytest.fixture(scope="module")
def wild():
    return list(facewright.faces("sweep=wild", "crowd.faces=0..3", "labels=all", "count=24", *OBLONG))


def test_points_reproject_onto_their_labels(wild):
    assert {len(sample["faces"]) for sample in wild} == {0, 1, 2, 3}
    for sample in wild:
        for face in sample["faces"]:
            places = np.array([*face["points_3d"].values(), *face["landmarks_3d"]])
            pose = np.array(face["rotation"]), np.array(face["translation"])
            pixels = cv2.projectPoints(places, *pose, np.array(sample["camera"]["matrix"]), None)[0][:, 0]
            assert pixels == pytest.approx(np.array([*face["points"].values(), *face["landmarks"]]), abs=0.001)


def test_a_point_is_outside_just_when_its_pixel_is(wild):
    at_the_edge = facewright.faces("camera.shift_x=0.5", *OBLONG)[0]
    marks = [
        (0 <= x < 180 and 0 <= y < 140, state)
        for sample in [*wild, at_the_edge]
        for face in sample["faces"]
        for (x, y), state in zip(face["landmarks"], face["landmarks_visibility"], strict=True)
    ]
    assert set(marks) == {(True, "visible"), (True, "self"), (True, "occluded"), (False, "outside")}


def test_the_maps_agree_on_where_there_is_something(wild):
    for sample in wild:
        covered = sample["depth"] > 0
        assert ((sample["segmentation"] > 0) == covered).all()
        assert np.linalg.norm(sample["normals"], axis=2) == pytest.approx(1.0 * covered, abs=1e-3)
        assert ((sample["instances"] > 0) == (covered & (sample["segmentation"] != Part.OCCLUDER))).all()
        assert sample["instances"].max() <= len(sample["faces"])


def test_the_maps_agree_with_the_points():
    mean = template()
    on_mean_head = dict(
        zip(facewright.faces()[0]["faces"][0]["points"], mean.points.locate(mean.vertices), strict=True)
    )
    for sample in facewright.faces(
        *BARE,
        "labels=all",
        "count=6",
        "heads.images=1",
        "pose.yaw_deg=-15..15",
        "camera.width=400",
        "camera.height=320",
    ):
        face = sample["faces"][0]
        for name in ("nose", "nose_bridge", "left_cheek", "right_eyebrow"):
            pixel = int(face["points"][name][1]), int(face["points"][name][0])
            in_camera = np.array(face["rotation"]) @ face["points_3d"][name] + face["translation"]
            assert sample["depth"][pixel] == pytest.approx(in_camera[2], abs=0.002)
            assert sample["correspondence"][pixel] == pytest.approx(on_mean_head[name], abs=0.002)
            assert sample["normals"][pixel][2] < -0.3
            assert sample["instances"][pixel] == 1


def test_the_box_keeps_its_size_as_the_head_turns():
    frontal, profile = (
        sample["faces"][0] for sample in facewright.faces("sweep=grid", "pose.yaw_deg=[0,90]", "light=plain")
    )
    eyes = np.linalg.norm(np.subtract(frontal["points"]["left_eye"], frontal["points"]["right_eye"]))
    for face in (frontal, profile):
        x, y, width, height = face["box"]
        assert width == height == pytest.approx(2.4 * eyes, rel=0.005)
        assert (x + width / 2, y + height / 2) == pytest.approx(
            np.mean(list(face["points"].values()), axis=0), abs=1e-3
        )


def test_a_turned_head_hides_its_far_side():
    frontal, profile, behind = (
        sample["faces"][0] for sample in facewright.faces(*BARE, "sweep=grid", "pose.yaw_deg=[0,90,180]", "light=plain")
    )
    assert all(frontal["visible"].values())
    assert set(frontal["landmarks_visibility"][17:]) == {"visible"}
    assert (profile["visibility"]["right_eye"], profile["visibility"]["left_eye"]) == ("visible", "self")
    assert set(behind["visibility"].values()) == {"self"}


def test_every_point_of_a_frontal_face_is_visible():
    for sample in facewright.faces(
        *BARE, "pose=frontal", "camera=fixed", "expression=none", "heads.images=1", "count=60"
    ):
        face = sample["faces"][0]
        assert all(face["visible"].values())
        assert {*face["landmarks_visibility"][17:60], *face["outline_visibility"]} == {
            "visible"
        }  # all but shut inner lips


def test_small_faces_in_a_crowd_keep_their_size():
    sizes = [
        face["box"][2] / 140 for face in facewright.faces("crowd.faces=4", "camera.face_size=0.2", *OBLONG)[0]["faces"]
    ]
    assert 0.2 / 1.65 < min(sizes) < max(sizes) < 0.201


def test_sunglasses_hide_the_eyes():
    face = facewright.faces(*BARE, "pose=frontal", "glasses.chance=1", "glasses.dark=1")[0]["faces"][0]
    assert [face["visibility"][name] for name in ("right_eye", "left_eye", "nose")] == [
        "occluded",
        "occluded",
        "visible",
    ]


@pytest.mark.parametrize(("yaw_deg", "far_side"), [(40, range(11, 16)), (-40, range(1, 6))])
def test_the_outline_follows_the_silhouette(yaw_deg, far_side):
    sample = facewright.faces(
        *BARE,
        "sweep=grid",
        "light=plain",
        f"pose.yaw_deg={yaw_deg}",
        "labels=all",
        "camera.width=300",
        "camera.height=300",
    )[0]
    face, inside = sample["faces"][0], cv2.distanceTransform((sample["depth"] > 0).astype(np.uint8), cv2.DIST_L2, 3)
    depths = {
        key: [inside[int(face[key][k][1]), int(face[key][k][0])] for k in far_side] for key in ("outline", "landmarks")
    }
    assert max(depths["outline"]) < 3 < max(depths["landmarks"])


@pytest.mark.parametrize("yaw_deg", [-60, 0, 25])
def test_the_outline_is_evenly_spaced_on_each_side_of_the_chin(yaw_deg):
    face = facewright.faces(f"pose.yaw_deg={yaw_deg}")[0]["faces"][0]
    for gaps in np.linalg.norm(np.diff(face["outline"], axis=0), axis=1).reshape(2, 8):
        assert gaps == pytest.approx(gaps.mean(), rel=0.08)
    assert face["outline"][8] == pytest.approx(face["landmarks"][8], abs=1e-3)


def test_a_config_can_add_a_point():
    face = facewright.faces("heads.points.chin=[0,-0.111,0.001]")[0]["faces"][0]
    assert face["points"]["chin"] == pytest.approx(face["landmarks"][8], abs=1.5)
    assert face["box"] == facewright.faces()[0]["faces"][0]["box"]
