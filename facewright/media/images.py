"""Image files in, upright 8-bit sRGB pixels out."""

import io
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from facewright.core.errors import InputError
from facewright.media.bit_depth import to_8_bits
from facewright.media.color_profiles import in_srgb
from facewright.media.jpeg import without_end_marker
from facewright.media.search import find_files

MAX_PIXELS = 80_000_000
IMAGE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".png"),
    *(".pbm", ".pgm", ".pnm", ".ppm", ".tif", ".tiff", ".webp"),
}
_DECODING_ERRORS = EOFError, OSError, RuntimeError, SyntaxError, ValueError, struct.error  # of Pillow's plug-ins
_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_PLAIN_MODES = {"HSV": "RGB", "LAB": "RGB", "La": "LA", "RGBa": "RGBA", "RGBX": "RGB", "YCbCr": "RGB"}


def read_image(path: Path | str) -> NDArray[np.uint8]:
    """The (H, W, 3) sRGB pixels of the file at `path`, upright as its EXIF says. Transparent parts are white."""
    return _read(Path(path), "RGB")


def read_grey(path: Path | str) -> NDArray[np.uint8]:
    """The (H, W) luma of what `read_image` gives for `path`."""
    return _read(Path(path), "L")


def as_array(image: NDArray[np.uint8] | Image.Image) -> NDArray[np.uint8]:
    """(H, W) or (H, W, 3) pixels from a grey, RGB or RGBA array, or from a PIL `image` of any mode.

    A PIL image is read as `read_image` would read its file.
    """
    if isinstance(image, Image.Image):
        return _pixels(image, getattr(image, "filename", "") or "the PIL image", "RGB")
    if isinstance(image, str | Path):
        raise InputError(f"{image}: that is a path; read_image gives its pixels")
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)) or not image.size:
        raise InputError(
            f"an image must be (H, W) or (H, W, 3) uint8, as read_image gives, not {image.shape} {image.dtype}"
        )
    return np.ascontiguousarray(image.reshape(image.shape[:2]) if image.shape[2:] in ((), (1,)) else image[..., :3])


def grey(image: NDArray[np.uint8] | Image.Image) -> NDArray[np.uint8]:
    """(H, W) pixels from any `image` that `as_array` takes."""
    pixels = as_array(image)
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def rgb(image: NDArray[np.uint8] | Image.Image) -> NDArray[np.uint8]:
    """(H, W, 3) pixels from any `image` that `as_array` takes."""
    pixels = as_array(image)
    return pixels if pixels.ndim == 3 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB))


def write_image(path: Path | str, array: NDArray[np.integer]) -> None:
    """Save the (H, W) or (H, W, 3) `array` at `path`, in the format that its suffix names."""
    Path(path).write_bytes(encode_image(array, Path(path).suffix))


def encode_image(array: NDArray[np.integer], suffix: str) -> bytes:
    """The bytes of a file that holds the (H, W) or (H, W, 3) `array`, in the format of a `suffix` such as ".png"."""
    file = io.BytesIO()
    file.name = f"image{suffix}"  # by which Pillow chooses the format
    Image.fromarray(array).save(file, quality=95)
    return file.getvalue()


def find_images(folder: Path | str) -> list[Path]:
    """Every image in and below a `folder`, sorted."""
    return find_files(Path(folder), IMAGE_SUFFIXES)


def open_image(path: Path) -> Image.Image:
    """Read the header of the image at `path`, and leave its pixels until they are needed."""
    try:
        with suppress(UnidentifiedImageError):
            return Image.open(path)
        with path.open("rb") as file:
            if file.read(4) in (b"II*\0", b"MM\0*"):
                return _open_float_tiff(file, path)
        import pi_heif  # by content, since phones and chat programs leave HEIC photos named .jpg

        pi_heif.register_heif_opener()
        return Image.open(path)
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(f"{path}: {'not an image' if path.stat().st_size else 'the file is empty'}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: the image is over the limit of {MAX_PIXELS:,} pixels") from error
    except _DECODING_ERRORS as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or f'the image is damaged ({error})'}") from error


def check_image(path: Path) -> None:
    """Raise what `read_image` would for `path`, but sooner: a JPEG is decoded at an eighth of its size."""
    with open_image(path) as opened:
        if opened.width * opened.height <= MAX_PIXELS:
            opened.draft(None, (1, 1))
        to_srgb(opened, path)


