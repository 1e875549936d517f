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
from facewright.media.augment.occlusion import cover
from facewright.media.images import read_grey
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.components.windows import Windows
from facewright.models.identification.identifier import Identifier, face_windows


@dataclass(frozen=True)
class Probes:
    """Test photos, reduced to what an identifier scores.

    Attributes:
        people: Whom each photo shows.
        found: Whether a face was found in each.
        windows: The strongest face of each photo that has one.
    """

    people: NDArray[np.str_]
    found: NDArray[np.bool_]
    windows: Windows


def locate_probes(paths: list[Path], identifier: Identifier, patched: bool) -> Probes:
    """Cut the `identifier`'s window from each photo in `paths`. If `patched`, part of the face is covered first."""

    def strongest(index: int) -> Windows:
        image, rng = read_grey(paths[index]), np.random.default_rng(index)
        faces = identifier.detector.detect(image)
        if patched and faces:
            x, y, side, _ = faces[0].box
            size = side * rng.uniform(0.1, 0.3, 2)
            corner = np.maximum((x, y) + rng.random(2) * (side - size), 0).astype(int)
            image = cover(image, corner, size.astype(int), int(rng.integers(256)))
            faces = identifier.detector.detect(image)
        return face_windows(Pyramid(image), Shapes.of_faces(faces[:1]), identifier.window)

    parts = list(in_threads(strongest, range(len(paths)), None))
    return Probes(
        np.array([path.parent.name for path in paths]), np.array([len(part) > 0 for part in parts]), Windows.join(parts)
    )


def outcomes(identifier: Identifier, probes: Probes) -> NDArray[np.float64]:
    """For each of the `probes`: whether the `identifier` knows them, whether its best candidate is right, its score."""
    scores = np.full((len(probes.people), len(identifier.names)), -np.inf)
    scores[probes.found] = identifier.scores(probes.windows)
    right = probes.found & (np.array(identifier.names)[scores.argmax(1)] == probes.people)
    return np.column_stack([np.isin(probes.people, identifier.names), right, scores.max(1)])


def table_cells(rows: NDArray[np.float64]) -> str:
    """The table's figures for these `rows` of `outcomes`."""
    known, right, named = rows[:, 0] > 0, rows[:, 1] > 0, rows[:, 2] >= 0
    shares = right[known], (right & named)[known], (~right & named)[known], named[~known]
    top_strangers = np.quantile(rows[~known, 2], 0.95, method="higher")
    return " | ".join(f"{share.mean():.3f}" for share in shares) + f" | {top_strangers:+.2f}"


def measure(folder: Path, work: Path, overrides: list[str], draws: int) -> None:
    """Print the table's rows for one set.

    Args:
        folder: The set.
        work: A folder for the identifiers and their cached windows.
        overrides: Keys for `facewright enroll`.
        draws: How many random galleries of each small size are tried.
    """
    work.mkdir(parents=True, exist_ok=True)
    whole = facewright.enroll(folder / "enroll", work / "whole.npz", *overrides)[0]
    flat = facewright.enroll(folder / "enroll", work / "flat.npz", *overrides, "identifier.renders=0")[0]
    paths = sorted(folder.glob("probe/*/*"))
    probes, rng = locate_probes(paths, whole, patched=False), np.random.default_rng(0)
    print(f"| {folder.name} | all {len(whole.names)} | {table_cells(outcomes(whole, probes))} |")
    print(f"| | all, from 2D warps alone | {table_cells(outcomes(flat, probes))} |", flush=True)
    print(f"| | all, patched | {table_cells(outcomes(whole, locate_probes(paths, whole, patched=True)))} |", flush=True)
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
        print(f"| | {size}, {draws} draws | {table_cells(np.vstack(rows))} |", flush=True)


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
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
