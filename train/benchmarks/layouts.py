"""Telling which benchmark a path holds."""

from fnmatch import fnmatch
from pathlib import Path

from facewright.train.benchmarks.benchmark import Benchmark
from facewright.train.benchmarks.files import find_below
from facewright.train.benchmarks.ibug_300w import read_300w
from facewright.train.benchmarks.lfw import read_lfw
from facewright.train.benchmarks.wider_face import read_wider_face

KINDS = "WIDER FACE with its wider_face_val_bbx_gt.txt, photos beside 300-W's .pts files, or LFW's pairs.txt"
_WIDER_LISTING = "wider_face_val_bbx_gt.txt"


def read_benchmark(path: Path, images: Path | None = None) -> Benchmark | None:
    """The benchmark at `path`, which is its folder or its list of labels, or None if there is none.

    `images` is the folder of its photos, where that is not near the labels.
    """
    if not path.is_dir():
        if fnmatch(path.name, "*bbx_gt*.txt"):
            return read_wider_face(path, images)
        return read_lfw(path, images) if fnmatch(path.name.lower(), "*pairs*.txt") else None
    beside = path.absolute().parent.glob(f"wider_face_split/{_WIDER_LISTING}") if path.name == "WIDER_val" else ()
    if listings := [*find_below(path, _WIDER_LISTING), *beside]:
        return read_wider_face(listings[0], images)
    if (path / "pairs.txt").is_file():
        return read_lfw(path / "pairs.txt", images)
    return read_300w(path)
