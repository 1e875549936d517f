"""Wall time and memory of the default `facewright render` at several counts and numbers of workers.

    python benchmarks/render_scale.py [COUNT:JOBS ...]

Memory is the peak of the largest process, as Linux reports it. The largest run needs 4 GB of temporary space.
"""

import os
import subprocess
import sys
import tempfile
import time


def run(count: int, jobs: int) -> tuple[float, float]:
    """Seconds, and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "facewright", "render", f"out={folder}", f"count={count}", f"jobs={jobs}"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(command)} failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(cases: list[str]) -> None:
    run(1, 1)  # compiles
    print("| Images | Workers | Seconds | ms an image | MB |\n|---|---|---|---|---|")
    for count, jobs in (map(int, case.split(":")) for case in cases):
        seconds, megabytes = run(count, jobs)
        print(f"| {count:,} | {jobs} | {seconds:.1f} | {1000 * seconds / count:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["1:1", "10000:2", "100000:2", "30000:1"])
