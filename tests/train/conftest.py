import pytest

from facewright.config.compose import compose
from facewright.config.scenes import build_dataset


@pytest.fixture(scope="session")
def renders():
    """Makes samples of heads that no model has seen."""

    def make(count, *overrides):
        plain = ["seed=77", "heads.images=1", "occluders=none", "pose.yaw_deg=-25..25", "camera.width=160"]
        return list(build_dataset(compose("render", [f"count={count}", *plain, *overrides])))

    return make
