"""Hugging Face's `imagefolder` loader reads a dataset as it is."""

import numpy as np
import pytest

from facewright.cli import main
from facewright.synth.dataset.stored import open_splits


@pytest.fixture
def load(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def render_and_load(*overrides):
        folder = tmp_path / "faces"
        assert main(["render", f"out={folder}", "camera.width=64", "camera.height=48", "jobs=1", *overrides]) == 0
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
def test_images_and_labels(load, overrides):
    for row, sample in load(*overrides):
        assert np.array_equal(row.pop("image"), sample.pop("image"))
        assert row == sample


@pytest.mark.parametrize("overrides", [["count=3"], ["count=10", "splits=standard"]], ids=["plain", "splits"])
def test_per_pixel_labels(load, overrides):
    for row, sample in load("labels=all", *overrides):
        for name in ("image", "depth", "albedo", "segmentation", "instances"):
            assert np.array_equal(row[name], sample[name]), name
        for name in ("normals", "correspondence"):  # Pillow keeps the top 8 of their 16 bits
            assert np.abs((np.asarray(row[name]) - 127.5) / 128 - sample[name]).max() < 0.005
