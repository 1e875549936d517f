"""Converting an image's colours to sRGB, as its ICC profile or its PNG gamma says."""

import io
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageCms

from facewright.media.color import encode

Conversion = Callable[[Image.Image], Image.Image]
_SRGB_GAMMA = 1 / 2.2  # as the PNG specification has writers declare sRGB


def in_srgb(image: Image.Image, info: dict[Any, Any]) -> Image.Image:
    """An 8-bit `image` in sRGB, given its file's `info`. One that is in sRGB already is returned as it is."""
    if profile := info.get("icc_profile"):
        convert = _from_profile(profile, image.mode == "CMYK")
    else:
        convert = None if "srgb" in info else _from_gamma(info.get("gamma"))
    if convert is None:
        return image
    if image.has_transparency_data:
        image = image.convert("RGBA")
        return Image.merge("RGBA", (*convert(image.convert("RGB")).split(), image.getchannel("A")))
    return convert(image if image.mode in ("RGB", "CMYK") else image.convert("RGB"))


@lru_cache(16)
def _from_profile(data: bytes, cmyk: bool) -> Conversion | None:
    try:
        profile = ImageCms.getOpenProfile(io.BytesIO(data))
        mode = "CMYK" if cmyk else "L" if profile.profile.xcolor_space == "GRAY" else "RGB"
        convert: Conversion = ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB").apply
    except (ImageCms.PyCMSError, TypeError, ValueError):  # viewers, too, show an image with a broken profile as sRGB
        return None
    if mode == "L":
        convert = _tone_curve(convert(Image.frombytes("L", (256, 1), bytes(range(256)))).getchannel("G").tobytes())
    return convert if cmyk or _changes_colors(convert) else None


def _from_gamma(gamma: object) -> Conversion | None:
    if not isinstance(gamma, float) or gamma <= 0 or abs(gamma - _SRGB_GAMMA) < 0.01:
        return None
    return _tone_curve(encode(np.linspace(0, 1, 256) ** (1 / gamma)).tobytes())


def _tone_curve(levels: bytes) -> Conversion:
    return lambda image: image.point(list(levels) * 3)


def _changes_colors(convert: Conversion) -> bool:
    """Most profiles are sRGB under some name, and applying one takes longer than decoding the photo."""
    colors = np.mgrid[0:256:15, 0:256:15, 0:256:15].reshape(3, 1, -1).transpose(1, 2, 0)
    return bool(np.abs(np.asarray(convert(Image.fromarray(colors.astype(np.uint8)))) - colors).max() > 2)
