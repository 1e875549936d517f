"""Exports, read back by each format's own reader."""

import errno
import json
import os
import shutil
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from facewright.cli import main
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.dataset.export import FORMATS, export, shards
from facewright.synth.dataset.export.folder import UNFINISHED
from facewright.synth.dataset.export.keypoints import SCHEMES
from facewright.synth.dataset.export.yolo import _line
from facewright.synth.dataset.stored import StoredDataset, open_splits

FORMATS_OF_STILLS = [name for name in FORMATS if name != "video"]  # tests/scene/test_sequences.py has that
WIDTH, HEIGHT = 80, 56
FLAG = {"outside": 0, "self": 1, "occluded": 1, "visible": 2}
ODD_NAME = '<b>Zoë & "名"</b>'


def render(out, *overrides):
    assert main(["render", f"out={out}", f"camera.width={WIDTH}", f"camera.height={HEIGHT}", "jobs=1", *overrides]) == 0
    return out


def rewrite(folder, change):
    records = list(StoredDataset(folder).records())
    change(records)
    (folder / "metadata.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Images with no face, one or several, some of them hidden or partly out of frame."""
    scene = "crowd.faces=[0,1,2]", "camera.shift_x=[-0.45,0]", "heads.count=2", "occluders.chance=0.5"
    folder = render(tmp_path_factory.mktemp("export") / "faces é, [1]", *scene, "labels.maps=[depth,segmentation]")
    rewrite(folder, lambda records: records[-1]["faces"][0].update(head=ODD_NAME))
    records = list(StoredDataset(folder).records())
    assert {len(record["faces"]) for record in records} == {0, 1, 2}
    assert {FLAG[state] for r in records for face in r["faces"] for state in face["visibility"].values()} == {0, 1, 2}
    return StoredDataset(folder)


def exported(source, out, format, points="14"):
    assert main(["export", str(source.folder), "--format", format, "--out", str(out), "--points", points]) == 0
    return out


def truth(face, points):
    """(N, 2) positions and (N,) visibility flags."""
    if points == "14":
        pairs = [(face["points"][name], face["visibility"][name]) for name in POINT_NAMES]
    else:
        pairs = list(zip(face["landmarks"], face["landmarks_visibility"], strict=True))
    if points == "68-outline":
        pairs[:17] = zip(face["outline"], face["outline_visibility"], strict=True)
    return np.array([xy for xy, _ in pairs]), np.array([FLAG[state] for _, state in pairs])


def clipped_corners(face):
    x, y, width, height = face["box"]
    return np.clip([(x, y), (x + width, y + height)], 0, (WIDTH, HEIGHT))


@pytest.mark.parametrize("points", SCHEMES)
def test_coco(source, tmp_path, points):
    reader, evaluation = pytest.importorskip("pycocotools.coco"), pytest.importorskip("pycocotools.cocoeval")
    coco = reader.COCO(exported(source, tmp_path, "coco", points) / "annotations/train.json")
    guesses = []
    for image, record in zip(coco.dataset["images"], source.records(), strict=True):
        assert (tmp_path / image["file_name"]).samefile(source.folder / record["file_name"])
        assert (image["width"], image["height"]) == (WIDTH, HEIGHT)
        for annotation, face in zip(coco.imgToAnns[image["id"]], record["faces"], strict=True):
            xy, flags = truth(face, points)
            keypoints = np.reshape(annotation["keypoints"], (-1, 3))
            assert np.allclose(keypoints, np.column_stack([xy - 0.5, flags]) * (flags > 0)[:, None], atol=1e-3)
            assert np.allclose(np.reshape(annotation["bbox"], (2, 2)).cumsum(0), clipped_corners(face), atol=2e-3)
            guess = np.column_stack([xy - 0.5, flags]).ravel().tolist()
            if flags.any():
                guesses.append({"image_id": image["id"], "category_id": 1, "score": 1, "keypoints": guess})
    assert len(coco.cats[1]["keypoints"]) == len(xy)

    scores = evaluation.COCOeval(coco, coco.loadRes(guesses), "keypoints")
    scores.params.kpt_oks_sigmas = np.full(len(xy), 0.005)
    scores.evaluate(), scores.accumulate(), scores.summarize()
    assert scores.stats[0] == pytest.approx(1)


@pytest.mark.parametrize("points", SCHEMES)
def test_yolo(source, tmp_path, points):
    config = yaml.safe_load((exported(source, tmp_path, "yolo", points) / "data.yaml").read_text())
    assert config["val"] == config["train"]
    for image, record in zip(sorted((tmp_path / config["train"]).rglob("*.png")), source.records(), strict=True):
        lines = (tmp_path / "labels" / image.relative_to(tmp_path / "images").with_suffix(".txt")).read_text()
        for line, face in zip(lines.splitlines(), record["faces"], strict=True):
            row, (xy, flags), corners = np.array(line.split(), float), truth(face, points), clipped_corners(face)
            keypoints = row[5:].reshape(config["kpt_shape"]) * (WIDTH, HEIGHT, 1)
            assert np.allclose(keypoints, np.column_stack([xy, flags]) * (flags > 0)[:, None], atol=1e-3)
            box = row[1:5].reshape(2, 2) * (WIDTH, HEIGHT)
            assert np.allclose(box, [corners.mean(0), corners[1] - corners[0]], atol=1e-3)


@pytest.mark.parametrize("points", ["14", "68"])
def test_flip_idx_mirrors_a_face(tmp_path, points):
    source = StoredDataset(render(tmp_path / "in", "count=1", "pose.neck=0", "shape.spread=0", "expression=none"))
    flip = yaml.safe_load((exported(source, tmp_path / "out", "yolo", points) / "data.yaml").read_text())["flip_idx"]
    face = source[0]["faces"][0]
    places = np.array(list(face["points_3d"].values()) if points == "14" else face["landmarks_3d"])
    assert np.abs(places[flip] * (-1, 1, 1) - places).max() < 0.002


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.floats(-150, 150), st.floats(-150, 150), st.floats(1, 200))
def test_yolo_numbers_stay_in_range_wherever_the_box_is(source, x, y, side):
    record = next(record for record in source.records() if len(record["faces"]) == 1)
    record["faces"][0]["box"] = [x, y, side, side]
    lines = [_line(face, WIDTH, HEIGHT) for face in SCHEMES["14"].faces(record)]
    assert len(lines) == (x < WIDTH and y < HEIGHT and x + side > 0 and y + side > 0)
    for line in lines:
        centre, size = np.array(line.split()[1:5], float).reshape(2, 2)
        assert (np.abs(centre - 0.5) + size / 2 < 0.5 + 1e-5).all()


