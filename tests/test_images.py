import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.media import images
from facewright.media.images import find_images, read_grey, read_image, write_image

COLORS = np.array([[(200, 30, 30), (30, 200, 30), (30, 30, 200)], [(0, 0, 0), (128, 128, 128), (250, 240, 20)]])
PICTURE = COLORS.repeat(32, axis=0).repeat(32, axis=1).astype(np.uint8)
GREY = np.array(Image.fromarray(PICTURE).convert("L"))


def assert_same(actual, expected, tolerance=0):
    assert (actual.shape, actual.dtype) == (expected.shape, np.uint8)
    assert np.abs(actual.astype(int) - expected)[16::32, 16::32].max() <= tolerance


@pytest.mark.parametrize(
    ("name", "mode", "options", "tolerance"),
    [
        ("a.png", "RGB", {}, 0),
        ("a.PNG", "RGBA", {}, 0),
        ("a.png", "P", {}, 0),
        ("a.gif", "P", {}, 0),
        ("a.tif", "RGB", {}, 0),
        ("a.tif", "LAB", {}, 16),
        ("a.webp", "RGB", {"lossless": True}, 0),
        ("a.JPG", "RGB", {"progressive": True}, 4),
        ("a.jpg", "CMYK", {}, 4),
        ("名前, [é].bmp", "RGB", {}, 0),
    ],
)
def test_colour_formats_give_the_same_pixels(tmp_path, name, mode, options, tolerance):
    Image.fromarray(PICTURE).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name, **options)
    assert_same(read_image(tmp_path / name), PICTURE, tolerance)
    assert_same(read_grey(tmp_path / name), GREY, tolerance)


@pytest.mark.parametrize("name", ["a.png", "a.pgm", "a.tif"])
@pytest.mark.parametrize("pixels", [GREY, GREY.astype(np.uint16) * 257], ids=["8-bit", "16-bit"])
def test_grey_of_any_depth(tmp_path, name, pixels):
    write_image(tmp_path / name, pixels)
    assert_same(read_grey(tmp_path / name), GREY)
    assert_same(read_image(tmp_path / name), np.dstack([GREY] * 3))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_colour_of_16_bits(tmp_path, name):
    cv2.imwrite(str(tmp_path / name), PICTURE[..., ::-1].astype(np.uint16) * 257)
    assert_same(read_image(tmp_path / name), PICTURE)


STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, 3),
}


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize(
    ("name", "pixels"),
    [("a.jpg", PICTURE), ("a.tif", PICTURE), ("a.png", GREY.astype(np.uint16) * 257)],
    ids=["jpeg", "tiff", "16-bit"],
)
def test_exif_orientation_is_applied(tmp_path, orientation, name, pixels):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED[orientation](pixels)).save(tmp_path / name, exif=exif)
    assert_same(read_grey(tmp_path / name), GREY, 4)


@pytest.mark.parametrize("name", ["IMG_1.HEIC", "IMG_1.jpg"])
def test_a_heic_photo_is_upright_whatever_its_name(tmp_path, name):
    """The file holds `PICTURE` on its side, with a rotation flag."""
    assert_same(read_image(shutil.copy(Path(__file__).with_name("data") / "turned.heic", tmp_path / name)), PICTURE, 6)


def test_damaged_exif_is_passed_over(tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "a.png", exif=b"Exif\0\0nonsense")
    assert_same(read_image(tmp_path / "a.png"), PICTURE)


def test_transparent_parts_are_white(tmp_path):
    write_image(tmp_path / "a.png", np.dstack([PICTURE, np.zeros_like(GREY)]))
    assert read_image(tmp_path / "a.png").min() == 255


def test_a_colour_profile_is_applied_and_a_broken_one_is_not(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    Image.fromarray(PICTURE[..., ::-1]).save(tmp_path / "a.png", icc_profile=swapped)
    Image.fromarray(PICTURE).save(tmp_path / "b.png", icc_profile=b"broken")
    assert_same(read_image(tmp_path / "a.png"), PICTURE, 2)
    assert_same(read_image(tmp_path / "b.png"), PICTURE)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "tif", "ppm"])
def test_a_truncated_image_is_refused(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    write_image(path, np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"cut\..*damaged"):
        read_image(path)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tif", "avif"])
def test_any_damage_gives_pixels_or_a_refusal(tmp_path, suffix):
    path, rng = tmp_path / f"a.{suffix}", np.random.default_rng(0)
    write_image(path, PICTURE[::4, ::4])
    whole, outcomes = path.read_bytes(), set()
    for place in rng.integers(len(whole), size=60):
        path.write_bytes(whole[:place] + rng.bytes(1) + whole[place + 1 :])
        try:
            outcomes.add(read_image(path).shape[2])
        except InputError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes == {3, str(path)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"hello", "not an image"), (None, "No such file"), (b"P5 50000 50000 255 ", "over the limit")],
)
def test_other_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.png.*{cause}"):
        read_grey(tmp_path / "bad.png")


def test_the_pixel_limit_lets_48_megapixels_pass(tmp_path):
    write_image(tmp_path / "large.pgm", np.zeros((6048, 8064), np.uint8))
    assert read_grey(tmp_path / "large.pgm").shape == (6048, 8064)
    (tmp_path / "large.pgm").write_bytes(b"P5 %d 1000 255 " % (images.MAX_PIXELS // 1000 + 1))
    with pytest.raises(InputError, match="over the limit"):
        read_grey(tmp_path / "large.pgm")


def test_find_images_leaves_out_litter(tmp_path):
    root = tmp_path / ".cache"
    for name in ["b.JPG", "a/c.png", "a/._c.png", ".DS_Store", "Thumbs.db", ".thumbnails/d.png", "e.png/notes.txt"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    assert [path.relative_to(root) for path in find_images(root)] == [Path("a/c.png"), Path("b.JPG")]
    with pytest.raises(InputError, match="no such folder"):
        find_images(tmp_path / "absent")


def test_links_to_folders_are_followed_short_of_a_loop(tmp_path):
    for name in ("album", "disk"):
        (tmp_path / name).mkdir()
    (tmp_path / "disk/a.png").touch()
    (tmp_path / "album/more").symlink_to(tmp_path / "disk")
    (tmp_path / "disk/back").symlink_to(tmp_path / "album")
    assert find_images(tmp_path / "album") == [tmp_path / "album/more/a.png"]


def test_digest_follows_contents_and_not_names(tmp_path):
    for name, text in {"a": "xy", "b": "z", "c": "xy", "d": "x", "e": "yz"}.items():
        (tmp_path / name).write_text(text)
    ab, cb, de, ba = (digest(tmp_path / name for name in names) for names in ("ab", "cb", "de", "ba"))
    assert ab == cb
    assert len({ab, de, ba}) == 3