def to_srgb(image: Image.Image, source: Path | str) -> Image.Image:
    """Decode an opened `image` to 8 bits a channel in sRGB. `source` names it in errors."""
    image = _decode(image, source)
    info = {} if image.mode == "LAB" else image.info
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips deep grey instead of scaling it
        image = _deep_grey(image, source)
    elif image.mode in _PLAIN_MODES:
        image = image.convert(_PLAIN_MODES[image.mode])
    return in_srgb(image, info)


def _read(path: Path, mode: str) -> NDArray[np.uint8]:
    with open_image(path) as opened:
        return _pixels(opened, path, mode)


def _pixels(image: Image.Image, source: Path | str, mode: str) -> NDArray[np.uint8]:
    image, turn = _decode(image, source), None
    with suppress(*_DECODING_ERRORS, TypeError):  # viewers, too, show a photo whose EXIF is damaged
        turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    image = to_srgb(image, source)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image if image.mode == mode else image.convert(mode)
    return np.array(image if turn is None else image.transpose(turn))


def _decode(image: Image.Image, source: Path | str) -> Image.Image:
    _require_within_limit(*image.size, source)
    try:
        if isinstance(image, ImageFile) and image.tile and image.fp:
            return _load(image, image.fp, source)
        image.load()
        return image
    except MemoryError as error:
        raise InputError(f"{source}: the image is damaged, or too large for the free memory") from error
    except _DECODING_ERRORS as error:
        raise InputError(f"{source}: the image is damaged ({error})") from error


def _require_within_limit(width: int, height: int, source: Path | str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{source}: {width}×{height} is over the limit of {MAX_PIXELS:,} pixels")


def _load(image: ImageFile, file: IO[bytes], source: Path | str) -> Image.Image:
    if image.mode in ("RGB", "RGBA") and re.search(r";16[BLN]|'RGB', 65535", str(image.tile[0][3])):
        data = _contents(file)  # Pillow keeps only each sample's high byte, which for 10-bit data is nearly black
        shallow = Image.open(io.BytesIO(data))
        if np.asarray(shallow)[..., :3].max() < 65 and (deep := _deep_color(data, source)):
            deep.info = shallow.info
            return deep
        return shallow
    name = image.filename
    try:
        image.filename = ""  # given a name, Pillow maps the file into memory, and scrambles a turned TIFF
        image.load()
    except OSError:
        if image.format in ("JPEG", "MPO") and (whole := without_end_marker(_contents(file))):
            return whole
        raise
    finally:
        image.filename = name
    return image


def _contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()


def _deep_grey(image: Image.Image, source: Path | str) -> Image.Image:
    samples, tags = np.asarray(image), getattr(image, "tag_v2", None)
    if tags and image.mode == "I" and tags.get(ExifTags.Base.SampleFormat, (1,)) == (1,):
        samples = samples.view(np.uint32)  # Pillow has no mode for a TIFF's unsigned 32 bits
    levels = to_8_bits(samples, source)
    if tags and tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # zero is white
        levels = 255 - levels
    if "transparency" in image.info:
        levels[samples == image.info["transparency"]] = 255
    return Image.fromarray(levels)


def _deep_color(data: bytes, source: Path | str) -> Image.Image | None:
    """Decode with OpenCV, which keeps every bit. It turns a TIFF upright, as Pillow does, and no other format."""
    with suppress(cv2.error):
        samples = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
        if samples is not None:
            samples = np.atleast_3d(samples)
            planes = [to_8_bits(samples[..., 2::-1], source)]
            planes += [to_8_bits(samples[..., 3:], source)] if samples.shape[2] == 4 else []
            pixels = np.dstack(planes)
            return Image.fromarray(pixels if pixels.shape[2] > 1 else pixels[..., 0])
    return None


def _open_float_tiff(file: IO[bytes], path: Path) -> Image.Image:
    """Pillow has no mode for floats in colour, or for floats of 64 bits."""
    tags = Image.Exif()
    file.seek(0)
    tags.load_from_fp(file)
    size = tags.get(ExifTags.Base.ImageWidth), tags.get(ExifTags.Base.ImageLength)
    if isinstance(size[0], int) and isinstance(size[1], int):
        _require_within_limit(size[0], size[1], path)
        profile = tags.get(ExifTags.Base.InterColorProfile)
        if image := _deep_color(_contents(file), path):
            image.info["icc_profile"] = profile
            return image
    raise InputError(f"{path}: the TIFF image is damaged, or its kind of samples cannot be read")
