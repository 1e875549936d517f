"""The commands on photos, with files as people really have them."""

import json
import os
import select
import shutil
import socket
import struct

import numpy as np
import pytest
from PIL import Image

from facewright.cli import main
from facewright.media.files import VideoFile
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


@pytest.mark.parametrize(("turns", "matrix"), [(1, (0, 1, -1, 0)), (2, (-1, 0, 0, -1)), (3, (0, -1, 1, 0))])
def test_a_phones_video_is_turned_upright(tmp_path, photo, detect, turns, matrix):
    with VideoFile(tmp_path / "made.mp4", 10) as video:
        video.write(np.rot90(photo, turns).copy())
    data, (a, b, c, d) = (tmp_path / "made.mp4").read_bytes(), (value << 16 for value in matrix)
    start = data.rindex(b"tkhd") + 44  # the track's matrix
    (clip := tmp_path / "IMG 1.MOV").write_bytes(data[:start] + struct.pack(">5i", a, b, 0, c, d) + data[start + 20 :])
    Image.fromarray(photo).save(tmp_path / "still.png")
    moving, still = detect(clip, tmp_path / "still.png")
    assert moving["faces"][0]["box"] == pytest.approx(still["faces"][0]["box"], abs=3)


def test_a_playlist_saved_as_a_video_is_not_followed(tmp_path, refusal):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "a.mp4").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        assert "a.mp4: not a video" in refusal("detect", tmp_path / "a.mp4")
        assert select.select([server], [], [], 0)[0] == []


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
    (tmp_path / ".drawn.json").write_text("[1")
    assert "would overwrite" in refusal("detect", people / "Ada/front.jpg", "--draw", tmp_path)
