"""Finding a face that fills its image. A detector looks for a head around a face, so the landmarks alone judge it."""

from dataclasses import replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import clipped
from facewright.models.face import Face
from facewright.models.networks.landmarks import NetworkLandmarks

_STRICTNESS = 1.25  # no detector vouches for such a face, so the error of all its points counts, and this many times
_LIKELY_SIDE, _LEAST_SIDE = 1.25, 0.8  # of the box of a face that fills an image, in the image's widths
_FACE_PER_BROW_TO_CHIN = 1.36  # the height from the chin to the hairline, on the mean head
_ASPECTS = 0.6, 1.2  # the width over the height, of an image that is cropped to a face


def close_ups(landmarks: NetworkLandmarks, image: NDArray[np.uint8], min_face: float) -> list[Face]:
    """The face of `min_face` pixels or more that the `landmarks` network sees filling the `image`, or none."""
    height, width = image.shape[:2]
    if not _ASPECTS[0] <= width / height <= _ASPECTS[1]:
        return []
    side = _LIKELY_SIDE * width
    guess = Face(((width - side) / 2, (height - side) / 2, side, side), 0)
    (face,) = landmarks.one_pass([image], landmarks.one_pass([image], [guess]))
    if face.box[2] < max(_LEAST_SIDE * min(width, height), min_face):
        return []
    score = landmarks.sureness(_STRICTNESS * fmean(face.uncertainty["points"]) / face.box[2])
    (left, brows), (right, chin) = np.percentile(face.outlined_landmarks, (0, 100), axis=0).tolist()
    tall = _FACE_PER_BROW_TO_CHIN * (chin - brows)
    (face_box,) = clipped(np.array([[left, chin - tall, right - left, tall]]), image.shape).tolist()
    return [replace(face, score=score, face_box=tuple(face_box))]
