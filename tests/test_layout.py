import ast
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest

import facewright
from facewright.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent


def imported_by(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path}: a relative import"
                yield node.module


@pytest.mark.parametrize(("folder", "allowed"), [("synth", {"synth"}), ("train", {"synth", "train"})])
def test_imports_run_one_way(folder, allowed):
    modules = [[*name.split("."), ""] for name in imported_by(folder)]
    assert {parts[1] for parts in modules if parts[0] == "facewright"} == allowed
    assert not {parts[0] for parts in modules} & {"hydra", "omegaconf"}


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = {
        path.parent.relative_to(ROOT)
        for top in ("facewright", "synth", "train", "conf", "assets")
        for path in (ROOT / top).rglob("*.py")
    }
    assert set(listed) == {
        ".".join(["facewright", *(part for part in folder.parts if part != "facewright")]) for folder in folders
    }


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
