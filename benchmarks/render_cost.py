"""What a default image costs beside another installation of Facewright, and what a second core adds.

    python benchmarks/render_cost.py [OTHER_PYTHON] [--scale FACTOR]

`in memory` reads images in order from `facewright.faces`, in a process that has already rendered some. `whole command`
is `facewright render` with one job, start-up and files included. Both count user and system time. The cores are
compared by wall time, so use an idle machine. Once the kernels are compiled, it takes under two minutes.
"""

import argparse
import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import Timing, print_table, timed

COUNTS = {128: 1000, 512: 160}  # images, by their side
CORES_COUNT = 7000
_IN_MEMORY = """
import sys, time, facewright
count = int(sys.argv[1])
faces = facewright.faces(f"count={2 * count + 64}", *sys.argv[2:])
for index in range(count + 8, count + 8 + count // 4 + 1):
    faces[index]
start = time.process_time()
for index in range(count):
    faces[index]
print(time.process_time() - start)
"""


def sized(side: int) -> list[str]:
    """The overrides for square images of this `side`."""
    return [f"camera.width={side}", f"camera.height={side}"]


def render(python: str, count: int, side: int = 128, jobs: int = 1) -> Timing:
    """Time the command of the installation that `python` runs, for `count` images of a `side` on so many `jobs`."""
    with tempfile.TemporaryDirectory() as folder:  # also the working folder, so that no checkout is imported from it
        keys = "out=faces", f"count={count}", f"jobs={jobs}", *sized(side)
        return timed([python, "-m", "facewright", "render", *keys], folder)


def in_memory_seconds(python: str, count: int, side: int) -> float:
    """The CPU time in which the installation that `python` runs renders `count` images of a `side`."""
    with tempfile.TemporaryDirectory() as folder:
        return float(timed([python, "-c", _IN_MEMORY, str(count), *sized(side)], folder).output)


def cost_rows(pythons: list[str], scale: float) -> Iterator[list[str]]:
    """A row for each size and way of rendering, with the cost in each of the `pythons`, at `scale` times the counts."""
    for side, usual in COUNTS.items():
        count = math.ceil(scale * usual)
        in_memory = [in_memory_seconds(python, count, side) for python in pythons]
        commands = [render(python, count, side).cpu_seconds for python in pythons]
        for name, seconds in (("in memory", in_memory), ("whole command", commands)):
            ratios = [f"{seconds[0] / other:.2f}×" for other in seconds[1:]]
            yield [f"{side}²", name, f"{count:,}", *(f"{1000 * each / count:.2f}" for each in seconds), *ratios]


def cores_rows(count: int) -> Iterator[list[str]]:
    """Rows that compare two cores with one for `count` default images, with and without the command's start-up."""
    start_up = render(sys.executable, 1).seconds
    one, two = (render(sys.executable, count, jobs=jobs).seconds for jobs in (1, 2))
    for name, less in (("whole command", 0.0), (f"less the {start_up:.1f} s that one image takes", start_up)):
        yield [name, f"{count:,}", f"{one - less:.1f}", f"{two - less:.1f}", f"{(one - less) / (two - less):.2f}×"]


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", nargs="?", type=Path, metavar="OTHER_PYTHON", help="the other installation's Python")
    parser.add_argument("--scale", type=float, default=1, help="a factor on every count of images")
    options = parser.parse_args()

    pythons = [sys.executable, *([str(options.other.absolute())] if options.other else [])]
    for python in pythons:  # compiles what either size needs
        render(python, 48)
        render(python, 16, 512)
    columns = ["Size", "Rendered by", "Images", "This one", *["The other", "Ratio"] * (len(pythons) - 1)]
    print_table("Milliseconds of CPU time for a default image", columns, cost_rows(pythons, options.scale))
    columns = ["Time of", "Images", "One core", "Two cores", "Ratio"]
    print_table("Seconds on one core and on two", columns, cores_rows(math.ceil(options.scale * CORES_COUNT)))


if __name__ == "__main__":
    main()
