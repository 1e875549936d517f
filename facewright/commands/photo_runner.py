"""Running a model over photos and videos, and reporting what it finds."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.commands.draw_folder import claim_copies
from facewright.core.errors import InputError
from facewright.core.threads import in_threads
from facewright.media.drawing import draw_faces
from facewright.media.files import VideoFile, find_media, is_video, open_video
from facewright.media.images import read_grey, read_image, write_image
from facewright.models.face import Face, NamedFace

Finder = Callable[[NDArray[np.uint8]], Sequence[Face]]


@dataclass(frozen=True)
class Result:
    path: Path
    faces: Sequence[Face]
    frame: int | None = None


def process(paths: Sequence[Path], find: Finder, *, as_json: bool, draw: Path | None, jobs: int | None) -> int:
    """Print each image's faces. What cannot be read is reported, the rest go on, and the exit status is then 1."""
    files: list[Path] = []
    status = 0
    for path in paths:
        try:
            files += find_media(path)
        except InputError as error:
            status = _complain(error)
    files = list(dict.fromkeys(files))
    for result in _results(files, find, claim_copies(files, draw) if draw and files else {}, jobs):
        if isinstance(result, InputError):
            status = _complain(result)
        else:
            print(_as_json(result) if as_json else _as_text(result), flush=True)
    return status


def _complain(error: InputError) -> int:
    print(f"facewright: {error}", file=sys.stderr)
    return 1


def _results(
    files: Sequence[Path], find: Finder, copies: dict[Path, Path], jobs: int | None
) -> Iterator[Result | InputError]:
    for video, run in groupby(files, is_video):
        if not video:
            workers = 1 if len(files) == 1 else jobs  # counting the cores takes longer than a small photo
            yield from in_threads(lambda path: _photo(path, find, copies.get(path)), run, workers)
            continue
        for path in run:
            try:
                yield from _video(path, find, copies.get(path), jobs)
            except InputError as error:
                yield error
            except OSError as error:
                yield InputError(f"{error.filename or path}: {error.strerror}")


def _photo(path: Path, find: Finder, copy: Path | None) -> Result | InputError:
    try:
        faces = find(read_grey(path))
    except InputError as error:
        return error
    if copy:
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_image(copy, draw_faces(read_image(path), faces))
    return Result(path, faces)


def _video(path: Path, find: Finder, copy: Path | None, jobs: int | None) -> Iterator[Result]:
    with open_video(path) as (frames, rate), ExitStack() as stack:
        if copy:
            copy.parent.mkdir(parents=True, exist_ok=True)
        marked = stack.enter_context(VideoFile(copy, rate)) if copy else None
        for number, (frame, faces) in enumerate(in_threads(lambda frame: (frame, find(frame)), frames, jobs)):
            if marked:
                marked.write(draw_faces(frame, faces))
            yield Result(path, faces, number)


def _as_json(result: Result) -> str:
    frame = {} if result.frame is None else {"frame": result.frame}
    return json.dumps({"image": str(result.path), **frame, "faces": [_rounded(face) for face in result.faces]})


def _rounded(face: Face) -> dict[str, Any]:
    record = vars(face) | {"score": round(face.score, 5)}
    for key in ("box", "yaw_deg", "pitch_deg", "roll_deg", "landmarks"):
        record[key] = np.round(record[key], 2).tolist()
    record["points"] = dict(zip(face.points, np.round([*face.points.values()], 2).tolist(), strict=True))
    if isinstance(face, NamedFace):
        record["candidates"] = [{"name": each.name, "score": round(each.score, 5)} for each in face.candidates]
    return record


def _as_text(result: Result) -> str:
    frame, count = "" if result.frame is None else f" frame {result.frame}", len(result.faces)
    lines = [f"{result.path}{frame}: {count} face{'s' * (count != 1)}"]
    for face in result.faces:
        name = ""
        if isinstance(face, NamedFace):
            best = face.candidates[0]
            name = (
                f"{face.name} ({best.score:+.2f})  "
                if face.name
                else f"stranger (nearest {best.name}, {best.score:+.2f})  "
            )
        box = " ".join(f"{value:.0f}" for value in face.box)
        lines.append(f"  {name}box {box}  score {face.score:.2f}  yaw {round(face.yaw_deg)}°")
    return "\n".join(lines)
