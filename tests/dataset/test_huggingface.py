"""Hugging Face's `imagefolder` loader reads a dataset as it is."""

import json

import numpy as np
import pytest

from facewright.cli import main
from facewright.synth.dataset.stored import open_splits


@pytest.fixture
def load(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def render_and_load(*overrides, edit=None):
        folder = tmp_path / "faces"
        command = ["render", f"out={folder}", "camera.width=64", "camera.height=48", "jobs=1", *overrides]
        assert main(command) == 0
        if edit:
            for name, split in open_splits(folder).items():
                records = list(split.records())
                for index, record in enumerate(records):
                    edit(name, index, record)
                (split.folder / "metadata.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
            assert main(command) == 0
        loaded = datasets.load_dataset("imagefolder", data_dir=str(folder), cache_dir=str(tmp_path / "cache"))
        stored = open_splits(folder)
        assert loaded.keys() == stored.keys()
        return [pair for split in stored for pair in zip(loaded[split], stored[split], strict=True)]

    return render_and_load


@pytest.mark.parametrize(
    "overrides",
    [["count=4"], ["crowd.faces=[0,1,2]", "camera.grey=true"], ["count=20", "splits=standard", "heads.images=2"]],
    ids=["plain", "crowds", "splits"],
)
def test_images_and_labels(load, tmp_path, overrides):
    for row, sample in load(*overrides):
        assert np.array_equal(row.pop("image"), sample.pop("image"))
        assert row == sample
    assert not (tmp_path / "faces/data").exists()


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def no_face_in_one_split(split, index, record):
    if split == "validation":
        record["faces"] = []


def other_keys_in_one_split(split, index, record):
    face = record["faces"][0]
    if split == "test":
        face["points"]["chin"], face["visibility"]["chin"] = [1.5, 2.5], "self"
        del face["landmarks"], face["expression"]


def whole_numbers_in_one_split(split, index, record):
    record["faces"][0]["yaw_deg"] = 3 if split == "train" else 3.5


def long_faceless_start(split, index, record):
    if index < 7:
        record["faces"], record["note"] = [], "x" * (2 << 20)


def faceless_first_block(split, index, record):
    if index < 7:
        record["faces"], record["note"] = [], "x" * 100_000


def late_new_keys(split, index, record):
    record["note"] = "x" * (2 << 20)
    if index == 9:
        record["faces"][0]["expression"]["wink"], record["effects"]["flare"] = 0.5, 0.25


@pytest.mark.parametrize(
    "edit",
    [
        no_face_in_one_split,
        other_keys_in_one_split,
        whole_numbers_in_one_split,
        long_faceless_start,
        faceless_first_block,
        late_new_keys,
    ],
)
def test_lines_that_differ_in_their_keys_or_types(load, edit):
    pairs = load("count=10", "labels.maps=[depth]", *["splits=standard"] * ("split" in edit.__name__), edit=edit)
    assert len(pairs) == 10
    for row, sample in pairs:
        for name in ("image", "depth"):
            assert np.array_equal(row.pop(name), sample.pop(name))
        assert without_nulls(row) == without_nulls(sample)


@pytest.mark.parametrize("overrides", [["count=3"], ["count=10", "splits=standard"]], ids=["plain", "splits"])
def test_per_pixel_labels(load, overrides):
    for row, sample in load("labels=all", *overrides):
        for name in ("image", "depth", "albedo", "segmentation", "instances"):
            assert np.array_equal(row[name], sample[name]), name
        for name in ("normals", "correspondence"):  # Pillow keeps the top 8 of their 16 bits
            assert np.abs((np.asarray(row[name]) - 127.5) / 128 - sample[name]).max() < 0.005


def test_a_fresh_render_with_a_split_that_has_no_face(load, tmp_path):
    pairs = load("count=10", "splits=standard", "crowd.faces=[0,0,1]")
    counts = [sum(len(each["faces"]) for each in split.records()) for split in open_splits(tmp_path / "faces").values()]
    assert min(counts) == 0 < max(counts)
    for row, sample in pairs:
        assert row["faces"] == sample["faces"]
