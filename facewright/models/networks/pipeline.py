"""A detector network and a landmark network, which together know a face better than the first does alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.media.images import rgb
from facewright.models.face import Box, Face
from facewright.models.networks.detector import NetworkDetector, framed, scaled, without_repeats
from facewright.models.networks.landmarks import NetworkLandmarks, lifted
from facewright.models.pipeline import FacePipeline
from facewright.models.stored import stored

# The points' expected error is about 2% of the box on a face, and 11% on anything else.
_NEUTRAL_ERROR, _SCORE_PER_HALVING = 0.04, 0.4
# A score is at most this line of the detector's own, which tells how few candidates need their landmarks placed.
_CEILING_SLOPE, _CEILING_AT_ZERO = 2, 0.7
_CLEAR_SCORE = 0.3  # of a face that shows which way up a photo is, or that is believed to lie another way
_LYING_SHARE = 1 / 6  # of the shorter side: the smallest lying face that is looked for beside a clear upright one
_TURNED_PX = 48  # the smallest face by which a photo is known to be turned
_CLOSE_UP_PX, _CLOSE_UP_SHARE = 64, 0.8  # the shorter side of a copy, and the least share of it that such a face fills
_CLOSE_UP_SEARCH_PX, _CLOSE_UP_GAMMA = 27, 0.4  # the detector then sees such a face at the largest sizes it learned
_ASPECTS = 0.6, 1.2  # the width over the height, of an image that is cropped to a face
_REFINED_PX, _REFINED_SCORE = 48, -0.5  # a smaller or weaker face gains too little from a second pass
_OVERLAP = 0.4  # intersection over union, above which two boxes around landmarks are of one face


@stored("network_pipeline", "detector", "landmarks", "only_missing")
@dataclass(frozen=True, eq=False)
class NetworkPipeline(FacePipeline):
    """A pipeline in which the landmarks' uncertainty corrects each score, and which also finds faces that lie down.

    Attributes:
        detector: Proposes the faces.
        landmarks: Places their points, and says how sure of them it is.
    """

    detector: NetworkDetector
    landmarks: NetworkLandmarks

    def detect(self, image: NDArray[np.uint8] | Image, *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """See `Detector.detect`."""
        image = rgb(image)
        faces = self._scored(image, min_face, min(threshold, _CLEAR_SCORE), (0,))
        best = max((face.score for face in faces), default=-math.inf)
        if best < _CLEAR_SCORE:
            faces += self._close_ups(image, min_face, min(threshold, _CLEAR_SCORE))
            best = max((face.score for face in faces), default=-math.inf)
        coarse_px = max(min_face, _TURNED_PX, _LYING_SHARE * min(image.shape[:2]) * (best >= 0))
        turned = self._scored(image, coarse_px, _CLEAR_SCORE, (1, 3) if best >= _CLEAR_SCORE else (1, 2, 3))
        if (first := max(turned, key=lambda face: face.score, default=None)) and first.score > best:
            turned += self._scored(image, min_face, threshold, (round(first.roll_deg / 90) % 4,))
        faces = [face for face in faces + turned if face.score >= threshold]
        faces = without_repeats(faces, [face.box for face in faces], _OVERLAP)
        large = [n for n, face in enumerate(faces) if face.box[2] >= _REFINED_PX and face.score >= _REFINED_SCORE]
        refined = self.landmarks.one_pass([image] * len(large), [faces[n] for n in large], mirrored=True)
        for n, face in zip(large, refined, strict=True):
            faces[n] = face
        return faces

    def _scored(self, image: NDArray[np.uint8], min_face: float, threshold: float, turns: Sequence[int]) -> list[Face]:
        """The faces at these quarter `turns` that reach the `threshold`, after one pass of the landmark network."""
        lowest = (threshold - _CEILING_AT_ZERO) / _CEILING_SLOPE
        proposed, faces = self.detector.detect(image, min_face=min_face, threshold=lowest, turns=turns), []
        for rough, face in zip(proposed, self.landmarks.one_pass([image] * len(proposed), proposed), strict=True):
            halvings = math.log2(_NEUTRAL_ERROR * rough.box[2] / fmean(face.uncertainty["points"]))
            score = rough.score + _SCORE_PER_HALVING * halvings
            score = max(score, math.tanh(score))  # so that a threshold of −1 keeps the whole curve
            score = min(score, _CEILING_SLOPE * rough.score + _CEILING_AT_ZERO)
            if score >= threshold:
                faces.append(replace(face, score=score))
        return faces

    def _close_ups(self, image: NDArray[np.uint8], min_face: float, threshold: float) -> list[Face]:
        """A face that fills the `image`. With no head around it, it shows better in a frame and with lifted shadows."""
        if not _ASPECTS[0] <= image.shape[1] / image.shape[0] <= _ASPECTS[1]:
            return []
        (small, scales), border = scaled(image, _CLOSE_UP_PX / min(image.shape[:2])), _CLOSE_UP_PX // 2
        bright = lifted(np.asarray(cv2.convertScaleAbs(small, alpha=255 / max(small.max(), 1))), _CLOSE_UP_GAMMA)
        faces = [
            replace(face, box=_moved(face.box, border, scales), face_box=_moved(face.face_box, border, scales))
            for face in self._scored(framed(bright, border, border), _CLOSE_UP_SEARCH_PX, threshold, (0,))
            if face.face_box and face.box[2] >= max(_CLOSE_UP_SHARE * _CLOSE_UP_PX, min_face * scales[0])
        ]
        return self.landmarks.one_pass([image] * len(faces), faces)

    def without_refinement(self) -> NetworkDetector:
        """A quicker detector of upright faces, with rougher points and scores, and no landmarks."""
        return self.detector


def _moved(box: Box, border: int, scales: NDArray[np.float64]) -> Box:
    """The `box` in the image of which a copy at these `scales` was given this `border`."""
    x, y, width, height = (np.subtract(box, (border, border, 0, 0)) / np.tile(scales, 2)).tolist()
    return x, y, width, height
