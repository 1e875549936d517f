"""Wall time and memory of the default `facewright render` at several counts and numbers of workers.

    python benchmarks/render_scale.py [COUNT:JOBS ...]

The largest run needs 4 GB of temporary space.
"""

import sys
import tempfile

from timing import FACEWRIGHT, print_table, timed


def row(case: str) -> list[str]:
    """Time one `case`, which is given as COUNT:JOBS."""
    count, jobs = map(int, case.split(":"))
    with tempfile.TemporaryDirectory() as folder:
        run = timed([*FACEWRIGHT, "render", f"out={folder}", f"count={count}", f"jobs={jobs}"])
    return [f"{count:,}", str(jobs), f"{run.seconds:.1f}", f"{1000 * run.seconds / count:.2f}", f"{run.megabytes:.0f}"]


if __name__ == "__main__":
    row("1:1")  # compiles
    cases = sys.argv[1:] or ["1:1", "20000:1", "10000:2", "100000:2"]
    print_table("A default dataset", ["Images", "Workers", "Seconds", "ms an image", "MB"], map(row, cases))
