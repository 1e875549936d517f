"""The commands and the Python names, each in a process of its own, in a folder outside the checkout.

`.ci/run` runs this file on a wheel that has only its own dependencies, in a folder that cannot be written to.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# Python runs this at the start of every process, workers included.
WATCHER = """
import atexit, os, re, socket, sys

def note(text):
    with open(os.environ["FAULTS"], "a") as faults:
        print(text, file=faults)

def watch(event, arguments):
    opened = event == "socket.__new__" and arguments[1] in (socket.AF_INET, socket.AF_INET6)
    if opened or event.startswith(("socket.getaddr", "socket.gethostby")):
        note(f"{event}{arguments}")
        raise OSError("there is no network")

def check_libraries():
    if os.path.exists("/proc/self/maps"):
        for name in set(re.findall(r"lib(?:E?GL|OpenGL|OSMesa|X11)\\S*", open("/proc/self/maps").read())):
            note(name)

sys.addaudithook(watch)
atexit.register(check_libraries)
"""
SCRIPT = """
import facewright

def work():
    print(len(facewright.render("faces", "count=5", "jobs=2")["train"]))
    facewright.train_models("models", "experiment=quick", "test.count=8", "jobs=2")
    facewright.enroll("people", "team.npz", "identifier.strangers=100", "identifier.renders=12", "jobs=2")
    (face,) = facewright.Identifier.load("team.npz").identify(facewright.read_image("people/Ada/half.jpg"))
    print(face.candidates[0].name)

"""
COMMAND = Path(sys.executable).with_name("facewright")


@pytest.fixture
def run(tmp_path):
    """Returns a command's output. No process may touch the network, or load a system's graphics library."""
    (watcher := tmp_path / ".watcher").mkdir()
    (watcher / "sitecustomize.py").write_text(WATCHER)
    path = os.pathsep.join(filter(None, [str(watcher), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "FAULTS": str(watcher / "faults")}

    def run(*command, **settings):
        (watcher / "faults").write_text("")
        done = subprocess.run(command, cwd=tmp_path, env=environment | settings, capture_output=True, text=True)
        assert (watcher / "faults").read_text() == ""
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_watcher_notices_a_socket(run):
    with pytest.raises(AssertionError, match=r"socket\.__new__"):
        run(sys.executable, "-c", "import socket; socket.socket()")


def test_the_commands(run, tmp_path, people):
    run(COMMAND, "render", "out=faces", "count=3")
    run(COMMAND, "train", "out=models", "experiment=quick", "count=200", "test.count=8", "detector.images=4")
    assert "1 face\n" in run(COMMAND, "detect", people / "Ada/front.jpg", "--draw", "marked")
    run(COMMAND, "enroll", people, "--out", "team.npz", "--set=identifier.strangers=100", "--set=identifier.renders=12")
    (face,) = json.loads(run(COMMAND, "identify", "team.npz", people / "Grace/front.jpg", "--json"))["faces"]
    assert face["candidates"][0]["name"] == "Grace"
    for name in ("faces/preview.html", "models/report.html", "marked/front.jpg"):
        assert (tmp_path / name).stat().st_size > 1000


@pytest.mark.parametrize("call", ["work()", "if __name__ == '__main__':\n    work()"], ids=["bare", "guarded"])
def test_a_script_named_train(run, tmp_path, trained, people, call):
    shutil.copytree(trained, tmp_path / "models")
    shutil.copytree(people, tmp_path / "people")
    (tmp_path / "train.py").write_text(SCRIPT + call)
    assert run(sys.executable, "train.py").split() == ["5", "Ada"]


def test_compiled_code_is_used_again(run, trained, people):
    for _ in range(2):
        log = run(COMMAND, "identify", trained / "identifier.npz", people / "Ada/front.jpg", NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in log and "data saved" not in log


def test_kernels_run_where_nothing_can_be_cached(run, tmp_path):
    (tmp_path / "mine.py").write_text("from facewright.core.jit import kernel\n@kernel\ndef twice(x): return 2 * x")
    (blocked := tmp_path / "__pycache__").touch()  # as a file, it stops root too
    nowhere = {name: str(blocked) for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
    assert run(sys.executable, "-c", "import mine; print(mine.twice(21))", **nowhere) == "42\n"
