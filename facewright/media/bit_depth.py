"""Bringing deep integer and floating-point samples to 8 bits."""

import logging
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_warn_once = cache(logging.getLogger(__name__).warning)
_WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))
_OVERSHOOT = 0.2  # of the range: sharpening and resampling leave floats somewhat outside it


def to_8_bits(samples: NDArray[Any], source: Path | str) -> NDArray[np.uint8]:
    """Scale `samples` from the narrowest usual range that holds them. `source` names them in a warning.

    Files seldom state that range: cameras store 10, 12 or 14 bits in 16, and floats run to 1 or to an integer's white.
    """
    black, white = _value_range(samples)
    if samples.dtype.kind != "f" and _WHITES[0] < white < _WHITES[-1]:  # it could be a dark photo of 16 bits
        _warn_once(f"{source}: no value is over {white:.0f}, so it is read as {int(white).bit_length()}-bit data")
    scaled = np.nan_to_num((samples.astype(np.float32) - black) * (255 / (white - black)), copy=False)
    return np.asarray(np.rint(scaled.clip(0, 255)), np.uint8)


def _value_range(samples: NDArray[Any]) -> tuple[float, float]:
    floats = samples.dtype.kind == "f"
    if floats:
        finite = samples[np.isfinite(samples)]
        low, high = map(float, np.percentile(finite, (0.1, 99.9)) if finite.size else (0, 1))  # less stray values
    else:
        low, high = float(samples.min()), float(samples.max())
    if high > low and low < -_OVERSHOOT * high:  # signed or standardised samples
        return low, high
    if floats and high < 32:  # too dark for the range up to 255
        return 0, 1 if high <= 1 + _OVERSHOOT else high
    if not floats and high < _WHITES[-1] / 4 and not ((samples % 257).any() and (samples % 256).any()):
        return 0, _WHITES[-1]  # a dark photo that was widened from 8 bits
    least = high / (1 + _OVERSHOOT) if floats else high
    return 0, next((white for white in _WHITES if least <= white), 2 ** int(high).bit_length() - 1)
