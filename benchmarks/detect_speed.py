"""The time to find the faces in photos of people on one core, beside dlib's HOG detector. Prints a Markdown table.

    uv run --group readers benchmarks/detect_speed.py PHOTOS [--count 100] [--predictor FILE] [--detector FILE]

A whole run is one process, from start-up through decoding to printed JSON: `facewright detect --json`, or
`dlib_detect.py`. The calls are the Python calls alone, on decoded grey photos; dlib's are timed inside its whole run.
Facewright always places its 68 landmarks. dlib finds faces from 80 pixels, so for 40 it enlarges each photo once.
A ratio is that row's time over Facewright's. The counts of faces include any false detections.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits
from timing import FACEWRIGHT, print_table, timed

from facewright.media.images import find_images, read_grey
from facewright.models.loading import load_detector
from facewright.models.protocols import FaceDetector

DLIB = sys.executable, str(Path(__file__).with_name("dlib_detect.py"))
UPSAMPLINGS = {40: 1, 80: 0}  # that dlib needs for each smallest face


def run(command: Sequence[str]) -> tuple[float, list[dict]]:
    """The seconds that a `command` takes, and the lines of JSON that it prints."""
    timing = timed(command)
    return timing.seconds, [json.loads(line) for line in timing.output.splitlines()]


def call_seconds(detector: FaceDetector, photos: Sequence[str], min_face: int) -> float:
    """The time that the `detector` spends looking for faces from `min_face` pixels in the files `photos`."""
    seconds = 0.0
    detector.detect(read_grey(photos[0]), min_face=min_face)  # loads the compiled code
    for image in map(read_grey, photos):
        start = time.perf_counter()
        detector.detect(image, min_face=min_face)
        seconds += time.perf_counter() - start
    return seconds


def rows(photos: Sequence[str], options: argparse.Namespace) -> Iterator[list[str]]:
    """A table row for each smallest face and each program, on the files `photos` with the command line's `options`."""
    detector = load_detector(options.detector)
    ours = [*FACEWRIGHT, "detect", "--json", "--jobs=1"]
    ours += [f"--detector={options.detector}"] if options.detector else []
    peers: dict[str, list[str]] = {"dlib, boxes only": []}
    if options.predictor:
        peers["dlib, 68 landmarks"] = [f"--predictor={options.predictor}"]
    for command in (ours, *([*DLIB, *flags, "0"] for flags in peers.values())):
        run([*command, photos[0]])  # compiles, and brings the program's files into memory

    for min_face, upsamplings in UPSAMPLINGS.items():
        our_calls = call_seconds(detector, photos, min_face)
        our_whole, lines = run([*ours, f"--min-face={min_face}", *photos])
        results = [("Facewright", lines, our_whole, our_calls)]
        for name, flags in peers.items():
            whole, lines = run([*DLIB, *flags, str(upsamplings), *photos])
            results.append((name, lines, whole, sum(line["seconds"] for line in lines)))
        for name, lines, whole, calls in results:
            faces, call_ms = sum(len(line["faces"]) for line in lines), 1000 * calls / len(photos)
            times = f"{whole:.2f}", f"{whole / our_whole:.2f}", f"{call_ms:.1f}", f"{calls / our_calls:.2f}"
            yield [f"{min_face} px", name, str(faces), *times]


def main() -> None:
    """Print the table for the folder that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, help="a folder of JPEG or PNG photos of people")
    parser.add_argument("--count", type=int, default=100, help="how many to use, spread evenly over the folder")
    parser.add_argument("--predictor", metavar="FILE", help="dlib's shape_predictor_68_face_landmarks.dat")
    parser.add_argument("--detector", type=Path, metavar="FILE", help="default: the shipped one")
    options = parser.parse_args()
    paths = find_images(options.photos)
    if (count := min(options.count, len(paths))) < 1:
        parser.error(f"{options.photos}: there are no photos to time")
    photos = [str(paths[index * len(paths) // count]) for index in range(count)]

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # which the timed processes inherit; it needs Linux
    cv2.setNumThreads(1)
    columns = ["Faces from", "Program", "Faces found", "Whole run, s", "Ratio", "Calls, ms a photo", "Ratio"]
    with threadpool_limits(1):
        print_table(f"Detection on {count} photos, on one core", columns, rows(photos, options))


if __name__ == "__main__":
    main()
