import subprocess
import sys
from importlib.metadata import version

import pytest

import facewright
from facewright.cli import COMMANDS, main


def test_every_public_name_exists():
    assert [getattr(facewright, name).__name__ for name in facewright.__all__] == facewright.__all__


@pytest.mark.parametrize("arguments", [["--help"], *([command, "--help"] for command in COMMANDS)])
def test_help_loads_no_heavy_library(arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "facewright", *arguments], capture_output=True, text=True, check=True
    )
    assert "usage: facewright" in run.stdout and "examples:" in run.stdout
    assert not {line.split()[-1] for line in run.stderr.splitlines()} & {"numba", "numpy", "hydra", "cv2"}


def test_the_version_is_the_packages(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"facewright {version('facewright')}\n"
