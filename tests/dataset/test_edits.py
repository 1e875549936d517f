"""Datasets that their users have edited: nothing of theirs is lost, and nothing wrong passes in silence."""

import codecs
import errno
import json
import os
import shutil

import numpy as np
import pytest
from PIL import Image

import facewright
from facewright import InputError, StoredDataset
from facewright.synth.dataset import folder_status, sample_files, writer
from facewright.synth.dataset.export import FORMATS, export
from facewright.synth.dataset.export.folder import UNFINISHED
from facewright.synth.dataset.rendered import RenderedDataset

SMALL = ["camera.width=40", "camera.height=32", "jobs=1", "labels.maps=[depth,normals]"]
IMAGE, DEPTH, NORMALS = "images/000/000002.png", "depth/000/000002.tiff", "normals/000/000002.png"


def render(folder, count, *more):
    return facewright.render(folder, f"count={count}", *SMALL, *more)["train"]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def lines(folder):
    return (folder / "metadata.jsonl").read_bytes().splitlines(keepends=True)


def save_lines(folder, new):
    (folder / "metadata.jsonl").write_bytes(b"".join(new))


def noted(line):
    return json.dumps(json.loads(line) | {"note": "mine"}).encode() + b"\n"


def save_photo(path, size=(40, 32)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, "teal").save(path, "PNG")
    return path.read_bytes()


def assert_refused(folder, count, match, *more):
    before = contents(folder)
    with pytest.raises(InputError, match=match):
        render(folder, count, *more)
    assert contents(folder) == before


def assert_readers_refuse(folder, match):
    with pytest.raises(InputError, match=match):
        list(StoredDataset(folder))
    with pytest.raises(InputError, match=match):
        _ = StoredDataset(folder).fingerprint  # which training starts with
    for format in sorted(set(FORMATS) - {"video"}):  # which refuses all stills
        with pytest.raises(InputError, match=match):
            export(folder, format, folder.parent / format)


def interrupt(folder, count, monkeypatch, *more):
    """Extend until the disk is full, halfway through image 6."""

    def put(path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data[: 99 if path.name == "000006.png" else None])
        if path.name == "000006.png":
            raise OSError(errno.ENOSPC, "No space left")

    with monkeypatch.context() as patch:
        patch.setattr(sample_files, "write_file", put)
        with pytest.raises(OSError, match="No space"):
            render(folder, count, *more)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return {count: render(tmp_path_factory.mktemp("clean"), count).folder for count in (5, 8)}


@pytest.fixture
def folder(clean, tmp_path):
    return shutil.copytree(clean[5], tmp_path / "set")


def test_added_files_outlive_an_interrupted_extension(folder, clean, monkeypatch):
    names = "images/me.png", "images/000/7.png", "images/000/000006.jpg", "images/000/000900.png", "depth/001/001000.x"
    added = {name: save_photo(folder / name) for name in names}
    interrupt(folder, 8, monkeypatch)
    added["images/000/later.png"] = save_photo(folder / "images/000/later.png")
    render(folder, 8)
    assert contents(folder) == contents(clean[8]) | added


@pytest.mark.parametrize("name", ["images/000/000005.png", "normals/000/000007.png"])
def test_a_file_with_a_name_that_is_needed_is_refused(folder, name):
    save_photo(folder / name)
    assert_refused(folder, 8, name)


def test_a_refusal_in_one_split_leaves_all_splits_whole(tmp_path):
    render(tmp_path, 10, "splits=standard")
    save_photo(tmp_path / "test/images/000/000001.png")
    assert_refused(tmp_path, 30, "test/images/000/000001.png", "splits=standard")


def test_metadata_put_beside_an_unfinished_dataset_is_kept(folder, monkeypatch):
    interrupt(folder, 8, monkeypatch)
    save_lines(folder, [b"mine"])
    with pytest.raises(InputError, match=r"metadata\.jsonl: the unfinished dataset needs"):
        render(folder, 8)
    assert lines(folder) == [b"mine"]


