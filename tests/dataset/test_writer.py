import errno
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from PIL import Image

import facewright
from facewright import InputError, StoredDataset
from facewright.synth.dataset import writer

SMALL = ["camera.width=40", "camera.height=32"]


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(autouse=True)
def short_tasks(monkeypatch):
    monkeypatch.setattr(writer, "_TASK_PIXELS", 3 * 128**2)


@pytest.fixture
def fill_disk(monkeypatch):
    """Makes writing the named file fail halfway."""
    write_bytes = Path.write_bytes

    def at(name):
        def write(path, data):
            write_bytes(path, data[: len(data) // 2] if path.name == name else data)
            if path.name == name:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

        monkeypatch.setattr(Path, "write_bytes", write)

    return at


@pytest.mark.parametrize("more", [["labels=all"], ["camera.grey=true"]])
def test_what_is_read_is_what_was_rendered(tmp_path, more):
    stored = facewright.render(tmp_path, "count=3", *SMALL, *more)["train"]
    for read, rendered, record in zip(
        stored, facewright.faces("count=3", *SMALL, *more), stored.records(), strict=True
    ):
        np.testing.assert_equal(np.asarray(Image.open(tmp_path / record["file_name"])), rendered["image"])
        for name in {"normals", "correspondence"} & read.keys():
            np.testing.assert_allclose(read.pop(name), rendered.pop(name), atol=2e-5)
        np.testing.assert_equal(read, rendered)


def test_jpeg_keeps_the_colours(tmp_path):
    stored = facewright.render(tmp_path, "count=1", "format=jpeg")["train"]
    with Image.open(tmp_path / "images/000/000000.jpg") as image:
        for pixels in (np.asarray(image), stored[0]["image"]):
            assert np.abs(pixels - facewright.faces()[0]["image"].astype(int)).mean() < 4


def test_the_bytes_do_not_depend_on_jobs(tmp_path):
    for jobs in (1, 2):
        facewright.render(tmp_path / str(jobs) / "set", "count=30", "labels=all", f"jobs={jobs}", *SMALL)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


@pytest.mark.parametrize("more", [[], ["splits=standard"], ["pose.yaw_deg=-60..60/5"]])
def test_a_larger_count_extends_a_dataset(tmp_path, more):
    facewright.render(tmp_path / "a/set", "count=11", "jobs=1", *SMALL, *more)
    for folder in "ab":
        facewright.render(tmp_path / folder / "set", "count=23", "jobs=1", *SMALL, *more)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize("finish_at", [30, 12])
def test_a_full_disk_loses_nothing(tmp_path, fill_disk, refusal, finish_at):
    out = tmp_path / "a/set"
    facewright.render(out, "count=8", "jobs=1", *SMALL)
    fill_disk("000020.png")
    assert "No space left" in refusal("render", f"out={out}", "count=30", "jobs=1", *SMALL)
    with pytest.raises(InputError, match="unfinished"):
        StoredDataset(out)
    assert all(path.name.startswith(".") or path.name == "manifest.json" for path in out.iterdir())
    fill_disk(None)
    for folder in "ab":
        facewright.render(tmp_path / folder / "set", f"count={finish_at}", "jobs=1", *SMALL)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_the_same_command_resumes_after_a_signal(tmp_path, how):
    """Ctrl-C reaches the workers too, and a kill does not; they hold the pipe open until they have gone."""
    out, overrides = tmp_path / "a/set", ["count=1300", "jobs=2", "labels=points", *SMALL]
    command = [sys.executable, "-m", "facewright", "render", f"out={out}", *overrides]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs inherit deafness to it
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed
    ) as process:
        while process.poll() is None and not (out / ".unfinished/images/000/000970.png").exists():
            time.sleep(0.005)
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, getattr(signal, how))
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode != 0
    with (out / ".unfinished/metadata.jsonl").open("ab") as metadata:
        metadata.write(b'{"file_name": "images/0')
    for folder in "ab":
        facewright.render(tmp_path / folder / "set", *overrides)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ("seed=1", "seed: 0 -> 1"),
        ("count=2", "count: 3 -> 2"),
        ("hair=none", "hair.chance: 0.97 -> 0"),
        ("format=jpeg", "png -> jpeg"),
    ],
)
def test_any_other_change_is_refused(tmp_path, refusal, change, shown):
    facewright.render(tmp_path, "count=3", *SMALL)
    before = contents(tmp_path)
    assert shown in refusal("render", f"out={tmp_path}", "count=3", *SMALL, change)
    assert contents(tmp_path) == before


def test_missing_images_are_made_again(tmp_path):
    facewright.render(tmp_path, "count=5", *SMALL)
    before = contents(tmp_path)
    (tmp_path / "images/000/000002.png").unlink()
    facewright.render(tmp_path, "count=5", *SMALL)
    assert contents(tmp_path) == before


def test_a_bad_background_is_found_before_anything_is_written(tmp_path, refusal):
    for name in "abcdefgh":
        Image.effect_noise((200, 200), 50).save(tmp_path / f"{name}.jpg")
    (tmp_path / "h.jpg").write_bytes((tmp_path / "h.jpg").read_bytes()[:9000])
    assert "h.jpg" in refusal("render", f"out={tmp_path / 'set'}", "count=1", f"background.path={tmp_path}")
    assert not (tmp_path / "set").exists()


def test_changed_backgrounds_are_refused(tmp_path, refusal):
    overrides = ["count=1", f"background.path={tmp_path / 'walls'}"]
    (tmp_path / "walls").mkdir()
    Image.new("RGB", (9, 9), "red").save(tmp_path / "walls/a.png")
    facewright.render(tmp_path / "set", *overrides)
    Image.new("RGB", (9, 9), "blue").save(tmp_path / "walls/a.png")
    assert "backgrounds have changed" in refusal("render", f"out={tmp_path / 'set'}", *overrides)


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", ".git"])
def test_a_folder_with_other_work_is_left_alone(tmp_path, refusal, name):
    (tmp_path / name).write_text("{}")
    assert str(tmp_path) in refusal("render", f"out={tmp_path}", "count=1")
    assert contents(tmp_path) == {Path(name): b"{}"}


def test_two_commands_cannot_write_one_folder(tmp_path, refusal):
    with FileLock(tmp_path / ".lock"):
        assert "another command" in refusal("render", f"out={tmp_path}", "count=1")


def test_a_cut_metadata_file_is_noticed(tmp_path):
    facewright.render(tmp_path, "count=3", *SMALL)
    metadata = tmp_path / "metadata.jsonl"
    metadata.write_text("".join(metadata.read_text().splitlines(keepends=True)[:2]))
    with pytest.raises(InputError, match="2 lines"):
        StoredDataset(tmp_path)[0]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": "facewright-dataset", "format_version": 2}')
    with pytest.raises(InputError, match="newer Facewright"):
        StoredDataset(tmp_path)
