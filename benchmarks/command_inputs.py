"""Inputs of any size for `command_speed.py`. Each function makes one, unless it is there, and returns its path."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, wraps
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh
from timing import FACEWRIGHT, timed

import facewright
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import write_image
from facewright.media.video import TimedFrame
from facewright.media.video_writer import writing_video
from facewright.synth.heads.sidecar import Sidecar, sidecar_path
from facewright.synth.heads.template import template

SEED = "seed=8128"  # used nowhere else
CLEAR = (
    "pose=frontal",
    "light=soft",
    "occluders=none",
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
    "glasses=none",
    "expression=none",
    SEED,
)
_FOLDER = TemporaryDirectory()


def _input(suffix: str = "") -> Callable[[Callable[[Path, int], object]], Callable[[int], Path]]:
    def decorate(make: Callable[[Path, int], object]) -> Callable[[int], Path]:
        @cache
        @wraps(make)
        def made(size: int) -> Path:
            make(path := Path(_FOLDER.name, f"{make.__name__}{size}{suffix}"), size)
            return path

        return made

    return decorate


@_input()
def dataset(path: Path, images: int) -> None:
    """Render a default dataset of so many `images` at `path`."""
    facewright.render(path, f"count={images}", SEED)


@_input()
def drives(path: Path, frames: int) -> None:
    """Render so many `frames` of drivers at `path`."""
    facewright.render(path, "task=driver", f"count={frames}", SEED)


@_input()
def audit(path: Path, count: int) -> None:
    """Render an audit of `count` people at `path`."""
    facewright.render(path, "task=audit", f"heads.count={count}", SEED)


@_input()
def predicted(path: Path, images: int) -> None:
    """Fill a folder at `path` with a dataset of so many `images`, as `data`, and its faces, as `found.jsonl`."""
    path.mkdir()
    (path / "data").symlink_to(dataset(images))
    (path / "found.jsonl").write_text(timed([*FACEWRIGHT, "detect", "data/images", "--json"], path).output)


@_input(".jpg")
def photo(path: Path, pixels: int) -> None:
    """Write at `path` a 4:3 photo of one face, with about so many `pixels`."""
    width = round((pixels * 4 / 3) ** 0.5)
    write_image(path, facewright.faces(*CLEAR, f"camera.width={width}", f"camera.height={width * 3 // 4}")[0]["image"])


@_input()
def album(path: Path, photos: int) -> None:
    """Fill a folder at `path` with so many `photos`, each of up to three faces."""
    path.mkdir()
    scene = "camera.width=640", "camera.height=480", "crowd.faces=0..3", "camera.face_size=0.15..0.4", SEED
    for index, sample in enumerate(facewright.faces(f"count={photos}", *scene)):
        write_image(path / f"{index}.jpg", sample["image"])


@_input(".mp4")
def video(path: Path, frames: int) -> None:
    """Write at `path` a video of so many `frames`, in which a face slides sideways."""
    image = facewright.read_image(photo(640 * 480))
    with path.open("wb") as file, writing_video(file, Fraction(25)) as write:
        for shift in range(frames):
            write(TimedFrame(shift, np.roll(image, shift, axis=1), Fraction(shift, 25), Fraction(1, 25)))


@_input()
def people(path: Path, count: int) -> None:
    """Fill a folder at `path` with two photos each of `count` people, as `enroll` takes them."""
    scene = f"heads.count={count}", "pose.yaw_deg=[0,35]", "camera.width=360", "camera.height=480"
    for index, sample in enumerate(facewright.faces(*CLEAR, *scene)):
        (person := path / sample["faces"][0]["head"]).mkdir(parents=True, exist_ok=True)
        write_image(person / f"{index}.jpg", sample["image"])


@_input(".npz")
def gallery(path: Path, count: int) -> None:
    """Write at `path` an identifier of `count` people."""
    facewright.enroll(people(count), path)


@_input(".ply")
def scan(path: Path, triangles: int) -> None:
    """Write at `path` the mean head, subdivided to about so many `triangles`, and its sidecar."""
    vertices, faces = template().vertices, template().triangles
    while (splits := min((triangles - len(faces)) // 3, len(faces))) > 0:
        vertices, faces, *_ = trimesh.remesh.subdivide(vertices, faces, np.arange(splits))
    trimesh.Trimesh(vertices, faces, process=False).export(path)
    sidecar = Sidecar(sidecar_path(path), POINT_NAMES, template().points.locate(template().vertices))
    sidecar.path.write_text(sidecar.text())
