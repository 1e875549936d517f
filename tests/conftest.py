import os

import pytest
from filelock import FileLock
from hypothesis import settings

import facewright
from facewright.cli import main
from facewright.media.images import write_image

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail, and returns its message."""

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) != 0
        output = capsys.readouterr()
        assert output.out == ""
        return output.err

    return run


@pytest.fixture(scope="session", autouse=True)
def base(tmp_path_factory):
    """A folder that pytest-xdist's workers share. It is the user's cache too, unless `.ci/run` has named one."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    os.environ.setdefault("XDG_CACHE_HOME", str(shared / "cache"))
    return shared


@pytest.fixture(scope="session")
def made_once(base):
    """Gives a folder that `make` has filled for the whole session. Copy it before changing it."""

    def folder(name, make):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                make(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return folder


@pytest.fixture(scope="session")
def trained(made_once):
    """The folder of one quick training run."""

    def train(out):
        assert main(["train", f"out={out}", "experiment=quick"]) == 0

    return made_once("trained", train)


@pytest.fixture(scope="session")
def people(made_once):
    """Ada/ and Grace/, each with front.jpg, half.jpg and profile.jpg."""

    def photograph(folder):
        plain = (
            "hats=none",
            "masks=none",
            "headphones=none",
            "earrings=none",
            "glasses=none",
            "occluders=none",
            "expression=none",
            "light=plain",
            "pose=frontal",
        )
        views = "pose.yaw_deg=[0,35,70]", "camera.width=240", "camera.height=280"
        photos = iter(facewright.faces("heads.seed=9", "heads.count=2", *plain, *views))
        for name in ("Ada", "Grace"):
            (folder / name).mkdir(parents=True)
            for view in ("front", "half", "profile"):
                write_image(folder / name / f"{view}.jpg", next(photos)["image"])

    return made_once("people", photograph)
