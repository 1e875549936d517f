"""What the clear faces of a photo say about its doubtful ones: people who stand together have faces of one size."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.models.face import Face

MOST_SUPPORT = 0.5  # of a score; one clear neighbour gives half of this
_FULL_VOTE = 0.3  # the score from which a face counts in full
_LOG_SIZE_SPREAD, _HEIGHT_SPREAD = 0.3, 1.5  # of a neighbour's size, and of its height in the image in box sides
_APART = 0.7  # box sides between centres; a nearer box may be of the same face
_MOST_VOTERS = 128  # the clearest, so that the work grows only in step with the number of candidates


def support(faces: Sequence[Face], others: Sequence[Face]) -> NDArray[np.float64]:
    """What each of the `faces` gains from those `others` of like size and height whose scores are above 0."""
    voters = sorted((face for face in others if face.score > 0), key=lambda face: -face.score)[:_MOST_VOTERS]
    if not (faces and voters):
        return np.zeros(len(faces))
    own, theirs = np.array([face.box for face in faces])[:, None], np.array([face.box for face in voters])
    gaps = np.abs(own[..., :2] + own[..., 2:] / 2 - theirs[:, :2] - theirs[:, 2:] / 2) / theirs[:, 2:]
    unlikeness = (np.log(own[..., 2] / theirs[:, 2]) / _LOG_SIZE_SPREAD) ** 2 + (gaps[..., 1] / _HEIGHT_SPREAD) ** 2
    weights = np.exp(-unlikeness / 2) * (gaps.max(axis=2) > _APART)
    votes = weights @ [min(face.score / _FULL_VOTE, 1) for face in voters]
    return MOST_SUPPORT * votes / (votes + 1)