@pytest.mark.parametrize("name", [IMAGE, DEPTH, NORMALS])
@pytest.mark.parametrize("kept", [None, 0, 200, -20])
def test_missing_and_cut_files_are_refused_then_repaired(folder, clean, name, kept):
    edited = [*lines(folder)[:4], noted(lines(folder)[4])]
    save_lines(folder, edited)
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if kept is not None:
        (folder / name).write_bytes(data[:kept])
    with pytest.raises(InputError, match=name):
        StoredDataset(folder)[2]
    if name == IMAGE:
        assert_readers_refuse(folder, name)
    render(folder, 5)
    assert contents(folder) == contents(clean[5]) | {"metadata.jsonl": b"".join(edited)}


def test_a_cut_jpeg_is_repaired(tmp_path):
    render(tmp_path, 2, "format=jpeg")
    before = contents(tmp_path)
    os.truncate(tmp_path / "images/000/000001.jpg", len(before["images/000/000001.jpg"]) - 40)
    render(tmp_path, 2, "format=jpeg")
    assert contents(tmp_path) == before


def test_a_retouched_image_is_kept_and_named_every_time(folder, caplog):
    photo = save_photo(folder / IMAGE)
    for action in (lambda: render(folder, 8), lambda: render(folder, 8), lambda: StoredDataset(folder)[2]):
        caplog.clear()
        action()
        assert f"{IMAGE} has changed" in caplog.text
    assert (folder / IMAGE).read_bytes() == photo


def test_an_image_of_another_size_is_refused(folder):
    save_photo(folder / IMAGE, (80, 64))
    assert_refused(folder, 5, "000002.png: it is 80 × 64")
    assert_readers_refuse(folder, "000002.png: it is 80 × 64")


def test_an_unreadable_file_that_is_not_ours_is_refused(folder):
    (folder / IMAGE).write_text("my notes")
    assert_refused(folder, 5, "000002.png: Facewright did not write")


@pytest.mark.parametrize("gone", [0, 2, 4])
def test_a_removed_line_is_restored_once_in_its_place(folder, gone):
    expected = lines(folder)
    expected[3] = noted(expected[3])
    save_lines(folder, expected[:gone] + expected[gone + 1 :])
    assert_readers_refuse(folder, "4 lines")
    render(folder, 5)
    assert lines(folder) == expected


@pytest.mark.parametrize(
    ("last", "match"),
    [
        (lambda old: old[1], "lines 2 and 5 both list images/000/000001.png"),
        (lambda old: old[4][:99], "line 5: the line is damaged"),
        (lambda old: old[4].replace(b'"box"', b'"bbox"'), "line 5: a face has no box"),
    ],
)
def test_wrong_lines_are_refused(folder, last, match):
    save_lines(folder, [*lines(folder)[:4], last(lines(folder))])
    assert_refused(folder, 8, match)
    assert_readers_refuse(folder, match)


@pytest.mark.parametrize("name", ["images/me.png", "images/000/000005.png"])
def test_an_added_line_is_refused(folder, name):
    save_photo(folder / name)
    save_lines(folder, [*lines(folder), lines(folder)[2].replace(IMAGE.encode(), name.encode())])
    assert_refused(folder, 8, f"line 6: {name}")
    assert_readers_refuse(folder, "6 lines")


