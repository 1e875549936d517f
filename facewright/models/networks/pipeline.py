"""A detector network and a landmark network, which together know a face better than the first does alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.core.boxes import intersections
from facewright.media.images import rgb
from facewright.models.face import Face
from facewright.models.networks.close_up import close_ups
from facewright.models.networks.context import MOST_SUPPORT, support
from facewright.models.networks.detector import NetworkDetector, without_repeats
from facewright.models.networks.landmarks import NetworkLandmarks, surest_error
from facewright.models.pipeline import FacePipeline
from facewright.models.stored import stored

# A score is at most this line of the detector's own, which tells how few candidates need their landmarks placed.
_CEILING_SLOPE, _CEILING_AT_ZERO = 2, 0.7
_CLEAR_SCORE = 0.5  # of a face that shows which way up a photo is, or that is believed to lie another way
_LYING_SHARE = 1 / 5  # of the shorter side: the smallest lying face that is looked for beside a clear upright one
_LEAST_SHARE = 0.7  # of `min_face`: the landmarks can show that a face is smaller than the detector took it to be
_LEAST_SCORE = -1  # scores bend towards this, so that it is the threshold that keeps every face
_TURNED_PX = 60  # the smallest face by which a photo is known to be turned
_REFINED_PX, _REFINED_SCORE = 64, -0.5  # a smaller or weaker face gains too little from a second pass
_OVERLAP = 0.4  # intersection over union, above which two boxes around landmarks are of one face
_NESTED = 0.65  # the share of the smaller of two boxes, above which a clear face and a weaker one cannot both be real


@stored("network_pipeline", "detector", "landmarks")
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
        faces = self._scored(image, min_face, min(threshold, 0), turn=0)
        if _best_score(faces) < _CLEAR_SCORE:
            faces += close_ups(self.landmarks, image, min_face)
        faces += self._turned(image, min_face, threshold, _best_score(faces))
        faces = [face for face in faces if face.score >= threshold]
        faces = _without_parts(without_repeats(faces, [face.box for face in faces], _OVERLAP))
        large = [n for n, face in enumerate(faces) if face.box[2] >= _REFINED_PX and face.score >= _REFINED_SCORE]
        refined = self.landmarks.one_pass([image] * len(large), [faces[n] for n in large], mirrored=True)
        for n, face in zip(large, refined, strict=True):
            faces[n] = face
        return faces

    def _turned(self, image: NDArray[np.uint8], min_face: float, threshold: float, upright_score: float) -> list[Face]:
        """The clear faces that are not upright. If one beats the best `upright_score`, all that lie as it does."""
        coarse_px = max(min_face, _TURNED_PX)
        if upright_score >= 0:
            coarse_px = max(coarse_px, _LYING_SHARE * min(image.shape[:2]))
        turns = (1, 3) if upright_score >= _CLEAR_SCORE else (1, 2, 3)
        proposed = self._proposed(image, coarse_px, _CLEAR_SCORE, turns)
        faces = [face for face in self._rescored(image, proposed, coarse_px) if face.score >= _CLEAR_SCORE]
        if _best_score(faces) > upright_score:
            best = max(faces, key=lambda face: face.score)
            faces += self._scored(image, min_face, threshold, turn=round(best.roll_deg / 90) % 4)
        return faces

    def _scored(self, image: NDArray[np.uint8], min_face: float, threshold: float, turn: int) -> list[Face]:
        """The faces at one quarter `turn` that reach the `threshold`, with the support of the likely ones among them.

        Placing landmarks takes most of the time. So a doubtful candidate gets them only if the support for its rough
        box could lift it to the threshold. The support in its score is for the box that the landmarks then give it.
        """
        needed = max(math.atanh(threshold), _LEAST_SCORE) if _LEAST_SCORE < threshold < 0 else threshold  # unbent
        proposed = self._proposed(image, min_face, min(needed - MOST_SUPPORT, 0), (turn,))
        likely = self._rescored(image, [face for face in proposed if _ceiling(face) > 0], min_face)
        doubtful = [face for face in proposed if _ceiling(face) <= 0]
        rough_gains = zip(doubtful, support(doubtful, likely), strict=True)
        within_reach = [face for face, gain in rough_gains if _ceiling(face) + gain >= needed]
        faces = likely + self._rescored(image, within_reach, min_face)
        scores = np.add([face.score for face in faces], support(faces, likely))
        bent = np.where(scores < 0, np.tanh(scores), scores).tolist()
        return [replace(face, score=score) for face, score in zip(faces, bent, strict=True) if score >= threshold]

    def _proposed(
        self, image: NDArray[np.uint8], min_face: float, threshold: float, turns: Sequence[int]
    ) -> list[Face]:
        """The detector's faces at these quarter `turns` whose `_ceiling` reaches the `threshold`."""
        lowest = (max(threshold, _LEAST_SCORE) - _CEILING_AT_ZERO) / _CEILING_SLOPE
        return self.detector.detect(image, min_face=min_face, threshold=lowest, turns=turns)

    def _rescored(self, image: NDArray[np.uint8], proposed: Sequence[Face], min_face: float) -> list[Face]:
        """The `proposed` faces after one pass of the landmark network, whose uncertainty corrects their scores."""
        faces = []
        for rough, face in zip(proposed, self.landmarks.one_pass([image] * len(proposed), proposed), strict=True):
            if face.box[2] >= _LEAST_SHARE * min_face:
                correction = self.landmarks.sureness(surest_error(face.uncertainty["points"]) / rough.box[2])
                faces.append(replace(face, score=min(rough.score + correction, _ceiling(rough))))
        return faces

    def without_refinement(self) -> NetworkDetector:
        """A quicker detector of upright faces, with rougher points and scores, and no landmarks."""
        return self.detector


def _best_score(faces: Sequence[Face]) -> float:
    return max((face.score for face in faces), default=-math.inf)


def _ceiling(proposed: Face) -> float:
    """The highest score that the landmarks can give a face that the detector has `proposed`."""
    return _CEILING_SLOPE * proposed.score + _CEILING_AT_ZERO


def _without_parts(faces: list[Face]) -> list[Face]:
    """The `faces` without those that lie within a clearer one or around it, as a nose or a turned head can."""
    boxes, scores = np.reshape([face.box for face in faces], (-1, 4)), np.array([face.score for face in faces])
    areas, is_part = boxes[:, 2] * boxes[:, 3], np.zeros(len(faces), np.bool_)
    for clear in np.flatnonzero(scores >= _CLEAR_SCORE):
        shared = intersections(boxes[[clear]], boxes)[0, :, 2:].prod(axis=1)
        is_part |= (shared > _NESTED * np.minimum(areas, areas[clear])) & (scores < scores[clear])
    return [face for face, dropped in zip(faces, is_part, strict=True) if not dropped]
