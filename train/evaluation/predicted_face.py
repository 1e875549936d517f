"""One face as any model's user writes it down."""

import math
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.models.face import Box, Face, Point

_LARGEST = 1e9  # of any coordinate, so that no product of two overflows
_OPTIONAL_KEYS = "landmarks", "outline", "points", "embedding"


def predicted_face(written: object) -> Face:
    """Check a face that is `written` as in `detect --json`, or is a `Face`. It needs only `box` and `score`.

    A yaw that is not given is NaN. Anything wrong raises a `ValueError`.
    """
    face = vars(written) if isinstance(written, Face) else written
    if not isinstance(face, Mapping):
        raise ValueError(f"a face is {reprlib.repr(written)}, and not an object with a box and a score")
    given = {key: value for key, value in face.items() if not _is_empty(value)}
    if missing := [key for key in ("box", "score") if key not in given]:
        raise ValueError(f"a face has no {missing[0]}; it has {', '.join(map(str, given)) or 'nothing'}")
    for key in _OPTIONAL_KEYS:
        if key not in given and (like := [own for own in given if str(own).lower().rstrip("s") == key.rstrip("s")]):
            raise ValueError(f"a face has {like[0]}; call that {key}")
    if not isinstance(points := given.get("points", {}), Mapping):
        raise ValueError('a face\'s points must have names, as in {"right_eye": [x, y]}')
    landmarks = _points(given, "landmarks", 68, "the 68 of iBUG; give any others by name, as points")
    yaw = given.get("yaw_deg") if landmarks or points or not isinstance(written, Face) else None  # a Face's default
    return Face(
        _box(given, "box"),
        float(numbers("score", given["score"], (), "a number", math.inf)),
        math.nan if yaw is None else float(numbers("yaw_deg", yaw, (), "a number")),
        points={str(name): tuple(numbers(name, xy, (2,), "[x, y]").tolist()) for name, xy in points.items()},
        landmarks=landmarks,
        face_box=_box(given, "face_box") if "face_box" in given else None,
        outline=_points(given, "outline", 17, "the 17 of the jaw") if landmarks else (),
        embedding=_direction(given["embedding"]) if "embedding" in given else (),
    )


def numbers(
    key: str, written: Any, shape: tuple[int, ...], expected: str, limit: float = _LARGEST
) -> NDArray[np.float64]:
    """What is `written` for a `key`, as numbers below a `limit` in this `shape`, where −1 is any length.

    Anything else raises a `ValueError`, which says what was `expected`.
    """
    try:
        values = np.asarray(written, float)
        fits = values.ndim == len(shape) and all(n in (-1, m) for n, m in zip(shape, values.shape, strict=True))
    except (OverflowError, TypeError, ValueError):
        fits = False
    if not fits or not (np.abs(values) < limit).all():
        raise ValueError(f"{key} is {reprlib.repr(written)}, but should be {expected}")
    return values


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list | tuple | dict) and not value)


def _box(face: Mapping[str, Any], key: str) -> Box:
    x, y, width, height = numbers(key, face[key], (4,), "[x, y, width, height]").tolist()
    if min(width, height) < 0:
        raise ValueError(f"{key} is {[x, y, width, height]}, but a width or a height cannot be negative")
    return x, y, width, height


def _points(face: Mapping[str, Any], key: str, count: int, which: str) -> tuple[Point, ...]:
    rows = numbers(key, face[key], (count, 2), f"[x, y] for each of {which}").tolist() if key in face else ()
    return tuple((x, y) for x, y in rows)


def _direction(written: Any) -> tuple[float, ...]:
    with suppress(TypeError, ValueError):
        (written,) = written  # many libraries give a batch of one vector
    vector = numbers("embedding", written, (-1,), "a list of numbers")
    if not (length := np.linalg.norm(vector)):
        raise ValueError("the embedding is all zeros, and so has no direction")
    return tuple((vector / length).tolist())
