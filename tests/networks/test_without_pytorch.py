import numpy as np
import pytest

from facewright.config import networks


def test_without_the_extra_training_says_what_to_install(tmp_path, monkeypatch, refusal):
    monkeypatch.setattr(networks, "find_spec", lambda name: None)
    assert "'.[networks]'" in refusal("train", "network=landmarks", f"out={tmp_path / 'out'}")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("setting", ["network.samples=3", "experiment=shipped_detector", "experiment=quick_network"])
def test_a_networks_setting_asks_for_the_network(tmp_path, refusal, setting):
    assert f"{setting} is for a network; add network=" in refusal("train", setting, f"out={tmp_path}")


@pytest.mark.parametrize("setting", ["experiment=heisele2007", "experiment=quick,huang2002"])
def test_a_paper_takes_no_network(tmp_path, refusal, setting):
    assert f"{setting} is for the component models" in refusal("train", "network=detector", setting, f"out={tmp_path}")


@pytest.mark.parametrize("contents", [b"", b"\x08\x08 and no more of a model", np.arange(99).tobytes()])
@pytest.mark.parametrize("option", ["--detector", "--landmarks"])
def test_a_file_that_is_no_model_is_refused_by_name(tmp_path, people, refusal, option, contents):
    (tmp_path / "mine.onnx").write_bytes(contents)
    assert f"{tmp_path / 'mine.onnx'}: not " in refusal("detect", people, option, tmp_path / "mine.onnx")
