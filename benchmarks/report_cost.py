"""What the figures and `report.html` add to a training run, and how large the page is.

    uv run benchmarks/report_cost.py [--out DIR] [KEY=VALUE ...]

The keys are those of `facewright train`. It trains once, and then times a second run that reuses every stage, which
leaves loading the stages, saving the models, scoring the test faces and making the page.
"""

import argparse
import tempfile
from pathlib import Path

from timing import FACEWRIGHT, timed


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--out", type=Path, help="an earlier run with the same keys, to skip the training")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = options.out or Path(scratch, "run")
        command = [*FACEWRIGHT, "train", f"out={out}", *options.overrides]
        timed(command)
        seconds, size = timed(command).seconds, (out / "report.html").stat().st_size
    print(f"{seconds:.1f} s with start-up and every stage reused; report.html has {size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
