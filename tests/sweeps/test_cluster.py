"""On a real scheduler and real worker processes, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from distributed import Client

import facewright
from facewright.core import cluster
from facewright.core.cluster import on_cluster
from facewright.core.errors import InputError
from facewright.core.parallel import ordered_map
from facewright.models.components.features import Grey
from facewright.models.components.windows import Windows
from facewright.synth.dataset import writer
from facewright.train.components.growing import Grower
from facewright.train.detection.tiles import collect_tiles

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
SCENE = "count=96", "camera.width=48", "camera.height=40", "heads.images=24", "labels.maps=[depth]"

# Scripts that a worker runs as it starts. With the first, it finds no file in a folder named "unshared".
BLIND = """
from pathlib import Path
def dask_setup(worker, exists=Path.exists):
    Path.exists = lambda path, **options: "unshared" not in path.parts and exists(path, **options)
"""
# With the second, it stops for good in the middle of its third file.
STALLING = """
import itertools, time
from pathlib import Path
def dask_setup(worker, write=Path.write_bytes, calls=itertools.count()):
    def stalling(path, data):
        if ".unfinished" in path.parts and path.parent.exists() and next(calls) == 2:
            write(path, data[:9]), Path("stalled").touch(), time.sleep(999)
        return write(path, data)
    Path.write_bytes = stalling
"""
# A hook whose file is gone once the first process has read it.
VANISHING = f"""
import os, pathlib
had_file = os.path.exists(__file__)
pathlib.Path(__file__).unlink(missing_ok=True)
def where(sample):
    return dict(is_here=os.getpid() == {os.getpid()}, had_file=had_file)
"""


@contextmanager
def dask(role, folder, *arguments, **environment):
    command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *map(str, arguments)]
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | environment,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def kill_when(condition, process):
    try:
        wait_until(condition)
    finally:
        process.kill()


@contextmanager
def scheduler(folder):
    """Yields its address and its process."""
    file = folder / "scheduler.json"
    with dask("scheduler", folder, "--port", 0, "--scheduler-file", file) as process:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], process


@contextmanager
def worker(address, folder, *arguments, **environment):
    options = "--no-nanny", "--nthreads", 1, "--local-directory", folder
    with Client(address, set_as_default=False) as client:
        before = len(client.nthreads())
        with dask("worker", folder, address, *options, *arguments, **environment) as process:
            wait_until(lambda: len(client.nthreads()) > before)
            yield process
        wait_until(lambda: len(client.nthreads()) == before)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a scheduler with one worker, whose working folder is not ours."""
    folder = tmp_path_factory.mktemp("dask")
    with scheduler(folder) as (address, _), worker(address, folder):
        yield address


def tasks_done(address):
    with Client(address, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_bytes_are_a_local_runs_though_a_worker_is_killed(tmp_path, monkeypatch):
    """The doomed worker starts alone, since Dask may leave one of two workers idle."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(writer, "_TASK_PIXELS", 4 * 128**2)
    facewright.render("local", *SCENE, "jobs=1")
    (tmp_path / "stall.py").write_text(STALLING)
    with (
        scheduler(tmp_path) as (address, _),
        worker(address, tmp_path, "--preload", "stall.py") as doomed,
        ExitStack() as heir,
    ):

        def replace_worker():
            kill_when((tmp_path / "stalled").exists, doomed)
            heir.enter_context(dask("worker", tmp_path, address, "--no-nanny", "--nthreads", 1))

        killer = threading.Thread(target=replace_worker)
        killer.start()
        facewright.render("spread", *SCENE, f"cluster={address}")
        killer.join()
        assert (tmp_path / "stalled").exists()
    assert contents(tmp_path / "spread") == contents(tmp_path / "local")


def test_training_renders_and_grows_there_with_the_same_results(address):
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    images = (rng.integers(200, size=(60, 20, 20)) + 9 * labels[:, None, None] * (np.arange(20) % 2)).astype(np.uint8)
    windows, grower = Windows(images, np.full((60, 14, 2), 10, np.float32)), Grower(Grey(), 2, 2, 1.0, 60)

    def work():
        growths = [(growth.shapes, growth.errors) for growth in grower.grow_all(windows, labels, 1)]
        return growths, collect_tiles(facewright.faces("count=6"), 1).images.tobytes()

    before = tasks_done(address)
    with on_cluster(address):
        there = work()
    assert there == work()
    assert tasks_done(address) - before == 14 + 1


def test_a_tasks_own_error_comes_back(address, tmp_path):
    with on_cluster(address), pytest.raises(InputError, match="No such file"):
        list(ordered_map(facewright.read_image, [tmp_path / "gone.png"], 1, portable=True))


def test_a_worker_of_another_version_is_refused(address, tmp_path, refusal):
    (tmp_path / "facewright-0.0.1.dist-info").mkdir()
    (tmp_path / "facewright-0.0.1.dist-info" / "METADATA").write_text("Name: facewright\nVersion: 0.0.1\n")
    with worker(address, tmp_path, PYTHONPATH=str(tmp_path)):
        assert "has facewright 0.0.1, but" in refusal("render", f"out={tmp_path / 'set'}", f"cluster={address}")
    assert not (tmp_path / "set").exists()


def test_a_worker_with_other_code_is_refused(address, tmp_path, refusal):
    (tmp_path / "other.py").write_text("from facewright.core import version\nversion.code_digest = lambda: 'other'")
    with worker(address, tmp_path, "--preload", "other.py"):
        assert "other Facewright code" in refusal("render", f"out={tmp_path / 'set'}", f"cluster={address}")
    assert not (tmp_path / "set").exists()


def test_a_worker_that_cannot_see_the_folder_is_refused(address, tmp_path, refusal):
    (tmp_path / "blind.py").write_text(BLIND)
    (tmp_path / "unshared").mkdir()
    with worker(address, tmp_path, "--preload", "blind.py"):
        message = refusal("render", f"out={tmp_path / 'unshared' / 'set'}", f"cluster={address}")
    assert "1 of 2 workers" in message and "cannot see" in message
    assert not any((tmp_path / "unshared").iterdir())


def test_a_scheduler_that_is_absent_empty_deserted_or_lost_is_reported(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_S", 2)
    monkeypatch.setattr(cluster, "PATIENCE_S", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        silent = f"cluster=tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Dask scheduler answered" in refusal("render", f"out={tmp_path / 'set'}", silent)
        deaf.listen()
        assert "no Dask scheduler answered" in refusal("render", f"out={tmp_path / 'set'}", silent)
    with scheduler(tmp_path) as (address, process):
        assert "has no workers" in refusal("render", f"out={tmp_path / 'set'}", f"cluster={address}")
        options = "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path
        with dask("worker", tmp_path, address, *options) as last:
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(1, timeout=120)
            with on_cluster(address):
                connected = cluster.connected.get()
                with pytest.raises(InputError, match="no worker is left"):
                    for _ in connected.map(time.sleep, [0.1] * 100):
                        last.kill()
                with pytest.raises(InputError, match="the scheduler has gone"):
                    process.kill()
                    list(connected.map(time.sleep, [0.1] * 100))
    assert not (tmp_path / "set").exists()


def test_hooks_run_on_a_worker_that_lacks_their_file(address, tmp_path):
    (tmp_path / "gone.py").write_text(VANISHING)
    before, hook = tasks_done(address), f"hooks.labels.where={tmp_path}/gone.py:where"
    stored = facewright.render(tmp_path / "out", *SCENE, "count=3", hook, f"cluster={address}")["train"]
    assert tasks_done(address) > before
    assert [sample["where"] for sample in stored] == [{"is_here": False, "had_file": False}] * 3