@pytest.mark.parametrize("points", SCHEMES)
def test_dlib(source, tmp_path, points):
    dlib = pytest.importorskip("dlib")
    path = exported(source, tmp_path, "dlib", points) / "train.xml"
    assert ODD_NAME in [label.text for label in ET.parse(path).iter("label")]
    images = dlib.image_dataset_metadata.load_image_dataset_metadata(str(path)).images
    for image, record in zip(images, source.records(), strict=True):
        assert (tmp_path / image.filename).samefile(source.folder / record["file_name"])
        for box, face in zip(image.boxes, record["faces"], strict=True):
            rect, parts = box.rect, [box.parts[name] for name in sorted(box.parts)]
            assert box.label == face["head"]
            assert np.allclose([rect.left(), rect.top(), rect.width(), rect.height()], face["box"], atol=0.5)
            assert np.allclose([(part.x + 0.5, part.y + 0.5) for part in parts], truth(face, points)[0], atol=0.5)


def test_dlib_trains_a_shape_predictor_on_an_export(source, tmp_path):
    dlib = pytest.importorskip("dlib")
    options = dlib.shape_predictor_training_options()
    options.cascade_depth, options.num_trees_per_cascade_level, options.oversampling_amount = 2, 20, 2
    xml, model = str(exported(source, tmp_path / "out", "dlib", "68") / "train.xml"), str(tmp_path / "model.dat")
    dlib.train_shape_predictor(xml, model, options)
    assert dlib.test_shape_predictor(xml, model) < 2


