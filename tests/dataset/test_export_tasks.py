"""The exports for recognition and for detection."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facewright
from facewright import InputError
from facewright.cli import main
from facewright.media.images import read_image, write_image
from facewright.synth.dataset.export.pairs import pairs_text

VERSION_1 = Path(__file__).parents[1] / "formats" / "version1" / "dataset"


@given(st.lists(st.integers(2, 12), min_size=2, max_size=45))
def test_pairs_are_balanced_distinct_and_in_folds_that_share_no_person(sizes):
    counts = {f"p{index}": size for index, size in enumerate(sizes)}
    header, *lines = (line.split("\t") for line in pairs_text(counts | {"single": 1}).splitlines())
    folds, size = map(int, header)
    assert len(set(map(tuple, lines))) == len(lines) == 2 * folds * size > 0
    people = []
    for start in range(0, len(lines), 2 * size):
        matched, mismatched = lines[start : start + size], lines[start + size : start + 2 * size]
        assert all(1 <= int(one) < int(other) <= counts[name] for name, one, other in matched)
        assert all(a != b and int(i) <= counts[a] and int(j) <= counts[b] for a, i, b, j in mismatched)
        people += {word for line in matched + mismatched for word in line if word in counts}
    if len(counts) >= 20:
        assert folds == 10
        assert len(people) == len(set(people))


def test_enough_people_give_lfws_6000_pairs_every_time():
    counts = {f"p{index}": 24 for index in range(40)}
    assert pairs_text(counts).startswith("10\t300\n")
    assert pairs_text(counts) == pairs_text(dict(reversed(counts.items())))
    assert pairs_text({"one": 9, "other": 1}) is None


def test_aligned_crops_have_the_eyes_where_arcface_has_them(tmp_path):
    keys = "task=recognition", "count=6", "heads.images=3", "pose.yaw_deg=0", "pose.pitch_deg=0", "pose.roll_deg=30"
    dataset = facewright.render(
        tmp_path / "in",
        *keys,
        "hair=none",
        "hats=none",
        "masks=none",
        "headphones=none",
        "earrings=none",
        "occluders=none",
        "jobs=1",
    )["train"]
    for record in dataset.records():  # each image becomes a white dot on the face's right eye
        x, y = record["faces"][0]["points"]["right_eye"]
        rows, columns = np.indices((128, 128)) + 0.5
        dot = np.dstack([255 * (np.hypot(columns - x, rows - y) < 3)] * 3).astype(np.uint8)
        write_image(dataset.folder / record["file_name"], dot)
    assert main(["export", str(tmp_path / "in"), "--format", "aligned", "--out", str(tmp_path / "out")]) == 0
    folder = tmp_path / "out" / "train"
    names = [f"builtin-000{person}/builtin-000{person}_000{k}.png" for person in (0, 1) for k in (1, 2, 3)]
    assert sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*")) == [*names, "pairs.txt"]
    for crop in (read_image(folder / name) for name in names):
        assert crop.shape == (112, 112, 3)
        assert np.argwhere(crop[..., 0] > 127).mean(axis=0) == pytest.approx([51.7, 38.3], abs=4)


def test_the_tight_box_is_exported_for_each_face_that_has_one(tmp_path):
    dataset = facewright.render(tmp_path / "in", "task=detection", "count=3", "crowd.faces=12", "jobs=1")["train"]
    faces = [face for record in dataset.records() for face in record["faces"] if face["face_box"]]
    assert 12 < len(faces) < 36
    out = tmp_path / "out"
    assert main(["export", str(dataset.folder), "--format", "coco", "--box", "face_box", "--out", str(out)]) == 0
    annotations = json.loads((out / "annotations" / "train.json").read_bytes())["annotations"]
    np.testing.assert_allclose([each["bbox"] for each in annotations], [face["face_box"] for face in faces], atol=0.02)
    assert [each["hidden"] for each in annotations] == [face["hidden"] for face in faces]


def test_a_dataset_without_tight_boxes_exports_all_else(tmp_path):
    with pytest.raises(InputError, match="no face_box"):
        facewright.export(VERSION_1, "coco", tmp_path / "tight", box="face_box")
    for format, pattern in (("coco", "train.json"), ("aligned", "*_0001.png")):
        facewright.export(VERSION_1, format, tmp_path / format)
        assert list((tmp_path / format).rglob(pattern))
