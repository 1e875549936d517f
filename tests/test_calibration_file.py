import json

import cv2
import numpy as np
import pytest
import yaml

import facewright
from facewright.config.compose import compose

MATRIX = np.array([(410.5, 0, 322.25), (0, 408.0, 236.5), (0, 0, 1)])
DISTORTION = [-0.25, 0.07, 1e-05, -0.0004, 0.0]
PLAIN = {"camera_matrix": MATRIX.tolist(), "dist_coeffs": [DISTORTION], "image_width": 640, "image_height": 480}
ROS = {
    "image_width": 640,
    "image_height": 480,
    "camera_matrix": {"rows": 3, "cols": 3, "data": MATRIX.ravel().tolist()},
    "distortion_model": "plumb_bob",
    "distortion_coefficients": {"rows": 1, "cols": 5, "data": DISTORTION},
}
EXPECTED = {"width": 640, "height": 480, "matrix": [410.5, 408.0, 322.25, 236.5], "distortion": DISTORTION}


def saved_by_opencv(path, **entries):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    storage.writeComment("flags: +fix_k3")
    usual = {"image_width": 640, "image_height": 480, "camera_matrix": MATRIX, "calibration_time": "Monday"}
    for name, value in (usual | {"distortion_coefficients": np.array(DISTORTION)[:, None]} | entries).items():
        storage.write(name, value)
    storage.release()
    return path


def camera_of(path, *overrides):
    camera = compose("render", [f"camera.calibration={path}", *overrides])["camera"]
    return {key: camera[key] for key in EXPECTED}


@pytest.mark.parametrize("name", ["camera.yml", "camera.xml", "my camera.json"])
def test_opencvs_own_files_are_read_however_they_are_saved(name, tmp_path):
    path = saved_by_opencv(tmp_path / name)
    assert camera_of(path) == EXPECTED
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert camera_of(path, "task=driver") == EXPECTED


ECHOED = {"height": 480, "width": 640, "distortion_model": "plumb_bob", "D": DISTORTION, "K": MATRIX.ravel().tolist()}


@pytest.mark.parametrize(
    "text",
    [json.dumps(PLAIN, indent="\t"), yaml.safe_dump(PLAIN), yaml.safe_dump(ROS), yaml.safe_dump(ECHOED) + "---\n"],
)
def test_files_from_scripts_and_ros_are_read(text, tmp_path):
    (tmp_path / "camera").write_text(text)
    assert camera_of(tmp_path / "camera") == EXPECTED


@pytest.mark.parametrize(
    ("model", "name"), [("radtan", "distortion_coeffs"), ("radial-tangential", "distortion_coefficients")]
)
def test_four_coefficients_are_read_if_the_file_names_their_model(model, name, tmp_path):
    entries = {"intrinsics": EXPECTED["matrix"], "resolution": [640, 480], "distortion_model": model}
    (tmp_path / "sensor.yaml").write_text(yaml.safe_dump(entries | {name: DISTORTION[:4]}))
    assert camera_of(tmp_path / "sensor.yaml") == EXPECTED | {"distortion": DISTORTION[:4]}


def test_numpys_archive_is_read(tmp_path):
    path, corners = tmp_path / "camera.npz", np.array([[1], [2, 3]], object)
    np.savez(path, mtx=MATRIX, dist=np.array([DISTORTION]), corners=corners)
    assert camera_of(path, "camera.width=640", "camera.height=480") == EXPECTED
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(facewright.InputError, match=r"camera\.npz: the archive is damaged"):
        camera_of(path)


def test_a_smaller_image_is_the_same_camera_resized(tmp_path):
    path = saved_by_opencv(tmp_path / "camera.yml")
    camera = facewright.faces(f"camera.calibration={path}", "camera.width=160")[0]["camera"]
    assert (camera["width"], camera["height"]) == (160, 120)
    np.testing.assert_allclose(camera["matrix"], [(410.5 / 4, 0, 322.75 / 4), (0, 102, 237 / 4), (0, 0, 1)])
    with pytest.raises(facewright.InputError, match="for images of 640 × 480, and 128 × 128 has another shape"):
        camera_of(path, "camera.width=128", "camera.height=128")


def test_a_size_in_the_users_own_file_counts_even_if_it_is_the_default(tmp_path):
    path = saved_by_opencv(tmp_path / "camera.yml")
    (tmp_path / "conf/camera").mkdir(parents=True)
    (tmp_path / "conf/camera/mine.yaml").write_text(f"calibration: {path}\nwidth: 128\nmatrix: null\n")
    camera = facewright.faces(f"config_dir={tmp_path / 'conf'}", "camera=mine")[0]["camera"]
    assert (camera["width"], camera["height"]) == (128, 96)
    assert camera["matrix"][0][0] == pytest.approx(410.5 / 5)


def test_a_dataset_is_continued_only_with_the_same_numbers(tmp_path):
    first, moved = saved_by_opencv(tmp_path / "a.yml"), saved_by_opencv(tmp_path / "b.xml")
    facewright.render(tmp_path / "out", f"camera.calibration={first}", "camera.width=64", "count=1")
    facewright.render(tmp_path / "out", f"camera.calibration={moved}", "camera.width=64", "count=2")
    saved_by_opencv(moved, distortion_coefficients=np.zeros((1, 5)))
    with pytest.raises(facewright.InputError, match=r"camera\.distortion: "):
        facewright.render(tmp_path / "out", f"camera.calibration={moved}", "camera.width=64", "count=3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%YAML:1.0\n---\ncamera_matrix: [1, 2", "expected a calibration"),
        ("", "expected a calibration"),
        ("K: [1]\nD: 2: 3", "line 2: mapping values are not allowed"),
        (yaml.dump({"K": MATRIX}), "save each array as a list"),
        (json.dumps({"K": MATRIX.tolist()}), "no distortion_coefficients"),
        (json.dumps({"K": MATRIX.tolist(), "D": DISTORTION}), "gives no image size"),
        (json.dumps(ROS | {"distortion_model": "equidistant"}), "another model of lens"),
        (json.dumps(PLAIN | {"dist_coeffs": [[-0.04], [0.01], [-0.02], [0.005]]}), "may be of OpenCV's fisheye model"),
        (json.dumps(PLAIN | {"camera_matrix": MATRIX.T.tolist()}), "not transposed"),
        (json.dumps(PLAIN | {"dist_coeffs": [0.1] * 6}), "4, 5, 8, 12 or 14"),
    ],
)
def test_a_bad_file_is_refused_by_name(text, message, tmp_path):
    (tmp_path / "lens.txt").write_text(text)
    with pytest.raises(facewright.InputError, match=rf"lens\.txt: .*{message}"):
        camera_of(tmp_path / "lens.txt")


def test_a_matrix_for_another_image_size_is_refused():
    with pytest.raises(facewright.InputError, match="outside an image of 128 × 128"):
        facewright.faces("camera.matrix=[500,500,320,240]")
