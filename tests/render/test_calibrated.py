"""Real lenses, against OpenCV's own projection."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import facewright
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.distortion import Distortion
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.mesh import Material, Mesh, Part
from facewright.synth.render.subdivision import subdivided
from facewright.synth.render.transform import Transform

ALL = [-0.3, 0.1, 0.002, -0.003, -0.005, 0.05, 0.01, 0.001, 0.003, -0.001, 0.002, 0.001, 0.03, -0.02]
OPENCV = np.array([(150, 0, 121.3), (0, 141, 84.2), (0, 0, 1)])
SCENE = "camera.width=256", "camera.height=160", "camera.matrix=[150,141,121.3,84.2]", "effects=none", "occluders=none"
FOLDING = -0.35, 0.0, 0.0, 0.0  # at a radius of 0.976, which it takes to 0.651


def camera_with(coefficients, focal_px=150):
    return CalibratedCamera(256, 160, focal_px, focal_px, (121.8, 84.7), Distortion(tuple(coefficients)))


def projected(points, matrix, coefficients, face=None):
    turn, shift = (cv2.Rodrigues(np.array(face["rotation"]))[0], face["translation"]) if face else ([0.0] * 3,) * 2
    arrays = (np.array(each, float) for each in (points, turn, shift, matrix, coefficients))
    return cv2.projectPoints(*arrays)[0][:, 0]


def surface_points(depth, matrix, coefficients):
    """Each pixel's surface in camera axes, by OpenCV, whose pixel (0, 0) is the first one's centre."""
    pixels = np.indices(depth.shape, float)[::-1].reshape(2, -1).T.copy()[:, None]
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 200, 1e-5
    rays = cv2.undistortPointsIter(pixels, matrix, np.array(coefficients, float), None, None, until)[:, 0]
    return np.c_[rays, np.ones(len(rays))].reshape(*depth.shape, 3) * depth[..., None]


@pytest.fixture(scope="module")
def crowd():
    keys = "crowd.faces=6", "labels=all", "pose.yaw_deg=25", "pose.pitch_deg=-10", "pose.roll_deg=5", "hands=none"
    return facewright.faces(*SCENE, f"camera.distortion={ALL}", *keys, "expression.eye_contact=1", "hats=none")[0]


@pytest.mark.parametrize("count", [4, 5, 8, 12, 14])
def test_points_go_where_opencv_puts_them_and_rays_come_back(count):
    camera, points = camera_with(ALL[:count]), np.random.default_rng(0).uniform((-1, -1, 1), (1, 1, 3), (200, 3))
    pixels = camera.project(points)
    np.testing.assert_allclose(pixels, projected(points, camera.matrix, ALL[:count]), atol=1e-6)
    rays = [camera.ray(x, y) for x, y in pixels]
    np.testing.assert_allclose(rays, points / np.linalg.norm(points, axis=1, keepdims=True), atol=1e-8)


def test_labels_reproject_with_the_labelled_camera(crowd):
    camera = crowd["camera"]
    assert camera["distortion"] == ALL
    np.testing.assert_allclose(np.array(camera["matrix"]) - OPENCV, [(0, 0, 0.5), (0, 0, 0.5), (0, 0, 0)], atol=1e-12)
    for face in crowd["faces"]:
        points = [*face["points_3d"].values(), *face["landmarks_3d"]]
        pixels = projected(points, camera["matrix"], ALL, face)
        np.testing.assert_allclose(pixels, [*face["points"].values(), *face["landmarks"]], atol=0.001)


def test_a_pinhole_is_labelled_as_undistorted():
    assert facewright.faces()[0]["camera"]["distortion"] == [0] * 5


def test_maps_and_boxes_lie_under_the_points(crowd):
    surface, gaps = surface_points(crowd["depth"], OPENCV, ALL), []
    for number, face in enumerate(crowd["faces"], 1):
        x, y, width, height = face["face_box"]
        for name in (name for name in ("nose", "right_cheek", "upper_lip") if face["visible"][name]):
            column, row = map(int, face["points"][name])
            assert crowd["instances"][row, column] == number
            assert crowd["alpha"][row, column] > 127
            assert x < column + 0.5 < x + width
            assert y < row + 0.5 < y + height
            point = np.array(face["rotation"]) @ face["points_3d"][name] + face["translation"]
            gaps.append(np.linalg.norm(surface[row, column] - point))
        eyes = face["points"]["right_eye"], face["points"]["left_eye"]
        np.testing.assert_allclose(np.array(face["iris"])[:, 0], eyes, atol=0.06 * face["box"][2])
        np.testing.assert_allclose(face["outline"][8], face["landmarks"][8], atol=0.1 * face["box"][2])
    assert len(gaps) > 12
    assert np.median(gaps) < 0.002


def test_hair_follows_the_lens_as_the_head_does():
    keys = "hair.style=afro", "hair.chance=1", "hats=none", "hands=none", "camera.shift_x=0.36", "camera.face_size=0.25"
    sample = facewright.faces(*SCENE, f"camera.distortion={ALL}", *keys, "labels.maps=[depth,segmentation]")[0]
    hair = surface_points(sample["depth"], OPENCV, ALL)[sample["segmentation"] == Part.HAIR]
    in_head = (hair - sample["faces"][0]["translation"]) @ np.array(sample["faces"][0]["rotation"])
    assert len(hair) > 200
    assert np.linalg.norm(in_head - (0, 0.02, -0.08), axis=1).max() < 0.21
    columns = np.nonzero(sample["segmentation"] == Part.HAIR)[1]
    assert columns.max() < sample["faces"][0]["points"]["nose"][0] + 0.9 * sample["faces"][0]["box"][2]


def test_pose_is_from_the_line_of_sight_and_gaze_is_in_camera_axes(crowd):
    off_axis = []
    for face in crowd["faces"]:
        ray = np.array(face["translation"]) / np.linalg.norm(face["translation"])
        off_axis.append(np.degrees(np.arccos(ray[2])))
        facing = -ray @ np.array(face["rotation"])[:, 2]
        assert facing == pytest.approx(np.cos(np.radians(25)) * np.cos(np.radians(10)))
        np.testing.assert_allclose(face["gaze"], [-ray, -ray], atol=0.001)
    assert max(off_axis) > 30


def test_a_wall_of_two_triangles_bends_and_fills_the_corners():
    corners = np.array([(-9, -9, 1), (9, -9, 1), (9, 9, 1), (-9, 9, 1)], np.float32)
    triangles, material = np.array([(0, 1, 2), (0, 2, 3)], np.int32), Material(np.zeros((1, 1, 3), np.uint8))
    mesh = Mesh(corners, triangles, np.zeros((2, 3, 2), np.float32), (material,), canonical=corners)
    camera = camera_with(ALL)
    placed = subdivided(PlacedMesh(mesh, Transform(np.eye(3), np.zeros(3))), camera)
    on_wall = PixelMaps(World(camera, (placed,), np.ones(3))).correspondence().reshape(-1, 3)
    centres = np.indices((160, 256))[::-1].reshape(2, -1).T + 0.5
    assert np.linalg.norm(projected(on_wall, camera.matrix, ALL) - centres, axis=1).max() < 0.5


def test_no_distortion_gives_the_pinholes_image():
    keys = "camera.focal_mm=30", "background=none", "effects=none", "camera.shift_x=0.2"
    pinhole, calibrated = (facewright.faces(*keys, *more)[0] for more in ((), ("camera.distortion=[0,0,0,0]",)))
    assert np.abs(pinhole["image"].astype(int) - calibrated["image"]).mean() < 0.05
    np.testing.assert_allclose(pinhole["faces"][0]["box"], calibrated["faces"][0]["box"], atol=0.001)


def test_a_backdrop_is_resampled_from_the_right_rays():
    camera = camera_with(ALL)
    flat = camera.undistorted
    picture = np.dstack(np.indices((flat.height, flat.width), np.float32)[::-1]) + 0.5
    seen = camera.resampled(picture)
    for column, row in ((2, 2), (253, 157), (128, 80), (30, 140)):
        np.testing.assert_allclose(seen[row, column], flat.project(camera.ray(column + 0.5, row + 0.5)), atol=0.2)


def test_a_fold_inside_the_image_is_refused():
    with pytest.raises(facewright.InputError, match="folds over 98 px from the centre"):
        camera_with(FOLDING)
    with pytest.raises(facewright.InputError, match="folds over"):  # only the widest draws would
        facewright.faces(f"camera.distortion={list(FOLDING)}", "camera.focal_mm=20..200")


def test_what_lies_beyond_the_fold_stays_outside():
    camera = camera_with(FOLDING, 250)
    points = np.array([(x, 0, 1) for x in np.linspace(1, 30, 300)])
    assert (projected(points, camera.matrix, FOLDING)[:, 0] < 256).any()
    assert (np.diff(camera.project(points)[:, 0], prepend=256) > 0).all()
    keys = f"camera.distortion={list(FOLDING)}", "camera.focal_mm=45", "camera.shift_x=1.5", "labels.maps=[instances]"
    sample = facewright.faces(*keys, "camera.face_size=0.2")[0]
    assert set(sample["faces"][0]["visibility"].values()) == {"outside"}
    assert sample["faces"][0]["face_box"] is None
    assert not sample["instances"].any()


def test_both_back_ends_draw_the_same():
    pytest.importorskip("pyrender")
    dataset = facewright.faces(*SCENE, f"camera.distortion={ALL}", "crowd.faces=2")
    try:
        other = replace(dataset, renderer=facewright.faces("renderer=pyrender").renderer)[0]["image"]
    except facewright.InputError as error:
        pytest.skip(str(error))
    assert np.abs(dataset[0]["image"].astype(int) - other).mean() < 0.3
