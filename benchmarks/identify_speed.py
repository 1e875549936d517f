"""The time and memory of `facewright enroll`, and the time to name a located face. Prints Markdown tables.

    python benchmarks/identify_speed.py [--sizes 1 2 5 100] [--dlib MODELS] [--set KEY=VALUE]

Each person has three rendered photos of 640 × 640 pixels. The first gallery starts with no strangers in the cache.
Memory is the peak of all processes' proportional set sizes together, as Linux reports them. MODELS is the `models`
folder of the package face_recognition_models; it needs dlib. Naming runs on one thread, from a photo in memory and
a face's points to a score for everyone in the last gallery.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits
from timing import FACEWRIGHT

import facewright
from facewright.media.images import write_image
from facewright.models.identification.identifier import Identifier

PHOTOS = "pose.yaw_deg=[0,40,-75]", "camera.width=640", "camera.height=640", "light=soft", "seed=321"
PLAIN = (
    "occluders=none",
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
    "glasses=none",
    "expression=none",
)


def write_people(count: int, folder: Path) -> None:
    """Render three photos each of `count` people, into subfolders of `folder`."""
    for index, sample in enumerate(facewright.faces(*PHOTOS, *PLAIN, f"heads.count={count}")):
        (folder / f"{index // 3:03}").mkdir(parents=True, exist_ok=True)
        write_image(folder / f"{index // 3:03}" / f"{index % 3}.jpg", sample["image"])


def megabytes(pid: int) -> float:
    """The memory that the process `pid` and its descendants use now."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = [
            child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
        ]
        return own + sum(megabytes(int(child)) for child in children)
    return 0


def enrol(people: Path, out: Path, cache: Path, overrides: list[str]) -> tuple[float, float, float]:
    """Enrol the folder `people` into the file `out`, with this `cache` folder and these `overrides`.

    Returns the seconds, the CPU-seconds and the peak megabytes.
    """
    command = [*FACEWRIGHT, "enroll", str(people), "--out", str(out), *(f"--set={o}" for o in overrides)]
    start, before, peak = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | {"XDG_CACHE_HOME": str(cache)}) as run:
        while run.returncode is None:
            peak = max(peak, megabytes(run.pid))
            with suppress(subprocess.TimeoutExpired):
                run.wait(0.25)
    if not out.exists():
        sys.exit(f"{people} could not be enrolled")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2]), peak


def naming_calls(identifier: Identifier, photo: np.ndarray, models: Path | None) -> dict[str, Callable[[], object]]:
    """Calls that score the first face in the `photo`: with the `identifier`, and with dlib's `models` if given."""
    faces = identifier.detector.detect(photo)
    calls: dict[str, Callable[[], object]] = {"Facewright": lambda: identifier.score_faces(photo, faces[:1])}
    if models:
        import dlib

        x, y, side, _ = map(int, faces[0].box)
        aligner = dlib.shape_predictor(str(models / "shape_predictor_5_face_landmarks.dat"))
        network = dlib.face_recognition_model_v1(str(models / "dlib_face_recognition_resnet_model_v1.dat"))
        points, gallery = (
            aligner(photo, dlib.rectangle(x, y, x + side, y + side)),
            np.ones((len(identifier.names), 128)),
        )
        calls["dlib's ResNet"] = lambda: np.linalg.norm(
            gallery - network.compute_face_descriptor(dlib.get_face_chip(photo, points, 150, 0.25)), axis=1
        )
    return calls


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 1, 2, 5, 100])
    parser.add_argument("--dlib", type=Path, metavar="MODELS")
    parser.add_argument("--set", dest="overrides", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        write_people(1, work / "warm")
        enrol(work / "warm", work / "warm.npz", work / "other", ["identifier.strangers=100"])  # compiles
        print("| People | Strangers | Seconds | Seconds a person | CPU seconds | MB |\n" + "|---" * 6 + "|")
        for index, size in enumerate(options.sizes):
            write_people(size, work / str(index))
            seconds, cpu, peak = enrol(work / str(index), out := work / f"{index}.npz", work, options.overrides)
            figures = f"{seconds:.1f} | {seconds / size:.2f} | {cpu:.1f} | {peak:.0f}"
            print(f"| {size} | {'cached' if index else 'rendered'} | {figures} |", flush=True)
        calls = naming_calls(Identifier.load(out), facewright.read_image(work / "warm/000/0.jpg"), options.dlib)
    print(f"\n| Naming among {size} | ms |\n|---|---|")
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for name, call in calls.items():
            seconds = float(np.median(timeit.repeat(call, timer=time.process_time, repeat=50, number=1)))
            print(f"| {name} | {1000 * seconds:.2f} |")


if __name__ == "__main__":
    main()
