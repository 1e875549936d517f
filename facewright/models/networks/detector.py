"""Finding faces with a detector network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import clipped, non_maximum_suppression, overlaps
from facewright.core.face_points import POINT_NAMES
from facewright.media.augment.geometric import rescale
from facewright.media.images import rgb
from facewright.models.face import Box, Face, check_min_face
from facewright.models.networks.onnx_model import OnnxModel
from facewright.models.stored import stored

LEAST_SIDE_PX = 64  # of the network's input
_OVERLAP = 0.35  # intersection over union, above which two boxes are of one face
_VOTING_OVERLAP, _VOTING_SHARPNESS = 0.5, 3  # a cell's vote falls by e to this power for each unit of score
_VOTING_MARGIN = 0.3  # cells this far below the threshold vote too, so that it hardly moves a face's box
_SMALLEST_SHARE = 0.75  # of `min_face`, for a face that is reported
_TILE_PX, _MARGIN_PX = 1536, 128  # of the network's input, so that its memory does not grow with the image
_LARGEST_IN_TILE_PX = 1.5 * _MARGIN_PX  # a larger face may be cut by a seam, and is left to the next, coarser pass
_FACES_AT_ONCE = 64
_ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class _Found(NamedTuple):
    """N faces, in the pixels of the scaled and turned copy in which they were found."""

    scores: NDArray  # (N,)
    sides: NDArray  # (N,) of the square boxes
    face_boxes: NDArray  # (N, 4)
    points: NDArray  # (N, 14, 2)
    poses: NDArray  # (N, 3)


@stored("network_detector", "onnx")
@dataclass(frozen=True, eq=False)
class NetworkDetector(OnnxModel):
    """A `FaceDetector` from `facewright train network=detector`. Its points are rough, and it gives no landmarks."""

    kind = "detector"
    header_keys = "searched_px", "largest_px"

    def detect(
        self, image: NDArray[np.uint8], *, min_face: float = 40, threshold: float = 0, turns: Sequence[int] = (0,)
    ) -> list[Face]:
        """See `FaceDetector.detect`. `turns` are the faces' clockwise rolls to search at, in quarters from 0 to 3."""
        check_min_face(min_face)
        image, faces = rgb(image), list[Face]()
        even, odd = ([turn for turn in turns if turn % 2 == parity] for parity in (0, 1))
        batches = [alike for alike in (even, odd) if alike]  # of turns whose copies have one shape
        while True:
            # Enlarging adds time and no detail, so within the header's range a face keeps just under its own size.
            scale = float(np.clip(min_face - 1, *self.header["searched_px"])) / min_face
            small, scales = rescale(image, scale)
            for alike in batches:
                copies: list[NDArray] = [
                    np.asarray(cv2.rotate(small, _ROTATIONS[turn])) if turn else small for turn in alike
                ]
                for copy, found in self._tiles(copies, _SMALLEST_SHARE * min_face * scale, threshold):
                    faces += _faces(found, copies[copy].shape, alike[copy], scales, image.shape)
            largest_px = self.header["largest_px"]
            if max(small.shape) <= _TILE_PX and min(small.shape[:2]) <= largest_px:
                return without_repeats(faces, [cast(Box, face.face_box) for face in faces], _OVERLAP)
            min_face = max(2 * min_face, min(_MARGIN_PX, largest_px / 2) / scale)  # for faces too large for this pass

    def _tiles(
        self, copies: Sequence[NDArray[np.uint8]], least_px: float, threshold: float
    ) -> Iterator[tuple[int, _Found]]:
        """For each tile of these `copies` of one shape: the copy's number, and the faces of `least_px` or more."""
        height, width = copies[0].shape[:2]
        for top, left in product(range(0, height, _TILE_PX), range(0, width, _TILE_PX)):
            x, y = max(left - _MARGIN_PX, 0), max(top - _MARGIN_PX, 0)
            tiles = [copy[y : top + _TILE_PX + _MARGIN_PX, x : left + _TILE_PX + _MARGIN_PX] for copy in copies]
            rows, columns = (max(LEAST_SIDE_PX - side + 1, 0) // 2 for side in tiles[0].shape[:2])
            outputs = self.run(np.stack([_framed(tile, rows, columns) if rows or columns else tile for tile in tiles]))
            corner = np.array([x - columns, y - rows])
            for copy in np.flatnonzero(outputs[0].max(axis=1) >= threshold).tolist():
                kept = np.flatnonzero(outputs[0][copy] >= threshold - _VOTING_MARGIN)
                kept = kept[outputs[1][copy, kept, 2] >= least_px]
                scores, boxes, face_boxes, points, poses = (output[copy, kept] for output in outputs)
                face_boxes[:, :2] += corner
                found = _merged(_Found(scores, boxes[:, 2], face_boxes, points + corner, poses), threshold)
                if max(height, width) > _TILE_PX:  # a face belongs to the tile that holds its centre
                    centres = np.clip(found.points.mean(axis=1), 0, (width - 1, height - 1))
                    is_own = (centres // _TILE_PX * _TILE_PX == (left, top)).all(axis=1)
                    found = _Found(*(column[is_own & (found.sides < _LARGEST_IN_TILE_PX)] for column in found))
                yield copy, found


def without_repeats(faces: Sequence[Face], boxes: Sequence[Box], overlap: float) -> list[Face]:
    """The `faces`, best first, less those whose `boxes` have more than this `overlap` with a better one's."""
    return [faces[index] for index in non_maximum_suppression(boxes, np.array([face.score for face in faces]), overlap)]


def _framed(image: NDArray[np.uint8], rows: int, columns: int) -> NDArray[np.uint8]:
    """The `image` with `rows` and `columns` of its mean colour around it. Repeated edges would hide a face."""
    return np.asarray(
        cv2.copyMakeBorder(image, rows, rows, columns, columns, cv2.BORDER_CONSTANT, None, cv2.mean(image))
    )


def _merged(cells: _Found, threshold: float) -> _Found:
    """One row for each face, from those of its `cells`: their best score, and the weighted means of the rest."""
    scores, sides, face_boxes, points, poses = cells
    best = non_maximum_suppression(face_boxes.tolist(), scores, _OVERLAP)
    best = best[scores[best] >= threshold]
    values = np.column_stack([sides, face_boxes, points.reshape(len(points), 2 * len(POINT_NAMES)), poses])
    means, votes = np.empty((len(best), values.shape[1])), np.exp(_VOTING_SHARPNESS * scores)
    for start in range(0, len(best), _FACES_AT_ONCE):
        some = slice(start, start + _FACES_AT_ONCE)
        weights = (overlaps(face_boxes[best[some]], face_boxes) > _VOTING_OVERLAP) * votes
        means[some] = weights @ values / weights.sum(axis=1, keepdims=True)
    mean_points = means[:, 5:-3].reshape(-1, len(POINT_NAMES), 2)
    return _Found(scores[best], means[:, 0], means[:, 1:5], mean_points, means[:, -3:])


def _faces(found: _Found, shape: tuple[int, ...], turn: int, scales: NDArray, whole: tuple[int, ...]) -> Iterator[Face]:
    """The faces in the pixels of the image, whose shape is `whole`.

    They were `found` in a copy of this `shape` and these `scales`, which was turned by `turn`.
    """
    (scores, sides, face_boxes, points, poses), (height, width) = found, shape[:2]
    places = np.concatenate([face_boxes[:, None, :2], face_boxes[:, None, :2] + face_boxes[:, None, 2:], points], 1)
    for _ in range(turn):
        places, height, width = np.stack([height - places[..., 1], places[..., 0]], axis=2), width, height
    places, sides = places / scales, sides / scales.mean()
    tight = np.hstack([places[:, :2].min(axis=1), np.abs(places[:, 1] - places[:, 0])])
    boxes = np.column_stack([places[:, 2:].mean(axis=1) - sides[:, None] / 2, sides, sides])
    columns = scores, boxes, clipped(tight, whole), places[:, 2:], poses
    for score, box, face_box, own, (yaw, pitch, roll) in zip(*(column.tolist() for column in columns), strict=True):
        named = dict(zip(POINT_NAMES, map(tuple, own), strict=True))
        yield Face(tuple(box), score, yaw, pitch, (roll + 90 * turn + 180) % 360 - 180, named, face_box=tuple(face_box))
