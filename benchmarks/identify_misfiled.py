"""How well `facewright enroll` notices misfiled photos and people with two folders. Prints a Markdown table.

    python benchmarks/identify_misfiled.py SET... [--embedder FILE]

A SET is as for identify_accuracy.py. Where it enrols one photo of each person, two of their probes are added. Each
person in turn is put in a gallery with others of the set: as they are, with a stranger's probe among their photos, and
with a second folder of two of their own probes. No head is fitted, since only the check of the folders runs.
"""

import argparse
from pathlib import Path

import numpy as np

from facewright.config.compose import compose
from facewright.config.enrolment import build_enrolment
from facewright.train.identification.examples import ExampleSampler
from facewright.train.identification.misfiled import Portraits, check_folders
from facewright.train.identification.photo_subjects import read_face_crops

SIZES = 1, 5, 40


def joined(*parts: Portraits) -> Portraits:
    """One folder with the portraits of all the `parts`."""
    return Portraits(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def portraits_in(folder: Path, sampler: ExampleSampler) -> dict[str, Portraits]:
    """The portraits that the `sampler` finds in each of the `folder`'s sub-folders, in at most six photos of each."""
    people = {}
    for own in sorted(folder.iterdir()):
        paths = sorted(own.iterdir())
        if face_crops := read_face_crops(paths[:: -(-len(paths) // 6)], sampler.window_sampler.detector).face_crops:
            people[own.name] = sampler.portraits(face_crops)
    return people


def rates(enrolled: dict[str, Portraits], probes: dict[str, Portraits], renders: np.ndarray, size: int) -> list[float]:
    """The shares for galleries of this `size`, from `enrolled` people, `probes` and the vectors of `renders`."""
    rng, rows = np.random.default_rng(0), []

    def some(name: str, count: int) -> Portraits:
        return probes[name].take(rng.permutation(len(probes[name]))[:count].tolist())

    people = {name: own if len(own) > 1 else joined(own, some(name, 2)) for name, own in enrolled.items()}
    for name, own in [*people.items()] * (40 // len(people)):
        others = rng.permutation([other for other in people if other != name])[: size - 1]
        gallery = {name: own} | {other: people[other] for other in others}
        stranger = some(rng.choice(sorted(probes.keys() - people.keys())), 1)
        right, two, wrong, double = (
            check_folders(gallery | change, renders)
            for change in ({}, {name: own.take([0, 1])}, {name: joined(own, stranger)}, {"again": some(name, 2)})
        )
        false_alarms = (
            len(right.misfiled[name]) / len(own),
            name in two.disagreeing,
            bool(right.duplicates + right.alike),
        )
        rows.append(
            [len(own) in wrong.misfiled[name], (name, "again") in double.duplicates + double.alike, *false_alarms]
        )
    return np.mean(rows, axis=0).tolist()


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--embedder", type=Path, metavar="FILE")
    options = parser.parse_args()
    sampler = build_enrolment(compose("enroll", []), None, None, options.embedder).sampler
    renders = sampler.of_strangers(None).vectors
    print("| Set | People | Strangers' photos left out | Second folders reported | Right photos left out ", end="")
    print("| Right folders of two doubted | Right galleries with a pair reported |\n" + "|---" * 7 + "|")
    for folder in options.sets:
        enrolled, probes = (portraits_in(folder / part, sampler) for part in ("enroll", "probe"))
        for size in SIZES:
            cells = " | ".join(f"{share:.3f}" for share in rates(enrolled, probes, renders, size))
            print(f"| {folder.name} | {min(size, len(enrolled))} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
