"""How `detect` and `identify` print the faces of one photo or frame."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from facewright.models.face import Face, NamedFace

_UPRIGHT_DEG = 45  # the text gives the roll only of a face that leans further


@dataclass(frozen=True)
class ImageFaces:
    """The `faces` in the photo at `path`, or in one `frame` of the video there."""

    path: Path
    faces: Sequence[Face]
    frame: int | None = None

    def as_json(self) -> str:
        """One line."""
        frame = {} if self.frame is None else {"frame": self.frame}
        return json.dumps({"image": str(self.path), **frame, "faces": [_record(face) for face in self.faces]})

    def as_text(self) -> str:
        """A line for the image, and one for each face."""
        frame, count = "" if self.frame is None else f" frame {self.frame}", len(self.faces)
        lines = [f"{self.path}{frame}: {count} face{'s' * (count != 1)}"]
        for face in self.faces:
            box = " ".join(f"{value:.0f}" for value in face.box)
            roll = f"  roll {round(face.roll_deg)}°" if abs(face.roll_deg) > _UPRIGHT_DEG else ""
            lines.append(f"  {_name(face)}box {box}  score {face.score:.2f}  yaw {round(face.yaw_deg)}°{roll}")
        return "\n".join(lines)


def _record(face: Face) -> dict[str, Any]:
    def rounded(values: Any, digits: int = 2) -> Any:
        return np.round(values, digits).tolist()

    record = {
        "box": rounded(face.box),
        "score": round(face.score, 5),
        **{key: rounded(getattr(face, key)) for key in ("yaw_deg", "pitch_deg", "roll_deg")},
        "points": dict(zip(face.points, rounded([*face.points.values()]), strict=True)),
        "landmarks": rounded(face.landmarks),
    }
    if face.face_box:
        record["face_box"] = rounded(face.face_box)
    if face.landmarks:
        record["outline"] = rounded(face.outlined_landmarks[:17])
    if face.uncertainty:
        record["uncertainty"] = {key: rounded(errors) for key, errors in face.uncertainty.items()}
    if face.embedding:
        record["embedding"] = rounded(face.embedding, 6)
    if isinstance(face, NamedFace):
        record["name"] = face.name
        record["candidates"] = [{"name": each.name, "score": round(each.score, 5)} for each in face.candidates]
    return record


def _name(face: Face) -> str:
    if not isinstance(face, NamedFace):
        return ""
    best = face.candidates[0]
    return f"{face.name} ({best.score:+.2f})  " if face.name else f"stranger (nearest {best.name}, {best.score:+.2f})  "
