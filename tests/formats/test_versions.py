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


def expected(folder):
    return json.loads((folder / "expected.json").read_bytes())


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
        pose, matrix = (
            (np.array(face[key]) for key in ("rotation", "translation")),
            np.array(sample["camera"]["matrix"]),
        )
        pixels = cv2.projectPoints(np.array(face["landmarks_3d"]), *pose, matrix, None)[0]
        np.testing.assert_allclose(pixels[:, 0], face["landmarks"], atol=0.001)
        column, row = map(int, face["points"]["nose"])
        assert sample["segmentation"][row, column] == facewright.Part.NOSE
    facewright.export(folder / "dataset", "coco", tmp_path)
    assert len(json.loads((tmp_path / "annotations/train.json").read_bytes())["annotations"]) == 2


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


@pytest.mark.parametrize("folder", VERSIONS[1:], ids=lambda folder: folder.name)
def test_a_gallery(folder):
    """Version 1's galleries were identifiers."""
    gallery, image = (
        facewright.load_model(folder / "gallery.npz"),
        facewright.StoredDataset(folder / "dataset")[0]["image"],
    )
    face = gallery.identify(image, min_face=24, threshold=-1)[0]
    scores = {candidate.name: candidate.score for candidate in face.candidates}
    assert face.name == "Ada" and scores == pytest.approx(json.loads((folder / "gallery.json").read_bytes()), abs=0.05)
