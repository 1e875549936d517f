"""What each part of the look is worth: a small detector is trained without it, and scored on WIDER FACE.

    uv run --extra networks benchmarks/look_parts.py WIDER OUT [--jobs N]

Every run has the same people, seed and recipe, which is about a third of `experiment=quick`. The first is repeated with
another seed, to show how much runs differ. A run takes about three minutes on one core, and finished ones are reused.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from timing import FACEWRIGHT, print_table, timed

RECIPE = "network=detector", "count=480", "network.samples=26000", "negatives.count=150", "test.count=6"
WORN = "glasses", "hats", "masks", "headphones", "earrings", "hands", "occluders"
CHANGES = {
    "Nothing": [],
    "Hair and beards": ["hair=none", "facial_hair.chance=0"],
    "Places, varied light and camera effects": ["light=plain", "background=none", "effects=none"],
    "Accessories, hands and occluders": [f"{group}.chance=0" for group in WORN],
    "Skin detail, make-up and expressions": ["skin=plain", "makeup.chance=0"]
    + [f"expression.{key}=0" for key in ("strength", "smile", "mouth_open", "blink")],
    "Nothing, with another seed": ["seed=1"],
}
LEVELS = "easy", "medium", "hard"


def rows(wider: Path, out: Path, jobs: list[str]) -> Iterator[list[str]]:
    """A row for each of the `CHANGES`, trained in `out` with the `jobs` key and scored on the folder `wider`."""
    for number, (name, changes) in enumerate(CHANGES.items()):
        folder = out / str(number)
        timed([*FACEWRIGHT, "train", *RECIPE, *changes, *jobs, f"out={folder}", f"benchmark={wider}"])
        figures = json.loads((folder / "metrics.json").read_text())["wider"]
        yield [name, *(f"{figures[level]:.3f}" for level in LEVELS)]


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wider", type=Path, help="WIDER FACE's folder, as downloaded")
    parser.add_argument("out", type=Path, help="a folder for the runs")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    results = rows(options.wider, options.out, [f"jobs={options.jobs}"] * bool(options.jobs))
    print_table("Average precision without each part", ["Left out", *LEVELS], results)


if __name__ == "__main__":
    main()
