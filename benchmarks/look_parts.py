"""What each part of the look is worth: a small embedding is trained without it, and scored on LFW.

    uv run --extra networks benchmarks/look_parts.py LFW/pairs.txt OUT [--jobs N] [--only NAME ...]

Every run has the same people, seed and recipe, which is half of `experiment=quick`. The first row is repeated with
another seed, to show how much runs differ. A run takes about four minutes on one core, and finished ones are reused.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from timing import FACEWRIGHT, print_table, timed

RECIPE = "network=embedding", "count=6000", "network.samples=100000", "network.batch=64", "test.count=96"
WEAR = "glasses", "hats", "masks", "headphones", "earrings", "hands", "occluders"
CHANGES = {
    "nothing": [],
    "nothing, another seed": ["seed=1"],
    "light, places and camera": ["light=plain", "background=none", "effects=none"],
    "skin detail and makeup": ["skin=plain", "makeup.chance=0"],
    "hair and beards": ["hair=none", "facial_hair.chance=0"],
    "expressions and gaze": [f"expression.{key}=0" for key in ("strength", "smile", "mouth_open", "blink")]
    + [f"expression.{key}=0" for key in ("gaze_yaw_deg", "gaze_pitch_deg", "eye_contact")],
    "accessories and hands": [f"{group}.chance=0" for group in WEAR],
}


def rows(names: list[str], pairs: Path, out: Path, jobs: list[str]) -> Iterator[list[str]]:
    """A row for each of the `names` in `CHANGES`, trained in `out` with the `jobs` key and scored on the `pairs`."""
    for name in names:
        folder = out / "-".join(name.replace(",", "").split())
        timed([*FACEWRIGHT, "train", *RECIPE, *CHANGES[name], *jobs, f"out={folder}", f"benchmark={pairs}"])
        yield [name, f"{json.loads((folder / 'metrics.json').read_text())['lfw']['accuracy']:.3f}"]


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, help="LFW's pairs.txt")
    parser.add_argument("out", type=Path, help="a folder for the runs")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--only", nargs="+", choices=CHANGES, default=list(CHANGES), metavar="NAME")
    options = parser.parse_args()
    results = rows(options.only, options.pairs, options.out, [f"jobs={options.jobs}"] * bool(options.jobs))
    print_table("LFW's accuracy without each part", ["Left out", "Accuracy"], results)


if __name__ == "__main__":
    main()
