"""Image files in, upright 8-bit sRGB pixels out."""

import io
import struct
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from facewright.core.errors import InputError
from facewright.media.search import find_files

MAX_PIXELS = 80_000_000
IMAGE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".png"),
    *(".pbm", ".pgm", ".pnm", ".ppm", ".tif", ".tiff", ".webp"),
}
_DECODING_ERRORS = EOFError, OSError, RuntimeError, SyntaxError, ValueError, struct.error  # of Pillow's plug-ins


def read_image(path: Path | str) -> NDArray[np.uint8]:
    """(H, W, 3) sRGB pixels, turned upright as the EXIF says. Transparent parts are white."""
    return _read(Path(path), "RGB")


def read_grey(path: Path | str) -> NDArray[np.uint8]:
    """The (H, W) luma of `read_image`."""
    return _read(Path(path), "L")


def grey(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(H, W) from a grey, RGB or RGBA image."""
    if isinstance(image, str | Path):
        raise InputError(f"{image}: that is a path; read_image gives its pixels")
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)) or not image.size:
        raise InputError(
            f"an image must be (H, W) or (H, W, 3) uint8, as read_image gives, not {image.shape} {image.dtype}"
        )
    if image.shape[2:] in ((), (1,)):
        return np.ascontiguousarray(image.reshape(image.shape[:2]))
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))


def write_image(path: Path | str, array: NDArray[np.integer]) -> None:
    """Save (H, W) or (H, W, 3) pixels in the format that the suffix names."""
    Image.fromarray(array).save(path, quality=95)


def find_images(folder: Path | str) -> list[Path]:
    """Every image in and below a folder, sorted."""
    return find_files(Path(folder), IMAGE_SUFFIXES)


def open_image(path: Path) -> Image.Image:
    """Read an image's header, and leave its pixels until they are needed."""
    try:
        with suppress(UnidentifiedImageError):
            return Image.open(path)
        import pi_heif  # by content, since phones and chat programs leave HEIC photos named .jpg

        pi_heif.register_heif_opener()
        return Image.open(path)
    except UnidentifiedImageError as error:
        raise InputError(f"{path}: {'not an image' if path.stat().st_size else 'the file is empty'}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: the image is over the limit of {MAX_PIXELS:,} pixels") from error
    except _DECODING_ERRORS as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or f'the image is damaged ({error})'}") from error


def check_image(path: Path) -> None:
    """Raise what `read_image` would, but sooner: a JPEG is decoded at an eighth of its size."""
    with open_image(path) as opened:
        if opened.width * opened.height <= MAX_PIXELS:
            opened.draft(None, (1, 1))
        to_srgb(opened, path)


def to_srgb(image: Image.Image, source: Path | str) -> Image.Image:
    """Decode an opened image to 8 bits a channel in sRGB. `source` names it in errors."""
    _decode(image, source)
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey instead of scaling it
        return Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.mode == "F":
        return Image.fromarray(np.rint(np.nan_to_num(np.asarray(image)).clip(0, 1) * 255).astype(np.uint8))
    if image.mode == "LAB":
        return image.convert("RGB")
    if image.info.get("icc_profile") and image.mode in ("RGB", "RGBA", "CMYK"):
        with suppress(ImageCms.PyCMSError):  # viewers, too, show an image with a broken profile as sRGB
            profile = ImageCms.getOpenProfile(io.BytesIO(image.info["icc_profile"]))
            if "sRGB" not in ImageCms.getProfileDescription(profile):
                mode = image.mode.replace("CMYK", "RGB")
                return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), image.mode, mode).apply(image)
    return image


def _decode(image: Image.Image, source: Path | str) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise InputError(f"{source}: {image.width}×{image.height} is over the limit of {MAX_PIXELS:,} pixels")
    try:
        image.load()
    except MemoryError as error:
        raise InputError(f"{source}: the image is damaged, or too large for the free memory") from error
    except _DECODING_ERRORS as error:
        raise InputError(f"{source}: the image is damaged ({error})") from error


def _read(path: Path, mode: str) -> NDArray[np.uint8]:
    with open_image(path) as opened:
        _decode(opened, path)
        with suppress(*_DECODING_ERRORS, TypeError):  # viewers, too, show a photo whose EXIF is damaged
            ImageOps.exif_transpose(opened, in_place=True)
        image = to_srgb(opened, path)
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.array(image if image.mode == mode else image.convert(mode))


def encode_image(array: NDArray[np.integer], suffix: str) -> bytes:
    """The bytes of a file that holds the (H, W) or (H, W, 3) `array` in the format that `suffix`, such as ".png", names."""
    file = io.BytesIO()
    file.name = f"image{suffix}"  # Pillow chooses the format by it
    Image.fromarray(array).save(file, quality=95)
    return file.getvalue()
