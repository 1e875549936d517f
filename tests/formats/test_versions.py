"""Every release must open the files of every earlier format. `make.py` wrote them."""

import json
import runpy
import shutil
from dataclasses import astuple
from pathlib import Path

import cv2
import numpy as np
import pytest

import facewright
from facewright.core.face_points import POINT_NAMES
from facewright.models import archive
from facewright.synth.dataset import manifest

VERSIONS = sorted(Path(__file__).parent.glob("version*"))
each_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
since_version2 = pytest.mark.parametrize("folder", VERSIONS[1:], ids=lambda folder: folder.name)


def expected(folder):
    return json.loads((folder / "expected.json").read_bytes())


def projected(sample):
    """The landmarks of a sample's one face, as OpenCV projects them from its 3D labels."""
    (face,), camera = sample["faces"], sample["camera"]
    given = (np.array(face[key]) for key in ("landmarks_3d", "rotation", "translation"))
    return cv2.projectPoints(*given, np.array(camera["matrix"]), np.array(camera.get("distortion", [0.0] * 5)))[0][:, 0]


def numbers_in(value):
    return sum(map(numbers_in, value)) if isinstance(value, tuple) else value.size if type(value) is np.ndarray else 0


def test_the_present_formats_have_their_files():
    assert f"version{max(archive.FORMAT_VERSION, manifest.FORMAT_VERSION)}" in [folder.name for folder in VERSIONS]


@each_version
def test_a_dataset_of_an_earlier_look_is_not_continued(folder, tmp_path, refusal):
    copy = shutil.copytree(folder / "dataset", tmp_path / "dataset")
    before = {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()}
    same_keys = runpy.run_path(str(Path(__file__).with_name("make.py")))["DATASET"]
    assert "new folder" in refusal("render", f"out={copy}", *same_keys, "count=3")
    assert {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()} == before


@each_version
def test_a_dataset(folder, tmp_path):
    for sample, means in zip(facewright.StoredDataset(folder / "dataset"), expected(folder)["means"], strict=True):
        assert {name: sample[name].mean() for name in means} == pytest.approx(means, abs=1e-5)
        (face,) = sample["faces"]
        np.testing.assert_allclose(projected(sample), face["landmarks"], atol=0.001)
        column, row = map(int, face["points"]["nose"])
        assert sample["segmentation"][row, column] == facewright.Part.NOSE
    facewright.export(folder / "dataset", "coco", tmp_path)
    assert len(json.loads((tmp_path / "annotations/train.json").read_bytes())["annotations"]) == 2


@since_version2
def test_a_sequence_through_a_lens(folder, tmp_path):
    frames, then = facewright.StoredDataset(folder / "drive"), json.loads((folder / "drive.json").read_bytes())
    for number, (sample, means) in enumerate(zip(frames, then, strict=True)):
        assert {name: sample[name].mean() for name in ("image", "alpha")} == pytest.approx(means, abs=1e-5)
        assert (sample["sequence"], sample["frame"]) == (0, number) and any(sample["camera"]["distortion"])
        np.testing.assert_allclose(projected(sample), sample["faces"][0]["landmarks"], atol=0.01)
    facewright.export(folder / "drive", "video", tmp_path)
    assert len(list(tmp_path.rglob("*.mp4"))) == 1


@each_version
def test_a_fitted_head(folder):
    scene = "pose=frontal", "light=plain", "occluders=none", "effects=none", "labels=all"
    sample = facewright.faces("heads=meshes", f"heads.path={folder / 'head.glb'}", *scene)[0]
    (face,), written = sample["faces"], json.loads((folder / "head.points.json").read_bytes())
    given = [*(written["points"][name] for name in POINT_NAMES), *written["landmarks"]]
    np.testing.assert_allclose([*face["points_3d"].values(), *face["landmarks_3d"]], given, atol=0.006)
    brow, cheek = (sample["albedo"][*map(int, face["points"][name][::-1])] for name in ("left_eyebrow", "left_cheek"))
    assert cheek[0] > cheek[2] and brow[0] < cheek[0]


@each_version
@pytest.mark.parametrize("kind", [facewright.Detector, facewright.Identifier])
def test_a_model(folder, kind):
    model = kind.load(path := folder / f"{kind.__name__.lower()}.npz")
    with np.load(path) as entries:
        stored = sum(array.size for name, array in entries.items() if not name.endswith(("header", ".scales")))
    assert numbers_in(astuple(model)) >= stored

    sample, then = facewright.StoredDataset(folder / "dataset")[0], expected(folder)["face"]
    find = model.detect if kind is facewright.Detector else model.identify
    face = find(sample["image"], min_face=24, threshold=-1)[0]
    assert face.box == pytest.approx(sample["faces"][0]["box"], abs=5)
    assert face.score == pytest.approx(then["score"], abs=0.02)
    np.testing.assert_allclose(face.landmarks, then["landmarks"], atol=0.3)
    if kind is facewright.Identifier:
        scores = {candidate["name"]: candidate["score"] for candidate in then["candidates"]}
        assert {candidate.name: candidate.score for candidate in face.candidates} == pytest.approx(scores, abs=0.1)


@since_version2
def test_networks(folder):
    detector = facewright.load_detector(folder / "networks/detector.onnx", folder / "networks/landmarks.onnx")
    sample = facewright.StoredDataset(folder / "dataset")[0]
    then = json.loads((folder / "networks/face.json").read_bytes())
    face = detector.detect(sample["image"], min_face=24, threshold=-1)[0]
    assert face.box == pytest.approx(sample["faces"][0]["box"], abs=5)
    assert face.score == pytest.approx(then["score"], abs=0.02)
    np.testing.assert_allclose(face.landmarks, then["landmarks"], atol=0.3)


@since_version2
@pytest.mark.parametrize("name", ["gallery.npz", "networks/gallery.npz"])
def test_a_gallery(folder, name):
    """Version 1's galleries were identifiers."""
    path, image = folder / name, facewright.StoredDataset(folder / "dataset")[0]["image"]
    face = facewright.load_model(path).identify(image, min_face=24, threshold=-1)[0]
    scores, then = {each.name: each.score for each in face.candidates}, path.with_suffix(".json").read_bytes()
    assert face.name == "Ada" and scores == pytest.approx(json.loads(then), abs=0.05)
