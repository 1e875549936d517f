"""The detector beside OpenCV's Haar cascade and dlib's HOG detector, on the same labelled photos, scored alike.

    python benchmarks/peer_detectors.py TRUTH.json [--detector FILE] [--min-face 14]

TRUTH.json is a COCO file. Both peers were trained on real faces. Each gets the photos enlarged until its smallest
window is `--min-face` wide, and a threshold low enough for its whole curve.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import dlib
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from timing import print_table

from facewright import Detector, InputError
from facewright.media.images import grey
from facewright.train.evaluation.cases import Case, Cases
from facewright.train.evaluation.curves import average_precision, threshold_allowing
from facewright.train.evaluation.pairing import FALSE_ALARM, pair
from facewright.train.evaluation.sources import DataSource

Finder = Callable[[Case], list[tuple[float, ...]]]  # each face's score, x, y, width and height


def facewright_faces(detector: Detector, case: Case) -> list[tuple[float, ...]]:
    """The faces that Facewright's `detector` finds in a `case`."""
    return [(face.score, *face.box) for face in detector.detect(case.image, min_face=case.min_face, threshold=-1)]


def haar_faces(cascade: cv2.CascadeClassifier, case: Case) -> list[tuple[float, ...]]:
    """The faces that OpenCV's `cascade` finds in a `case`, each scored by its number of neighbours."""
    zoom = cascade.getOriginalWindowSize()[0] / case.min_face
    boxes, neighbours = cascade.detectMultiScale2(cv2.resize(grey(case.image), None, fx=zoom, fy=zoom), 1.1, 1)
    return [(score, *np.divide(box, zoom)) for box, score in zip(boxes, neighbours, strict=True)]


def hog_faces(detector: dlib.fhog_object_detector, case: Case) -> list[tuple[float, ...]]:
    """The faces that dlib's `detector` finds in a `case`."""
    zoom = detector.detection_window_width / case.min_face
    rectangles, scores, _ = detector.run(cv2.resize(grey(case.image), None, fx=zoom, fy=zoom), 0, -0.6)
    boxes = ((each.left(), each.top(), each.width(), each.height()) for each in rectangles)
    return [(score, *np.divide(box, zoom)) for box, score in zip(boxes, scores, strict=True)]


def match_detections(find: Finder, case: Case) -> tuple[NDArray, NDArray, float]:
    """Run `find` on a `case`. Returns the labelled faces' scores, the false alarms' scores, and the CPU-seconds."""
    start = time.thread_time()
    found = np.reshape(sorted(find(case), reverse=True), (-1, 5))
    seconds, (height, width) = time.thread_time() - start, case.image.shape[:2]
    pairs = pair(found[:, 1:], np.array([label.box for label in case.labels]), case.ignored, (width, height))
    scores = np.full(len(case.labels), -np.inf)
    scores[pairs[pairs >= 0]] = found[pairs >= 0, 0]
    return scores, found[pairs == FALSE_ALARM, 0], seconds


def row(name: str, find: Finder, cases: Cases) -> list[str]:
    """The table's row for the detector `find`, under this `name`, on all the `cases`."""
    results = [result for result in cases.map(partial(match_detections, find), 1) if not isinstance(result, InputError)]
    scores, alarms, seconds = zip(*results, strict=True)
    images = (np.repeat(np.arange(len(results)), [*map(len, each)]) for each in (scores, alarms))
    faces, false = np.concatenate(scores), np.concatenate(alarms)
    precision, recall = average_precision(faces, false, *images), np.mean(faces > threshold_allowing(false, 10))
    return [name, f"{precision.value:.3f}", f"{recall:.3f}", f"{1000 * np.mean(seconds):.0f}"]


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--detector", type=Path)
    parser.add_argument("--min-face", type=float, default=14)
    options = parser.parse_args()
    cases, detector = DataSource(options.truth, min_face=options.min_face).read(), Detector.load(options.detector)
    cascade = cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_frontalface_alt2.xml")  # type: ignore[attr-defined]
    finders: dict[str, Finder] = {
        "Facewright": partial(facewright_faces, detector),
        "OpenCV Haar (alt2)": partial(haar_faces, cascade),
        "dlib HOG": partial(hog_faces, dlib.get_frontal_face_detector()),
    }
    next(cases.map(finders["Facewright"], 1))  # loads the compiled code
    columns = ["Detector", "AP", "Recall at 10 false alarms", "CPU ms a photo"]
    print_table(f"Detectors on {options.truth}", columns, (row(*each, cases) for each in finders.items()))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        main()
