"""Finding faces with a detector network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.augment.geometric import resize
from facewright.media.images import rgb
from facewright.models.boxes import overlaps
from facewright.models.face import SMALLEST_FACE_PX, Face
from facewright.models.networks.onnx_model import OnnxModel
from facewright.models.stored import stored

LEAST_SIDE_PX = 64  # of the network's input
_SEARCHED = 1.25  # `min_face` becomes this many times the smallest size that was learned, at which recall is still low
_OVERLAP = 0.35  # intersection over union, above which two boxes are of one face
_VOTING_OVERLAP = 0.5
_SMALLEST_SHARE = 0.75  # of `min_face`, for a face that is reported


@stored("network_detector", "onnx")
@dataclass(frozen=True, eq=False)
class NetworkDetector(OnnxModel):
    """A `FaceDetector` from `facewright train network=detector`. Its points are rough, and it gives no landmarks."""

    kind = "detector"

    def detect(self, image: NDArray[np.uint8], *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """See `FaceDetector.detect`."""
        if not min_face >= SMALLEST_FACE_PX:
            raise InputError(f"the smallest face must be at least {SMALLEST_FACE_PX} pixels, not {min_face:g}")
        image = rgb(image)
        size = np.maximum(
            np.rint(np.multiply(image.shape[1::-1], _SEARCHED * self.header["smallest_px"] / min_face)), 1
        )
        small, scales = resize(image, np.ones(2), *size.astype(int).tolist())
        bottom, right = (max(LEAST_SIDE_PX - side, 0) for side in small.shape[:2])
        padded: NDArray = cv2.copyMakeBorder(small, 0, bottom, 0, right, cv2.BORDER_REPLICATE)
        scores, *outputs = (output[0] for output in self.run(padded[None]))
        found = (scores >= threshold) & (outputs[0][:, 2] >= _SMALLEST_SHARE * min_face * scales.mean())
        scores, (boxes, face_boxes, points, poses) = scores[found], (output[found] for output in outputs)
        boxes, face_boxes, points = boxes / scales.mean(), face_boxes / np.tile(scales, 2), points / scales
        faces = []
        for best in cv2.dnn.NMSBoxes(face_boxes, scores - np.float32(threshold - 1), 0, _OVERLAP):
            weights = (overlaps(face_boxes[[best]], face_boxes)[0] > _VOTING_OVERLAP) * np.exp(
                3 * (scores - scores[best])
            )
            voters = np.flatnonzero(weights)
            side, tight, own, pose = (
                np.average(values[voters], axis=0, weights=weights[voters])
                for values in (boxes[:, 2], face_boxes, points, poses)
            )
            x, y = (own.mean(axis=0) - side / 2).tolist()
            named = dict(zip(POINT_NAMES, map(tuple, own.tolist()), strict=True))
            box, (yaw, pitch, roll) = (x, y, float(side), float(side)), pose.tolist()
            faces.append(Face(box, float(scores[best]), yaw, pitch, roll, named, face_box=tuple(tight.tolist())))
        return faces
