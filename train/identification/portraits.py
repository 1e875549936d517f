"""Windows of rendered people, cut where the detector puts them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.sample import Sample
from facewright.train.components.windows import Windows
from facewright.train.detection.detector import Detector
from facewright.train.detection.frames import Shapes
from facewright.train.detection.matching import match, search_sample
from facewright.train.detection.pyramid import Window
from facewright.train.identification.identifier import face_windows
from facewright.train.samples import map_samples


@dataclass(frozen=True, eq=False)
class Portraits:
    windows: Windows  # of the faces that were found
    names: NDArray[np.str_]  # (N,) of every face
    yaws_deg: NDArray[np.float64]  # (N,) as labelled
    found: NDArray[np.bool_]  # (N,)


def collect_portraits(dataset: Sequence[Sample], detector: Detector, window: Window, jobs: int | None) -> Portraits:
    parts = list(map_samples(partial(_portraits_of, detector, window), dataset, jobs, "people"))
    columns = (np.concatenate([getattr(part, key) for part in parts]) for key in ("names", "yaws_deg", "found"))
    return Portraits(Windows.join([part.windows for part in parts]), *columns)


def _portraits_of(detector: Detector, window: Window, sample: Sample) -> Portraits:
    image, _, shapes = search_sample(detector, sample)
    truth = Shapes.of(sample["faces"])
    matches = match(truth, shapes)
    names = np.array([face["head"] for face in sample["faces"]], str)
    return Portraits(face_windows(image, shapes[matches[matches >= 0]], window), names, truth.poses[:, 0], matches >= 0)
