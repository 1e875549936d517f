"""Photos in the rarer forms that scanners, converters and Python programs give them."""

import io
import struct

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from facewright import Detector, InputError, read_image
from facewright.media.images import rgb

RAMP = np.add.outer(3 * np.arange(24), 4 * np.arange(40)).astype(np.uint8)
PHOTO = np.dstack([RAMP, RAMP[::-1], RAMP[:, ::-1]])
STORED = {  # by EXIF orientation: how an upright image is stored
    2: np.fliplr,
    3: lambda image: np.rot90(image, 2),
    4: np.flipud,
    5: lambda image: image.swapaxes(0, 1),
    6: np.rot90,
    7: lambda image: np.rot90(image, 2).swapaxes(0, 1),
    8: lambda image: np.rot90(image, 3),
}


def linear_profile(grey):
    """sRGB's own profile, with its name, but with straight tone curves."""
    data = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    start = struct.unpack_from(">I", data, data.index(b"rTRC") + 4)[0]  # the three channels share it
    data[start : start + 12] = b"curv" + bytes(8)
    return bytes(data).replace(b"RGB XYZ ", b"GRAYXYZ ").replace(b"rTRC", b"kTRC") if grey else bytes(data)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("upright", [RAMP, RAMP.astype(np.uint16) * 257, PHOTO], ids=["grey", "16 bits", "colour"])
@pytest.mark.parametrize("suffix", ["tif", "png"])
def test_every_orientation_comes_out_upright(tmp_path, suffix, upright, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.ascontiguousarray(STORED[orientation](upright))).save(
        path := tmp_path / f"a.{suffix}", exif=exif
    )
    assert (read_image(path) == (PHOTO if upright.ndim == 3 else RAMP[..., None])).all()


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_needs_all_its_pixels_but_no_end_marker(tmp_path, progressive):
    Image.fromarray(PHOTO).save(path := tmp_path / "a.jpg", progressive=progressive)
    whole, data = read_image(path), path.read_bytes()
    path.write_bytes(data[:-2])
    assert (read_image(path) == whole).all()
    path.write_bytes(data[:-20])
    with pytest.raises(InputError, match=r"a\.jpg: the image is damaged"):
        read_image(path)


@pytest.mark.parametrize("image", [RAMP, PHOTO], ids=["grey", "colour"])
@pytest.mark.parametrize(
    ("suffix", "dtype", "white"),
    [("png", np.uint16, 2**bits - 1) for bits in (10, 12, 14, 16)]
    + [("tif", np.float32, white) for white in (1, 255, 65535)]
    + [("tif", np.uint16, 4095)],
)
def test_deep_samples_are_scaled_from_their_own_range(tmp_path, image, suffix, dtype, white, caplog):
    samples = (image * (white / 255)).astype(dtype)
    cv2.imwrite(path := tmp_path / f"a.{suffix}", samples[..., ::-1] if image.ndim == 3 else samples)
    assert np.abs(read_image(path).astype(int) - np.atleast_3d(image)).max() <= 1
    assert (f"{path}: no value is over {white}" in caplog.text) == (255 < white < 65535)


@pytest.mark.parametrize(("mode", "grey"), [("RGB", False), ("RGBA", False), ("P", False), ("L", True), ("LA", True)])
def test_a_profile_counts_by_its_curves_and_not_by_its_name(tmp_path, mode, grey):
    image = Image.new("L", (4, 4), 55).convert(mode)
    image.save(tmp_path / "a.png", icc_profile=linear_profile(grey))
    assert np.abs(read_image(tmp_path / "a.png").astype(int) - 128).max() <= 1


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "YCbCr", "HSV", "LAB", "I", "I;16", "F"])
def test_a_pil_image_of_any_mode_shows_the_same_face(people, mode):
    photo, detector = Image.open(people / "Ada/front.jpg"), Detector.load()
    image = (photo.convert("L") if mode.startswith("I") else photo).convert(mode)
    assert detector.detect(image, threshold=-1)[0].box == pytest.approx(
        detector.detect(photo)[0].box, abs=8 if mode == "1" else 2
    )


def test_a_pil_image_is_turned_as_its_file_would_be():
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PHOTO)).save(file, "PNG", exif=exif)
    assert (rgb(Image.open(file)) == PHOTO).all()
