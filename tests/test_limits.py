"""Input past a limit is refused before it takes much memory."""

import io
import json
import os
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from facewright import Detector, InputError
from facewright.core.parallel import ordered_map
from facewright.models import archive

CAPPED = """
import resource, sys
from facewright.cli import main

resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
for command in sys.argv[1:]:
    assert main(command.split()) == 1
"""


def sparse(path, header, size):
    path.write_bytes(header)
    os.truncate(path, len(header) + size)


def npy_header(length):
    np.lib.format.write_array_header_1_0(
        file := io.BytesIO(), {"descr": "|u1", "fortran_order": False, "shape": (length,)}
    )
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_under_a_cap_of_one_gigabyte(tmp_path):
    sparse(tmp_path / "vast.pgm", b"P5 60000 60000 255 ", 60000**2)
    sparse(tmp_path / "vast.stl", bytes(80) + (9_000_000).to_bytes(4, "little"), 450_000_000)
    sparse(tmp_path / "vast.obj", b"v 0 0 0\n", 4_000_000_000)
    with zipfile.ZipFile(tmp_path / "swelling.npz", "w", zipfile.ZIP_DEFLATED) as model:
        model.writestr("header.npy", npy_header(70_000_000) + bytes(70_000_000))
    with zipfile.ZipFile(tmp_path / "boasting.npz", "w") as model:
        model.writestr("header.npy", npy_header(10**12))
    causes = {
        "detect vast.pgm": "vast.pgm: the image is over the limit",
        "annotate vast.stl": "vast.stl: 9,000,000 triangles are over the limit",
        "render out=a heads=meshes heads.path=vast.obj": "vast.obj: 4000 MB is over the limit",
        "render out=a camera.width=50000": "8 to 4096",
        "render out=a pose.yaw_deg=-90..90/0.01 pose.pitch_deg=-90..90/0.01": "the limit is 100,000,000",
        "detect a.jpg --detector swelling.npz": "swelling.npz: not a Facewright model; it would unpack to 70 MB",
        "detect a.jpg --detector boasting.npz": "boasting.npz: the model is damaged",
    }
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each of its threads reserves memory
    command = [sys.executable, "-c", CAPPED, *causes]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [cause for cause in causes.values() if cause not in done.stderr] == [], done.stderr
    assert not (tmp_path / "a").exists()


class Marker:
    """Unpickling one makes a folder."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_pickle_is_never_run(tmp_path):
    marker = Marker(tmp_path / "ran")
    header = {"format": "facewright", "version": 1, "value": {"class": "Detector", "cascade": {"array": "a"}}}
    (tmp_path / "plain.npz").write_bytes(pickle.dumps(marker))
    np.savez(tmp_path / "inside.npz", header=np.bytes_(json.dumps(header)), a=np.array([marker]))
    (tmp_path / "before.npz").write_bytes(pickle.dumps(marker) + (tmp_path / "inside.npz").read_bytes())
    for name in ("plain", "inside", "before"):
        with pytest.raises(InputError, match=f"{name}.npz"):
            Detector.load(tmp_path / f"{name}.npz")
    assert archive.kind_in(tmp_path / "inside.npz") == "detector"
    assert not (tmp_path / "ran").exists()


def test_a_killed_worker_is_explained():
    with pytest.raises(InputError, match="a worker process was killed"):
        list(ordered_map(os._exit, [1, 1], jobs=2))
