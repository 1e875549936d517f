import os
import subprocess
import sys

import pytest

KERNEL = """from facewright.core.jit import kernel
from helper import (
    scaled,
)
@kernel
def work(x): return scaled(x)
"""
HELPER = """import constants
from facewright.core.jit import inlined
@inlined
def scaled(x): return constants.FACTOR * x
"""
CALL = "import mine; print(mine.work({}), sum(mine.work.stats.cache_hits.values()))"
KILLED_WHILE_SAVING = "import os; os.link = os.replace = lambda *_, **__: os._exit(0); "


@pytest.fixture
def project(tmp_path):
    for name, text in {"mine": KERNEL, "helper": HELPER, "constants": "FACTOR = 2"}.items():
        (tmp_path / f"{name}.py").write_text(text)
    return tmp_path


def start(project, argument=21, before=""):
    command = [sys.executable, "-B", "-c", before + CALL.format(argument)]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(project / "cache")}
    return subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE, text=True)


def result(process):
    """The kernel's value, and whether it came from the cache."""
    return process.communicate()[0].strip()


def test_the_contents_of_distant_modules_count_and_their_dates_do_not(project):
    assert result(start(project)) == "42 0"
    for path in project.glob("*.py"):
        os.utime(path, (5, 5))
    assert result(start(project)) == "42 1"
    (project / "constants.py").write_text("FACTOR = 3")
    os.utime(project / "constants.py", (5, 5))
    assert result(start(project, before=KILLED_WHILE_SAVING)) == ""
    assert result(start(project)) == "63 0"
    assert len(list(project.rglob("*.nbc"))) == 1


def test_writers_at_once_lose_nothing_and_a_damaged_file_only_costs_time(project):
    assert list(map(result, [start(project), start(project, 0.5)])) == ["42 0", "1.0 0"]
    assert result(start(project, 0.5)) == "1.0 1"
    for path in project.rglob("*.nbc"):
        contents = bytearray(path.read_bytes())
        contents[len(contents) // 3] ^= 1
        path.write_bytes(contents)
    assert result(start(project)) == "42 0"
