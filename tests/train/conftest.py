import pytest

from facewright.cli import main
from facewright.config import compose
from facewright.scenes import build_dataset


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The folder of one quick training run. Copy it before changing it."""
    out = tmp_path_factory.mktemp("trained")
    assert main(["train", f"out={out}", "experiment=quick"]) == 0
    return out


@pytest.fixture(scope="session")
def renders():
    """Makes samples of heads that no model has seen."""

    def make(count, *overrides):
        plain = ["seed=77", "heads.images=1", "occluders=none", "pose.yaw_deg=-25..25", "camera.width=160"]
        return list(build_dataset(compose("render", [f"count={count}", *plain, *overrides])))

    return make
