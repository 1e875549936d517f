"""Running the detector on a labelled render, and pairing what it finds with the labels."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.sample import Sample
from facewright.train.detection.detector import SMALLEST_FACE_PX, Detector
from facewright.train.detection.frames import Shapes
from facewright.train.detection.pyramid import Pyramid
from facewright.train.samples import grey

LOWEST_SCORE = -1.0


def search_sample(detector: Detector, sample: Sample) -> tuple[Pyramid, NDArray[np.float64], Shapes]:
    """The image, and the scores and shapes of all detections down to well below its smallest face, best first."""
    image = Pyramid(grey(sample["image"]))
    smallest = min((face["box"][2] for face in sample["faces"]), default=min(image.image.shape) / 2)
    faces, shapes = detector.find(image, max(0.75 * smallest, SMALLEST_FACE_PX), LOWEST_SCORE)
    return image, np.array([face.score for face in faces]), shapes


def match(truth: Shapes, found: Shapes) -> NDArray[np.int64]:
    """For each true face, the first free detection of about its place and size, or −1."""
    near = np.linalg.norm(truth.centres[:, None] - found.centres, axis=2) < 0.35 * truth.sizes[:, None]
    fits = near & (np.abs(np.log(found.sizes / truth.sizes[:, None])) < 0.5)
    matches = np.full(len(truth), -1)
    for index, row in enumerate(fits):
        if row.any():
            matches[index] = row.argmax()
            fits[:, matches[index]] = False
    return matches
