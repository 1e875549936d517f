"""The commands on photos, with files as people really have them."""

import json
import os
import shutil

import numpy as np
import pytest
from PIL import Image

from facewright.cli import main
from facewright.media.images import read_image


@pytest.fixture
def photo(people):
    return read_image(people / "Ada/front.jpg")


@pytest.fixture
def detect(capsys):
    def run(*arguments):
        assert main(["detect", "--json", *map(str, arguments)]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_every_kind_of_photo_gives_the_same_face(tmp_path, photo, detect):
    picture, exif = Image.fromarray(photo), Image.Exif()
    exif[0x0112] = 6
    picture.save(tmp_path / "clean.png")
    picture.rotate(90, expand=True).save(tmp_path / "TURNED.JPG", exif=exif, quality=95, progressive=True)
    picture.convert("CMYK").save(tmp_path / "cmyk, [1].jpeg", quality=95)
    picture.convert("RGBA").save(tmp_path / "Zoë 顔.webp", lossless=True)
    picture.quantize().save(tmp_path / os.fsdecode(b"Zo\xeb.gif"))
    Image.fromarray(np.array(picture.convert("L"), np.uint16) * 257).save(tmp_path / "16.tiff")
    for litter in (".DS_Store", "Thumbs.db", "._clean.png"):
        (tmp_path / litter).write_bytes(b"\0\5\x16\7")
    boxes = [face["box"] for line in detect(tmp_path, "--draw", tmp_path / "marked") for face in line["faces"]]
    np.testing.assert_allclose(boxes, boxes[:1] * 6, atol=2)
    assert [read_image(path).shape for path in (tmp_path / "marked").glob("[!.]*")] == [photo.shape] * 6


def test_drawn_copies_are_not_searched_again(tmp_path, people, detect):
    album = shutil.copytree(people / "Ada", tmp_path / "album")
    for options in (["--draw", album / "marked"], ["--draw", album / "marked"], ["--draw", album / "again"], []):
        assert len(detect(album, *options)) == 3
    shutil.copy(album / "front.jpg", album / "marked/mine.jpg")
    assert len(detect(album)) == len(detect(album / "marked")) == 4


def test_no_two_photos_share_a_copy(tmp_path, photo, detect):
    for name in ("a.bmp", "a.bmp.png"):
        Image.fromarray(photo).save(tmp_path / name)
    assert len(detect(tmp_path, tmp_path / "a.bmp", "--draw", tmp_path / "marked")) == 2
    assert len(list((tmp_path / "marked").glob("a*"))) == 2


def test_a_damaged_listing_lets_no_file_be_replaced(tmp_path, people, detect, refusal):
    detect(people / "Ada/front.jpg", "--draw", tmp_path)
    (tmp_path / ".drawn.jsonl").write_text("[1")
    assert "would overwrite" in refusal("detect", people / "Ada/front.jpg", "--draw", tmp_path)


@pytest.mark.parametrize("swap", ["photo", "link", "dangling link", "linked folder"])
def test_the_users_file_under_an_earlier_copys_name_is_never_overwritten(tmp_path, people, detect, refusal, swap):
    marked, mine = tmp_path / "marked", shutil.copytree(people / "Grace", tmp_path / "mine")
    detect(people, "--draw", marked)
    (copy := marked / "Ada/front.jpg").unlink()
    if swap == "photo":
        shutil.copy(mine / "front.jpg", copy)
    elif swap == "linked folder":
        shutil.rmtree(copy.parent)
        copy.parent.symlink_to(mine)
    else:
        copy.symlink_to(mine / ("front.jpg" if swap == "link" else "gone.jpg"))
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert f"would overwrite {copy}" in refusal("detect", people, "--draw", marked)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_the_users_photo_under_an_earlier_copys_name_is_searched(tmp_path, people, detect):
    album = shutil.copytree(people / "Ada", tmp_path / "album")
    detect(album, "--draw", album / "marked")
    shutil.copy(people / "Grace/front.jpg", album / "marked/front.jpg")
    assert len(detect(album)) == 4


def test_a_link_that_leads_nowhere_is_named(tmp_path, people, detect, caplog):
    album = shutil.copytree(people / "Ada", tmp_path / "album")
    (album / "holiday").symlink_to(tmp_path / "unmounted")
    assert len(detect(album)) == 3
    assert "holiday: the link leads nowhere" in caplog.text