@pytest.mark.parametrize(("per_shard", "count"), [(5, 3), (6, 2)])
def test_webdataset(source, tmp_path, monkeypatch, per_shard, count):
    webdataset = pytest.importorskip("webdataset")
    monkeypatch.setattr(shards, "SAMPLES_PER_SHARD", per_shard)
    paths = sorted(map(str, exported(source, tmp_path, "webdataset").glob("*.tar")))
    assert len(paths) == count
    for read, sample in zip(webdataset.WebDataset(paths, shardshuffle=False).decode("rgb8"), source, strict=True):
        for key, name in (("png", "image"), ("depth.npy", "depth"), ("segmentation.npy", "segmentation")):
            assert np.array_equal(read[key], sample.pop(name))
        assert read["json"] == sample


def test_splits_of_jpeg_images(tmp_path):
    folder = render(tmp_path / "in", "count=10", "splits=standard", "format=jpeg")
    counts = {split: len(dataset) for split, dataset in open_splits(folder).items()}
    for format in FORMATS_OF_STILLS:
        export(folder, format, tmp_path / format)
    config = yaml.safe_load((tmp_path / "yolo/data.yaml").read_text())
    for key, split in (("train", "train"), ("val", "validation"), ("test", "test")):
        assert len(list((tmp_path / "yolo" / config[key]).rglob("*.jpg"))) == counts[split]
        assert len(json.loads((tmp_path / f"coco/annotations/{split}.json").read_text())["images"]) == counts[split]
        assert len(ET.parse(tmp_path / f"dlib/{split}.xml").find("images")) == counts[split]
        assert (tmp_path / f"webdataset/{split}-000000.tar").is_file()


def test_images_are_copied_where_links_fail(source, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    copy = exported(source, tmp_path, "coco") / "images/train/000/000003.png"
    original = source.folder / "images/000/000003.png"
    assert not copy.samefile(original)
    assert copy.read_bytes() == original.read_bytes()


def test_other_work_is_left_alone(source, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "notes.txt", source.folder / "coco"):
        assert main(["export", str(source.folder), "--format", "coco", "--out", str(out)]) == 1
        assert str(out) in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]
    assert not (source.folder / "coco").exists()


@pytest.mark.parametrize("format", FORMATS_OF_STILLS)
def test_a_failed_export_leaves_nothing(source, tmp_path, format):
    broken = shutil.copytree(source.folder, tmp_path / "in")
    (broken / "images/000/000009.png").unlink()
    with pytest.raises(FileNotFoundError, match="000009"):
        export(broken, format, tmp_path / "out")
    assert not list((tmp_path / "out").glob("[!.]*"))
    assert not (tmp_path / "out/.unfinished-export").exists()


def test_a_killed_export_can_be_run_again(source, tmp_path, capsys):
    (tmp_path / UNFINISHED / "images/train/000").mkdir(parents=True)
    assert {path.name for path in exported(source, tmp_path, "dlib").iterdir()} == {"images", "train.xml"}
    assert capsys.readouterr().out == f"{tmp_path}: {len(source)} images exported as dlib\n"


def test_added_points_are_exported_even_if_only_some_heads_have_them(tmp_path):
    added = "heads.points.right_ear=[-0.07,-0.02,-0.08]", "heads.points.left_ear=[0.07,-0.02,-0.08]"
    folder = render(tmp_path / "in", "count=2", *added)

    def add_one_more(records):
        face = records[1]["faces"][0]
        face["points"][ODD_NAME], face["visibility"][ODD_NAME] = [5.5, 6.5], "visible"

    rewrite(folder, add_one_more)
    for format in ("coco", "yolo", "dlib"):
        export(folder, format, tmp_path / format)
    coco = json.loads((tmp_path / "coco/annotations/train.json").read_text("utf-8"))
    assert coco["categories"][0]["keypoints"][14:] == ["right_ear", "left_ear", ODD_NAME]
    assert [annotation["keypoints"][-3:] for annotation in coco["annotations"]] == [[0, 0, 0], [5, 6, 2]]
    assert yaml.safe_load((tmp_path / "yolo/data.yaml").read_text())["flip_idx"][14:] == [15, 14, 16]
    boxes = ET.parse(tmp_path / "dlib/train.xml").iter("box")
    assert [box[-1].get("name") for box in boxes] == ["15_left_ear", f"16_{ODD_NAME}"]


def test_missing_landmarks_are_named(tmp_path):
    with pytest.raises(InputError, match="no landmarks"):
        export(render(tmp_path / "in", "count=1", "labels.landmarks=false"), "yolo", tmp_path / "out", "68")
