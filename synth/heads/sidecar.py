"""`<stem>.points.json`, which says where a mesh's reference points are."""

import json
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES

SUFFIX = ".points.json"
_KEYS = ("points", "landmarks", "texture", "flip_texture")


@dataclass(frozen=True, eq=False)
class Sidecar:
    """The annotation of a mesh. Positions are in the mesh file's own coordinates.

    Attributes:
        path: The sidecar's file.
        names: The names of the 14 reference points, and then of any others.
        points: The (N, 3) positions that go with `names`.
        landmarks: The (68, 3) landmarks in iBUG order, if they are given.
        texture: An image for the mesh, relative to the sidecar. `{stem}` stands for each mesh's own stem.
        flip_texture: Whether that image is upside down, if the user says.
    """

    path: Path
    names: tuple[str, ...]
    points: NDArray[np.float64]
    landmarks: NDArray[np.float64] | None = None
    texture: str | None = None
    flip_texture: bool | None = None

    def relative_to(self, origin: NDArray[np.float64]) -> "Sidecar":
        """The sidecar with its positions measured from the (3,) `origin`."""
        landmarks = None if self.landmarks is None else self.landmarks - origin
        return replace(self, points=self.points - origin, landmarks=landmarks)

    def text(self) -> str:
        """The file's contents, with a line for each position, rounded to well under a micron on a face."""
        digits = 6 - math.floor(math.log10(np.ptp(self.points, axis=0).max()))
        fields = {
            "points": dict(zip(self.names, self.points.round(digits).tolist(), strict=True)),
            "landmarks": None if self.landmarks is None else self.landmarks.round(digits).tolist(),
            "texture": self.texture,
            "flip_texture": self.flip_texture,
        }
        text = json.dumps({key: value for key, value in fields.items() if value is not None}, indent=1)
        return re.sub(r"\[\n +(\S+)\n +(\S+)\n +(\S+)\n +\]", r"[\1 \2 \3]", text) + "\n"


def sidecar_path(mesh: Path) -> Path:
    """Where the sidecar of the file at `mesh` belongs."""
    return mesh.with_suffix(SUFFIX)


def read_sidecar(path: Path) -> Sidecar:
    """Read the sidecar at `path`. An error names the entry or the line that is wrong."""
    try:
        return _parse(path, json.loads(path.read_bytes(), object_pairs_hook=_without_repeats))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        line = error.doc.split("\n")[error.lineno - 1][max(0, error.colno - 30) : error.colno + 30].strip()
        raise InputError(f"{path}: not valid JSON at line {error.lineno}, near `{line}`: {error.msg}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _parse(path: Path, document: Any) -> Sidecar:
    fields = _with_known_spellings(document, _KEYS) if isinstance(document, dict) else {}
    for key in fields.keys() - _KEYS:
        for meant in get_close_matches(key, set(_KEYS) - fields.keys(), 1, 0.85):
            raise ValueError(f'unknown key "{key}"; did you mean "{meant}"?')
    if not isinstance(fields.get("points"), dict):
        raise ValueError('it must look like {"points": {"right_eye": [x, y, z], ...}}')

    points = _with_known_spellings(fields["points"], POINT_NAMES)
    extra = [name for name in points if name not in POINT_NAMES]
    missing = [
        name + "".join(f' (is it "{typed}"?)' for typed in get_close_matches(name, extra, 1, 0.75))
        for name in POINT_NAMES
        if name not in points
    ]
    if missing:
        raise ValueError(f"missing points: {', '.join(missing)}")
    names = (*POINT_NAMES, *sorted(extra))

    landmarks, texture, flip = fields.get("landmarks"), fields.get("texture"), fields.get("flip_texture")
    if landmarks is not None:
        if not isinstance(landmarks, list) or len(landmarks) != 68:
            raise ValueError('"landmarks" must be a list of 68 [x, y, z], in iBUG order')
        landmarks = np.array([_position(f"landmark {index}", value) for index, value in enumerate(landmarks)])
    if not isinstance(texture, str | None):
        raise ValueError('"texture" must be the name of an image file')
    if not isinstance(flip, bool | None):
        raise ValueError('"flip_texture" must be true or false')
    positions = np.array([_position(name, points[name]) for name in names])
    return Sidecar(path, names, positions, landmarks, texture or None, flip)


def _with_known_spellings(fields: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The fields, with keys such as `Right Eye` and `rightEye` spelt as the known key that they mean."""
    spellings = {key.replace("_", ""): key for key in known}
    return _without_repeats([(spellings.get(re.sub(r"[\W_]", "", k.lower()), k), v) for k, v in fields.items()])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f'"{key}" is given twice')
        fields[key] = value
    return fields


def _position(name: str, value: Any) -> NDArray[np.float64]:
    problem = ValueError(f"{name} must be three numbers, [x, y, z], not {json.dumps(value)[:60]}")
    try:
        position = np.array([value[axis] for axis in "xyz"] if isinstance(value, dict) else value, np.float64)
    except (KeyError, TypeError, ValueError) as error:
        raise problem from error
    if position.shape != (3,) or not np.isfinite(position).all():
        raise problem
    return position
