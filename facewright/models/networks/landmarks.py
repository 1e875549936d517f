"""Placing landmarks with a landmark network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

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


@stored("network_landmarks", "onnx")
@dataclass(frozen=True, eq=False)
class NetworkLandmarks(OnnxModel):
    """A `LandmarkModel` from `facewright train network=landmarks`."""

    kind = "landmarks"

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """See `LandmarkModel.place_landmarks`. Only each face's box and roll matter.

        A first pass finds how to crop the face. The second averages that crop and its mirror image.
        """
        image = rgb(image)
        return [self._placed(image, self._placed(image, face, (False,)), (False, True)) for face in faces]

    def _placed(self, image: NDArray[np.uint8], face: Face, mirrors: tuple[bool, ...]) -> Face:
        (x, y, width, height), side_px = face.box, self.header["side_px"]
        centre, scale = (x + width / 2, y + height / 2), self.header["box_px"] / max(width, height)
        matrices = [similarity(centre, scale, math.radians(face.roll_deg), side_px, mirror=each) for each in mirrors]
        crops = np.stack([warp(image, np.zeros(2), matrix, side_px)[0] for matrix in matrices])
        points, errors, poses, sizes = self.run(crops)
        for index, (matrix, mirror) in enumerate(zip(matrices, mirrors, strict=True)):
            points[index] = transformed(points[index], np.asarray(cv2.invertAffineTransform(matrix)))
            if mirror:
                points[index], errors[index] = points[index, MIRRORED], errors[index, MIRRORED]
                poses[index] *= (-1, 1, -1)
        mean, side = points.mean(axis=0), float(sizes.mean()) / scale
        rows, expected = tuple(map(tuple, mean.tolist())), tuple((errors.mean(axis=0) / scale).tolist())
        (left, top), (yaw, pitch, tilt) = (
            (mean[REFERENCE].mean(axis=0) - side / 2).tolist(),
            poses.mean(axis=0).tolist(),
        )
        return replace(
            face,
            box=(left, top, side, side),
            yaw_deg=yaw,
            pitch_deg=pitch,
            roll_deg=face.roll_deg + tilt,
            points=dict(zip(POINT_NAMES, rows[REFERENCE], strict=True)),
            landmarks=rows[LANDMARKS],
            outline=rows[OUTLINE],
            uncertainty={"points": expected[REFERENCE], "landmarks": expected[LANDMARKS], "outline": expected[OUTLINE]},
        )
