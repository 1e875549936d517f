"""What a task costs on a Dask cluster over and above its rendering, and from that, ten million images on 100 cores.

    python benchmarks/cluster_overhead.py

It starts a scheduler and one worker on loopback. Empty tasks carry a real one's dataset there and its labels back.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, SubprocessCluster
from timing import print_table

import facewright
from facewright.core.cluster import on_cluster
from facewright.core.parallel import ordered_map

TASK_IMAGES = 256  # at the default 128 × 128 pixels
REAL_TASKS, EMPTY_TASKS = 8, 400
IMAGES, CORES = 10_000_000, 100
LOOPBACK: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


def empty_task(dataset: object, line: bytes, number: int) -> list[bytes]:
    """Task `number`, which receives a `dataset` as a real one does, and returns a `line` of labels for each image."""
    return [b"%d%s" % (index, line) for index in range(TASK_IMAGES)]


def cost(client: Client, work: Callable[[], object]) -> list[float]:
    """The CPU-seconds that `work` takes in this process, and in the `client`'s scheduler and worker."""

    def clocks() -> list[float]:
        workers = sum(client.run(time.process_time).values())
        return [time.process_time(), client.run_on_scheduler(time.process_time), workers]

    before = clocks()
    work()
    return [now - then for now, then in zip(clocks(), before, strict=True)]


def main() -> None:
    """Run the benchmark, and print the results."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        SubprocessCluster(
            **LOOPBACK, n_workers=1, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, worker_kwargs=LOOPBACK
        ) as dask,
        Client(dask) as client,
    ):
        folder, address, count = Path(scratch), dask.scheduler_address, REAL_TASKS * TASK_IMAGES
        facewright.render(folder / "warm", "count=16", f"cluster={address}")
        rendering_s = cost(client, lambda: facewright.render(folder / "set", f"count={count}", f"cluster={address}"))[2]
        image_bytes = sum(path.stat().st_size for path in (folder / "set").rglob("*.png")) / count
        lines = sorted((folder / "set" / "metadata.jsonl").read_bytes().splitlines(), key=len)
        task = partial(empty_task, facewright.faces(), lines[count // 2])

        def run_empty_tasks() -> None:
            with (folder / "lines").open("wb") as file:
                for result in ordered_map(task, range(EMPTY_TASKS), None, portable=True):
                    file.writelines(result)
                    file.flush()

        with on_cluster(address):
            command_s, scheduler_s, worker_s = (seconds / EMPTY_TASKS for seconds in cost(client, run_empty_tasks))

    task_s, tasks = rendering_s / REAL_TASKS, IMAGES / TASK_IMAGES
    print_table(
        f"CPU time for a task of {TASK_IMAGES} images, and for {IMAGES:,} images on {CORES} cores",
        ["Process", "ms a task", "Minutes in all"],
        [
            [name, f"{1000 * seconds:.1f}", f"{tasks * seconds / cores / 60:.1f}"]
            for name, seconds, cores in [
                ("Worker, in all", task_s, CORES),
                ("Worker, overhead", worker_s, CORES),
                ("Scheduler", scheduler_s, 1),
                ("The command", command_s, 1),
            ]
        ],
    )
    terabytes = IMAGES * (image_bytes + sum(map(len, lines)) / count) / 1e12
    print(f"\n{tasks * task_s / 3600:.1f} core-hours, and {terabytes:.2f} TB of files.")


if __name__ == "__main__":
    main()
