"""Reading 300-W as it is downloaded: photos, each beside a `.pts` file with the 68 landmarks of one face."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.images import IMAGE_SUFFIXES
from facewright.media.search import find_files
from facewright.train.benchmarks.benchmark import BenchmarkImage
from facewright.train.benchmarks.files import numbered_lines
from facewright.train.benchmarks.landmarks import OUTER_CORNERS, LandmarkBenchmark


def read_300w(folder: Path) -> LandmarkBenchmark | None:
    """The benchmark of the `.pts` files in and below a `folder`, or None if no photo there has one."""
    found = find_files(folder, {".pts", *IMAGE_SUFFIXES})
    files = [file for file in found if file.suffix.lower() == ".pts"]
    photos = {file.with_suffix(""): file for file in found if file.suffix.lower() != ".pts"}
    if not any(file.with_suffix("") in photos for file in files):  # scanners give point clouds that suffix too
        return None
    images = []
    for file in files:
        if (photo := photos.get(file.with_suffix(""))) is None:
            raise InputError(f"{file}: there is no photo of that name beside it")
        images.append(BenchmarkImage(photo, photo.relative_to(folder).as_posix()))
    landmarks = np.array([_read_pts(file) for file in files])
    return LandmarkBenchmark(
        "300w", "300-W", images, landmarks, np.linalg.norm(np.diff(landmarks[:, OUTER_CORNERS], axis=1)[:, 0], axis=1)
    )


def _read_pts(path: Path) -> NDArray[np.float64]:
    """Its pixels count as MATLAB's do, with the first one's centre at (1, 1)."""
    text = " ".join(line for _, line in numbered_lines(path))
    try:
        points = np.array(text.partition("{")[2].partition("}")[0].split(), float).reshape(-1, 2)
    except ValueError:
        raise InputError(f"{path}: expected a line with x and y for each point, between {{ and }}") from None
    if len(points) != 68:
        raise InputError(f"{path}: it has {len(points)} points, and 300-W has 68")
    if not np.isfinite(points).all() or not np.ptp(points[list(OUTER_CORNERS)], axis=0).any():
        raise InputError(f"{path}: its points are not those of a face")
    return points - 0.5
