"""Facewright replaces or deletes only what it wrote, and leaves no part of a file."""

import json
import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pytest

import facewright
from facewright.core import drafts
from facewright.core.cache import key_of
from facewright.core.errors import InputError
from facewright.core.files import create_together, replacing
from facewright.core.folders import locked
from facewright.core.ledger import LEDGER, Ledger
from facewright.core.version import code_digest
from facewright.media.images import write_image
from facewright.media.png_digest import encode_png, is_unchanged
from facewright.train.stages import Stages

KILLED = """
import os, pathlib, sys
from facewright.core import drafts, files
if sys.argv[2] == "named":
    drafts._open_nameless = lambda folder: None
with files.replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(b"secret")
    file.flush()
    os.kill(os.getpid(), 9)
"""


@dataclass(frozen=True)
class StageResult:
    text: str


@pytest.fixture(params=["nameless", "named"])
def kind_of_draft(request, monkeypatch, tmp_path):
    if request.param == "named":
        monkeypatch.setattr(drafts, "_open_nameless", lambda folder: None)
    elif not (probe := drafts._open_nameless(tmp_path)) or probe.close():
        pytest.skip("this file system has no files without names")
    return request.param


@contextmanager
def files_limited_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_killed_writer_leaves_nothing_or_is_cleared_up_after(tmp_path, kind_of_draft):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a", kind_of_draft]).returncode == -9
    assert list(contents(tmp_path).values()) == [b"secret"] * (kind_of_draft == "named")
    with replacing(tmp_path / "b") as file, locked(tmp_path):
        file.write(b"live")
    assert contents(tmp_path) == {".lock": b"", "b": b"live"}


def test_several_files_appear_all_or_none(tmp_path, kind_of_draft):
    files = {tmp_path / "small": b"a", tmp_path / "large": bytes(2_000_000)}
    with pytest.raises(OSError, match="large'") as caught, files_limited_to(1_000_000):
        create_together(files)
    assert caught.value.filename == str(tmp_path / "large") and not contents(tmp_path)
    (tmp_path / "large").symlink_to("absent")
    with pytest.raises(FileExistsError):
        create_together(files)
    assert os.listdir(tmp_path) == ["large"]  # noqa: PTH208
    (tmp_path / "large").unlink()
    create_together(files)
    assert contents(tmp_path) == {path.name: data for path, data in files.items()}


def test_a_ledger_knows_its_own_bytes_only(tmp_path, kind_of_draft):
    path = tmp_path / "a"
    for data in (b"first", b"second"):
        with Ledger(tmp_path).replacing(path) as file:
            file.write(data)
    assert Ledger(tmp_path).wrote(path)
    with pytest.raises(InputError, match="has changed"), Ledger(tmp_path).replacing(path):
        path.write_bytes(b"edited meanwhile")
    Ledger(tmp_path).remove(path)
    assert path.read_bytes() == b"edited meanwhile"
    path.unlink()
    (tmp_path / "b").write_bytes(b"second")
    path.symlink_to("b")
    assert not Ledger(tmp_path).wrote(path)


def test_a_users_lock_file_is_not_emptied(tmp_path):
    (tmp_path / ".lock").write_text("mine")
    with pytest.raises(InputError, match="did not write"), locked(tmp_path):
        pass
    assert contents(tmp_path) == {".lock": b"mine"}


def test_a_png_tells_whether_it_was_edited(tmp_path):
    pixels, path = np.arange(48, dtype=np.uint8).reshape(4, 4, 3), tmp_path / "a.png"
    path.write_bytes(encode_png(pixels))
    assert is_unchanged(path) and (facewright.read_image(path) == pixels).all()
    write_image(path, pixels)
    assert not is_unchanged(path)


def test_a_stage_does_not_outlive_its_code_and_spares_other_files(tmp_path, monkeypatch):
    def run(text):
        return Stages(tmp_path).run("faces", key_of("settings"), StageResult, lambda: StageResult(text)).text

    assert (run("old"), run("new")) == ("old", "old")
    (first,) = tmp_path.iterdir()
    users = {"faces.backup.npz": first.read_bytes(), f"faces.{'0' * 20}.npz": first.read_bytes() + b"note"}
    monkeypatch.setattr("facewright.core.cache.code_digest", lambda: "changed")
    users[f"faces.{key_of('settings')}.npz"] = b"damaged"
    for name, data in users.items():
        (tmp_path / name).write_bytes(data)
    assert (run("new"), run("newer")) == ("new", "new")
    assert not first.exists() and contents(tmp_path).items() > users.items()


def test_the_digest_of_the_code_follows_contents_and_not_the_layout(tmp_path, monkeypatch):
    def digest_of(root, nested, changed=None):
        homes = {
            name: root / "facewright" / name if nested else root / name for name in ("assets", "conf", "synth", "train")
        }
        homes = {"facewright": root / "facewright"} | {f"facewright.{name}": home for name, home in homes.items()}
        for package, home in homes.items():
            (home / "__pycache__").mkdir(parents=True)
            (home / "__pycache__/a.pyc").write_text(str(root))
            (home / "data.yaml").write_text(str(package == changed))
        monkeypatch.setattr(
            "importlib.util.find_spec", lambda name: type("Spec", (), {"origin": homes[name] / "__init__.py"})
        )
        return code_digest.__wrapped__()

    assert digest_of(tmp_path / "a", nested=True) == digest_of(tmp_path / "b", nested=False)
    assert len({digest_of(tmp_path / name, True, f"facewright.{name}") for name in ("assets", "conf", "train")}) == 3


@pytest.mark.parametrize("name", ["report.html", "config.yaml", "metrics.json"])
def test_evaluate_keeps_an_edited_file(people, tmp_path, name):
    facewright.evaluate(tmp_path, people)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes() + b" ")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}: Facewright did not write"):
        facewright.evaluate(tmp_path, people)
    assert contents(tmp_path) == before


def test_the_files_of_a_run_without_a_ledger_move_aside(people, tmp_path):
    facewright.evaluate(tmp_path, people)
    (tmp_path / LEDGER).unlink()
    (tmp_path / "report.html").write_text("edited")
    for _ in range(2):
        assert facewright.evaluate(tmp_path, people)["detection"]["faces"] == 6
    assert [path.name for path in tmp_path.glob("earlier*")] == ["earlier-1"]
    assert (tmp_path / "earlier-1/report.html").read_text() == "edited"


def test_a_users_own_metrics_are_no_earlier_evaluation(people, tmp_path):
    (tmp_path / "metrics.json").write_text(json.dumps({"model": "mine"}, indent=1))
    with pytest.raises(InputError, match="holds other work"):
        facewright.evaluate(tmp_path, people)
