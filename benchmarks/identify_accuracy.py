"""How well `facewright enroll` and `identify` do on sets of real photos. Prints Markdown tables.

    python benchmarks/identify_accuracy.py SET... [--embedder FILE] [--set KEY=VALUE] [--work DIR]

A SET holds enroll/<person>/ and probe/<person>/. Whoever is not in a gallery is a stranger to it, and a probe in
which no face is found counts as missed. The patch is grey, and 10-30% of the face's width and height. A mixed gallery
has three people of one set and one of each other. Each person's examples stay in DIR, so that a run with other weights
or thresholds renders nothing.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import facewright
from facewright.core.threads import in_threads
from facewright.media.augment.occlusion import cover
from facewright.media.images import read_image
from facewright.models.face import Face
from facewright.models.identification.identifier import Identifier

Enroll = Callable[..., Identifier]  # of a folder of people, a file to write, and more overrides


@dataclass(frozen=True)
class Probes:
    """Test photos.

    Attributes:
        people: Whom each photo shows.
        faces: Each photo, with its strongest face if it has one.
    """

    people: NDArray[np.str_]
    faces: list[tuple[NDArray[np.uint8], list[Face]]]


def locate_probes(paths: list[Path], identifier: Identifier, patched: bool) -> Probes:
    """Let the `identifier` find the face in each photo in `paths`. If `patched`, part of the face is covered first."""

    def strongest(index: int) -> tuple[NDArray[np.uint8], list[Face]]:
        image, rng = read_image(paths[index]), np.random.default_rng(index)
        faces = identifier.detector.detect(image)
        if patched and faces:
            x, y, side, _ = faces[0].box
            size = side * rng.uniform(0.1, 0.3, 2)
            corner = np.maximum((x, y) + rng.random(2) * (side - size), 0).astype(int)
            image = cover(image, corner, size.astype(int), int(rng.integers(256)))
            faces = identifier.detector.detect(image)
        return image, faces[:1]

    return Probes(np.array([path.parent.name for path in paths]), list(in_threads(strongest, range(len(paths)), None)))


def outcomes(identifier: Identifier, probes: Probes) -> NDArray[np.float64]:
    """For each of the `probes`: whether the `identifier` knows them, whether its best candidate is right, its score."""
    each = in_threads(lambda probe: identifier.score_faces(*probe), probes.faces, None)
    scores = np.array([own.max(axis=0, initial=-np.inf) for own in each])
    right = np.isfinite(scores.max(1)) & (np.array(identifier.names)[scores.argmax(1)] == probes.people)
    return np.column_stack([np.isin(probes.people, identifier.names), right, scores.max(1)])


def table_cells(rows: NDArray[np.float64]) -> str:
    """The table's figures for these `rows` of `outcomes`."""
    known, right, named = rows[:, 0] > 0, rows[:, 1] > 0, rows[:, 2] >= 0
    shares = right[known], (right & named)[known], (~right & named)[known], named[~known]
    top_strangers = np.quantile(rows[~known, 2], 0.95, method="higher")
    return " | ".join(f"{share.mean():.3f}" for share in shares) + f" | {top_strangers:+.2f}"


def drawn_gallery(sizes: dict[Path, int], work: Path, enroll: Enroll, rng: np.random.Generator) -> Identifier:
    """`enroll` so many people from each set in `sizes`, drawn by `rng`. The folder `work` holds their examples."""
    with tempfile.TemporaryDirectory(dir=work) as small:
        for folder, size in sizes.items():
            shutil.copytree(work / f"{folder.name}.enrolled", Path(small, "few.enrolled"), dirs_exist_ok=True)
            people = sorted((work / folder.name).iterdir())
            for index in rng.choice(len(people), size, replace=False):
                shutil.copytree(people[index], Path(small, "people", people[index].name))
        return enroll(Path(small, "people"), Path(small, "few.npz"))


def measure(folder: Path, work: Path, enroll: Enroll, draws: int) -> Probes:
    """Print the table's rows for one set, and return its probes. People's names start with that of their set.

    Args:
        folder: The set.
        work: A folder for the identifiers and their cached examples.
        enroll: Makes an identifier.
        draws: How many random galleries of each small size are tried.
    """
    for person in (folder / "enroll").iterdir():
        shutil.copytree(person, work / folder.name / f"{folder.name}-{person.name}", dirs_exist_ok=True)
    whole = enroll(work / folder.name, work / f"{folder.name}.npz")
    flat = enroll(work / folder.name, work / f"{folder.name}-flat.npz", "identifier.renders=0")
    paths, rng = sorted(folder.glob("probe/*/*")), np.random.default_rng(0)
    people = np.array([f"{folder.name}-{path.parent.name}" for path in paths])
    probes, patched = (Probes(people, locate_probes(paths, whole, patch).faces) for patch in (False, True))
    print(f"| {folder.name} | all {len(whole.names)} | {table_cells(outcomes(whole, probes))} |")
    print(f"| | all, from 2D warps alone | {table_cells(outcomes(flat, probes))} |")
    print(f"| | all, patched | {table_cells(outcomes(whole, patched))} |", flush=True)
    for size in (5, 2, 1) if draws else ():
        rows = [outcomes(drawn_gallery({folder: size}, work, enroll, rng), probes) for _ in range(draws)]
        print(f"| | {size}, {draws} draws | {table_cells(np.vstack(rows))} |", flush=True)
    return probes


def measure_mixed(probes: dict[Path, Probes], work: Path, enroll: Enroll, draws: int) -> None:
    """Print a row for each set's `probes` in the mixed galleries. The other arguments are as for `measure`."""
    rng = np.random.default_rng(0)
    mixes = [{folder: 3 if folder == most else 1 for folder in probes} for most in probes] * draws
    galleries = [drawn_gallery(sizes, work, enroll, rng) for sizes in mixes]
    for folder, own in probes.items():
        rows = np.vstack([outcomes(gallery, own) for gallery in galleries])
        print(f"| {folder.name} | mixed, {len(galleries)} draws | {table_cells(rows)} |", flush=True)


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--set", dest="overrides", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--embedder", type=Path, metavar="FILE")
    parser.add_argument("--draws", type=int, default=4, help="of each small gallery")
    parser.add_argument("--work", type=Path, metavar="DIR")
    options = parser.parse_args()

    def enroll(people: Path, out: Path, *overrides: str) -> Identifier:
        return facewright.enroll(people, out, *options.overrides, *overrides, embedder=options.embedder)[0]

    print("| Set | Gallery | Rank-1 | Named rightly | Named wrongly | Strangers named | Their 95th percentile |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        probes = {folder: measure(folder, work, enroll, options.draws) for folder in options.sets}
        if len(probes) > 1 and options.draws:
            measure_mixed(probes, work, enroll, options.draws)


if __name__ == "__main__":
    main()
