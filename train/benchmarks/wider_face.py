"""Reading WIDER FACE as it is downloaded: `WIDER_val/`, `wider_face_split/` and, for the levels, `eval_tools/`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.train.benchmarks.benchmark import BenchmarkImage
from facewright.train.benchmarks.detection import DetectionBenchmark, LabelledBoxes
from facewright.train.benchmarks.files import find_near, numbered_lines

_LEVELS = "easy", "medium", "hard"
_INVALID = 7  # the column that marks a face as unusable


def read_wider_face(listing: Path, images: Path | None) -> DetectionBenchmark:
    """The benchmark whose boxes are in `listing`, a file such as `wider_face_val_bbx_gt.txt`.

    The photos are in the folder `images`, which by default is looked for near that file. So are `wider_easy_val.mat`
    and its two siblings; without them, there is one level of all valid faces.
    """
    rows = dict(_parsed(listing))
    if not rows:
        raise InputError(f"{listing}: it lists no image")
    first = next(iter(rows))
    found = images / first if images else find_near(listing.parent, first)
    if found is None:
        raise InputError(f"{listing}: its image {first} is not near it; put WIDER_val beside its folder")
    root = found.parents[len(Path(first).parts) - 1]
    tables = {
        level: find_near(listing.parent, f"wider_{level}_val.mat") for level in _LEVELS if "_train" not in listing.name
    }
    chosen = {level: _read_level(path) for level, path in tables.items() if path}
    labels = []
    for name, faces in rows.items():
        levels = {level: np.isin(np.arange(len(faces)), own.get(Path(name).stem, [])) for level, own in chosen.items()}
        labels.append(
            LabelledBoxes(faces[:, :4], levels or {"all": (faces[:, _INVALID] == 0) & faces[:, 2:4].all(axis=1)})
        )
    title = "WIDER FACE" if chosen else "WIDER FACE (without the levels, which are in its eval_tools)"
    return DetectionBenchmark("wider", title, [BenchmarkImage(root / name, name) for name in rows], labels)


def _parsed(listing: Path) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """A name, a count, and a line for each face. A count of 0 is followed by one line of zeros."""
    lines = numbered_lines(listing)[::-1]
    while lines:
        number, name = lines.pop()
        try:
            count = int(lines.pop()[1])
            faces = [[*map(float, lines.pop()[1].split()), *[0] * _INVALID][: _INVALID + 1] for _ in range(count)]
            rows = np.array(faces, float).reshape(count, _INVALID + 1)
        except (IndexError, ValueError):
            raise InputError(f"{listing}, from line {number}: expected an image, a count, and so many boxes") from None
        if not count and lines and not lines[-1][1].strip("0 "):
            lines.pop()
        yield name.replace("\\", "/"), rows


def _read_level(path: Path) -> dict[str, NDArray[np.int64]]:
    """The faces that count in one level, numbered from 0, by the image's stem."""
    from scipy.io import loadmat

    try:
        table = loadmat(path)
        return {
            str(np.ravel(name)[0]): np.ravel(faces).astype(int) - 1
            for names, lists in zip(table["file_list"].ravel(), table["gt_list"].ravel(), strict=True)
            for name, faces in zip(names.ravel(), lists.ravel(), strict=True)
        }
    except Exception as error:  # SciPy fails in many ways on a damaged file
        raise InputError(f"{path}: not one of WIDER FACE's lists of faces ({error!r})") from error
