"""Placing landmarks with a landmark network."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import MIRRORED_LANDMARKS, MIRRORED_POINTS, POINT_NAMES
from facewright.media.augment.geometric import similarity, transformed, warp
from facewright.media.images import rgb
from facewright.models.face import Face
from facewright.models.networks.onnx_model import OnnxModel
from facewright.models.stored import stored

REFERENCE, LANDMARKS, OUTLINE = slice(0, 14), slice(14, 82), slice(82, 99)  # the rows of the network's points
MIRRORED = [*MIRRORED_POINTS, *(LANDMARKS.start + row for row in MIRRORED_LANDMARKS), *range(98, 81, -1)]
_PARTS = {"points": REFERENCE, "landmarks": LANDMARKS, "outline": OUTLINE}
_CORNERS, _LEVELS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]), np.linspace(0, 1, 256)
_BATCH = 16
_SUREST_POINTS = 5
_SCORE_PER_HALVING = 0.4  # of the expected error
_DARK_LEVEL, _LEAST_GAMMA = 100, 0.5  # a face whose mean is below this level is lifted to it, by this gamma at most


@stored("network_landmarks", "onnx")
@dataclass(frozen=True, eq=False)
class NetworkLandmarks(OnnxModel):
    """A `LandmarkModel` from `facewright train network=landmarks`."""

    kind = "landmarks"
    header_keys = "side_px", "box_px", "neutral_error"

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """See `LandmarkModel.place_landmarks`. Only each face's box and roll matter.

        A first pass finds how to crop the face. The second averages that crop and its mirror image.
        """
        return self.place_landmarks_batch([rgb(image)] * len(faces), faces)

    def place_landmarks_batch(self, images: Sequence[NDArray[np.uint8]], faces: Sequence[Face]) -> list[Face]:
        """As `place_landmarks`, for `faces` that each lie in their own one of the `images`."""
        return self.one_pass(images, self.one_pass(images, faces), mirrored=True)

    def one_pass(
        self, images: Sequence[NDArray[np.uint8]], faces: Sequence[Face], *, mirrored: bool = False
    ) -> list[Face]:
        """Crop each of the `faces` from its own one of the `images`, and place its landmarks.

        With `mirrored`, they are averaged with those of the crop's mirror image.
        """
        batches = (slice(start, start + _BATCH) for start in range(0, len(faces), _BATCH))
        return [face for batch in batches for face in self._placed(images[batch], faces[batch], mirrored)]

    def sureness(self, error: float) -> float:
        """The score that an expected `error` in box sides earns. It is 0 at the header's `neutral_error`."""
        return _SCORE_PER_HALVING * math.log2(self.header["neutral_error"] / error)

    def _placed(self, images: Sequence[NDArray[np.uint8]], faces: Sequence[Face], mirrored: bool) -> Iterator[Face]:
        side_px, matrices = self.header["side_px"], np.array([self._cropping(face) for face in faces])
        pairs = zip(images, matrices, strict=True)
        crops = np.stack([_crop(rgb(image), matrix, side_px) for image, matrix in pairs])
        if mirrored:
            outputs = self.run(np.stack([*crops, *(cv2.flip(crop, 1) for crop in crops)]))
            points, errors, poses, sizes = (output[len(faces) :] for output in outputs)
            back = points[:, MIRRORED] * (-1, 1) + (side_px, 0), errors[:, MIRRORED], poses * (-1, 1, -1), sizes
            outputs = [(output[: len(faces)] + other) / 2 for output, other in zip(outputs, back, strict=True)]
        else:
            outputs = self.run(crops)
        points, errors, poses, sizes = outputs
        scales = np.hypot(matrices[:, 0, 0], matrices[:, 1, 0])
        points = (points - matrices[:, None, :, 2]) @ matrices[:, :, :2] / scales[:, None, None] ** 2
        sides = np.maximum(sizes, 1) / scales
        boxes = np.column_stack([points[:, REFERENCE].mean(axis=1) - sides[:, None] / 2, sides, sides])
        columns = (column.tolist() for column in (boxes, points, errors / scales[:, None], poses))
        for face, box, own, expected, (yaw, pitch, tilt) in zip(faces, *columns, strict=True):
            rows = tuple(map(tuple, own))
            yield replace(
                face,
                box=tuple(box),
                yaw_deg=yaw,
                pitch_deg=pitch,
                roll_deg=(face.roll_deg + tilt + 180) % 360 - 180,
                points=dict(zip(POINT_NAMES, rows[REFERENCE], strict=True)),
                landmarks=rows[LANDMARKS],
                outline=rows[OUTLINE],
                uncertainty={name: tuple(expected[part]) for name, part in _PARTS.items()},
            )

    def _cropping(self, face: Face) -> NDArray[np.float64]:
        x, y, width, height = face.box
        scale = self.header["box_px"] / max(width, height, 1)
        return similarity((x + width / 2, y + height / 2), scale, math.radians(face.roll_deg), self.header["side_px"])


def surest_error(errors: Iterable[float]) -> float:
    """The mean of the few least of the reference points' expected `errors`, so that a covered mouth costs little."""
    return fmean(sorted(errors)[:_SUREST_POINTS])


def _crop(image: NDArray[np.uint8], matrix: NDArray[np.float64], side_px: int) -> NDArray[np.uint8]:
    """The network's input. Deep shadows and the streaks of a repeated edge would both draw the points astray."""
    crop = warp(image, np.zeros(2), matrix, side_px)[0]
    colour = cv2.mean(crop[side_px // 4 : -side_px // 4, side_px // 4 : -side_px // 4])[:3]
    corners = transformed(side_px * _CORNERS, np.asarray(cv2.invertAffineTransform(matrix)))
    if corners.min() < 0 or (corners > image.shape[1::-1]).any():
        crop = warp(image, np.zeros(2), matrix, side_px, np.full_like(crop, colour))[0]
    if (level := max(sum(colour) / 3, 1)) >= _DARK_LEVEL:
        return crop
    return _lifted(crop, max(math.log(_DARK_LEVEL / 255) / math.log(level / 255), _LEAST_GAMMA))


def _lifted(image: NDArray[np.uint8], gamma: float) -> NDArray[np.uint8]:
    """The `image` with its values, from 0 to 1, raised to the power `gamma`."""
    return np.asarray(cv2.LUT(image, (255.5 * _LEVELS**gamma).astype(np.uint8)))
