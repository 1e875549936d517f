"""How well `facewright enroll` and `identify` do on sets of real photos. Prints Markdown tables.

    python benchmarks/identify_accuracy.py SET... [--set KEY=VALUE] [--work DIR]

A SET holds enroll/<person>/ and probe/<person>/. Whoever is not in a gallery is a stranger to it, and a probe in
which no face is found counts as missed. The patch is grey, and 10-30% of the face's width and height. Each person's
windows stay in DIR, so that a run with another classifier or other margins renders nothing.
"""

import argparse
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import facewright
from facewright.core.threads import in_threads
from facewright.media.images import read_grey
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.components.windows import Windows
from facewright.models.identification.identifier import Identifier, face_windows


@dataclass(frozen=True)
class Probes:
    people: NDArray[np.str_]
    found: NDArray[np.bool_]
    windows: Windows  # of those that were found


def locate(paths: list[Path], identifier: Identifier, patched: bool) -> Probes:
    def strongest(index: int) -> Windows:
        image, rng = read_grey(paths[index]), np.random.default_rng(index)
        faces, shapes = identifier.detector.find(Pyramid(image), 40, 0)
        if patched and faces:
            x, y, side, _ = faces[0].box
            size = side * rng.uniform(0.1, 0.3, 2)
            (left, top), (width, height) = (
                np.maximum((x, y) + rng.random(2) * (side - size), 0).astype(int),
                size.astype(int),
            )
            image[top : top + height, left : left + width] = rng.integers(256)
            shapes = identifier.detector.find(Pyramid(image), 40, 0)[1]
        return face_windows(Pyramid(image), shapes[:1], identifier.window)

    parts = list(in_threads(strongest, range(len(paths)), None))
    return Probes(
        np.array([path.parent.name for path in paths]), np.array([len(part) > 0 for part in parts]), Windows.join(parts)
    )


def outcomes(identifier: Identifier, probes: Probes) -> NDArray[np.float64]:
    """For each probe: whether it is enrolled, whether the best candidate is right, and that one's score."""
    scores = np.full((len(probes.people), len(identifier.names)), -np.inf)
    scores[probes.found] = identifier.scores(probes.windows)
    right = probes.found & (np.array(identifier.names)[scores.argmax(1)] == probes.people)
    return np.column_stack([np.isin(probes.people, identifier.names), right, scores.max(1)])


def figures(rows: NDArray[np.float64]) -> str:
    known, right, named = rows[:, 0] > 0, rows[:, 1] > 0, rows[:, 2] >= 0
    shares = right[known], (right & named)[known], (~right & named)[known], named[~known]
    top_strangers = np.quantile(rows[~known, 2], 0.95, method="higher")
    return " | ".join(f"{share.mean():.3f}" for share in shares) + f" | {top_strangers:+.2f}"


def measure(folder: Path, work: Path, overrides: list[str], draws: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    whole = facewright.enroll(folder / "enroll", work / "whole.npz", *overrides)[0]
    flat = facewright.enroll(folder / "enroll", work / "flat.npz", *overrides, "identifier.renders=0")[0]
    paths = sorted(folder.glob("probe/*/*"))
    probes, rng = locate(paths, whole, patched=False), np.random.default_rng(0)
    print(f"| {folder.name} | all {len(whole.names)} | {figures(outcomes(whole, probes))} |")
    print(f"| | all, from 2D warps alone | {figures(outcomes(flat, probes))} |", flush=True)
    print(f"| | all, patched | {figures(outcomes(whole, locate(paths, whole, patched=True)))} |", flush=True)
    for size in (5, 2, 1) if draws else ():
        rows = []
        for _ in range(draws):
            with tempfile.TemporaryDirectory(dir=work) as small:
                shutil.copytree(work / "whole.enrolled", Path(small, "few.enrolled"))
                for name in rng.choice(whole.names, size, replace=False):
                    shutil.copytree(folder / "enroll" / name, Path(small, "people", name))
                rows.append(
                    outcomes(facewright.enroll(Path(small, "people"), Path(small, "few.npz"), *overrides)[0], probes)
                )
        print(f"| | {size}, {draws} draws | {figures(np.vstack(rows))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--set", dest="overrides", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--draws", type=int, default=4, help="of each small gallery")
    parser.add_argument("--work", type=Path, metavar="DIR")
    options = parser.parse_args()
    print("| Set | Gallery | Rank-1 | Named rightly | Named wrongly | Strangers named | Their 95th percentile |")
    print("|---" * 7 + "|")
    for folder in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            measure(folder, (options.work or Path(scratch)) / folder.name, options.overrides, options.draws)


if __name__ == "__main__":
    main()