@pytest.mark.parametrize(
    "saved",
    [
        lambda old: codecs.BOM_UTF8 + b"".join(old).replace(b"\n", b"\r\n"),
        lambda old: b"".join(old).rstrip(),
        lambda old: b"\n".join(old) + b"\n\n",
        lambda old: b"".join(map(noted, reversed(old))),
    ],
    ids=["windows", "no last newline", "blank lines", "edited and reversed"],
)
def test_resaved_metadata_is_read_and_extended(folder, clean, monkeypatch, saved):
    save_lines(folder, [text := saved(lines(folder))])
    interrupt(folder, 8, monkeypatch)
    dataset, fresh = render(folder, 8), StoredDataset(clean[8])
    assert (folder / "metadata.jsonl").read_bytes().startswith(text)
    indices = [int(record["file_name"][-10:-4]) for record in dataset.records()]
    assert sorted(indices) == list(range(8))
    for index, sample in zip(indices, dataset, strict=True):
        sample.pop("note", None)
        np.testing.assert_equal(sample, fresh[index])


def test_an_edited_preview_is_kept(folder, caplog):
    page = (folder / "preview.html").read_bytes().replace(b"<h1", b"Mine<h1")
    (folder / "preview.html").write_bytes(page)
    render(folder, 8)
    assert (folder / "preview.html").read_bytes() == page
    assert "preview.html may hold your edits" in caplog.text


@pytest.mark.skipif(os.name != "posix", reason="makes links")
@pytest.mark.parametrize("name", ["images", "images/000", IMAGE, "metadata.jsonl"])
def test_links(folder, clean, tmp_path, monkeypatch, name):
    link, target = folder / name, tmp_path / "elsewhere"
    link.rename(tmp_path / "unmounted")
    link.symlink_to(os.path.relpath(target, link.parent))
    assert_refused(folder, 8, "leads nowhere")
    (tmp_path / "unmounted").rename(target)
    before = target.is_file() and target.read_bytes()
    interrupt(folder, 8, monkeypatch)
    np.testing.assert_equal(list(render(folder, 8)), list(StoredDataset(clean[8])))
    assert (target.is_file() and target.read_bytes()) == before
    assert link.is_symlink() == (name != "metadata.jsonl")
    export(folder, "coco", tmp_path / "coco")
    assert (tmp_path / "coco/images/train/000/000002.png").read_bytes() == (clean[8] / IMAGE).read_bytes()


def test_a_hard_linked_backup_stays_as_it_was(folder, clean, tmp_path):
    backup = shutil.copytree(folder, tmp_path / "backup", copy_function=os.link)
    render(folder, 8)
    assert contents(backup) == contents(clean[5])


@pytest.mark.parametrize("change", [None, "image", "faces"])
@pytest.mark.parametrize("has_checksums", [True, False])
def test_other_code_extends_a_dataset_only_if_it_draws_the_same(folder, clean, monkeypatch, change, has_checksums):
    if not has_checksums:  # as release 0.1.0 wrote it
        manifest = json.loads((folder / "manifest.json").read_bytes())
        del manifest["code"], manifest["checksums"]
        (folder / "manifest.json").write_text(json.dumps(manifest))
    for module in (folder_status, writer):
        monkeypatch.setattr(module, "code_digest", lambda: "other")
    if change is None:
        np.testing.assert_equal(list(render(folder, 8)), list(StoredDataset(clean[8])))
        return
    at = RenderedDataset.at
    changed = {"image": lambda image: image ^ 1, "faces": lambda faces: faces[1:]}[change]
    monkeypatch.setattr(RenderedDataset, "at", lambda *args: (s := at(*args)) | {change: changed(s[change])})
    assert_refused(folder, 8, "renders it differently")


def test_export_deletes_only_what_it_has_written_again(folder, tmp_path):
    export(folder, "coco", tmp_path / "first")
    left = shutil.copytree(tmp_path / "first", tmp_path / "out" / UNFINISHED, ignore=shutil.ignore_patterns(".*"))
    os.truncate(left / "annotations/train.json", 300)
    mine = {name: save_photo(left / name) for name in ("images/me.png", "images/train/000/000001.png")}
    export(folder, "coco", tmp_path / "out")
    assert contents(left) == mine
    shutil.rmtree(left)
    assert contents(tmp_path / "out") == contents(tmp_path / "first")
