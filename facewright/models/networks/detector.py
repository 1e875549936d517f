"""Finding faces with a detector network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import overlaps
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.augment.geometric import resize
from facewright.media.images import rgb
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
        image, scale = rgb(image), _SEARCHED * self.header["smallest_px"] / min_face
        passes = [self._cells(image, scale, min_face, threshold)]
        while scale * min(image.shape[:2]) > self.header["largest_px"]:  # a face could be too large for one pass
            scale *= 2 * self.header["smallest_px"] / self.header["largest_px"]
            passes.append(self._cells(image, scale, min_face, threshold))
        scores, boxes, face_boxes, points, poses = map(np.concatenate, zip(*passes, strict=True))
        faces = []
        for best in cv2.dnn.NMSBoxes(face_boxes.tolist(), (scores - threshold + 1).tolist(), 0, _OVERLAP):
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

    def _cells(self, image: NDArray[np.uint8], scale: float, min_face: float, threshold: float) -> list[NDArray]:
        """The network's outputs on the image at this scale, in the image's own pixels, for the cells that pass."""
        size = np.maximum(np.rint(np.multiply(image.shape[1::-1], scale)), 1).astype(int)
        small, scales = resize(image, np.ones(2), *size.tolist())
        bottom, right = (max(LEAST_SIDE_PX - side, 0) for side in small.shape[:2])
        padded: NDArray = cv2.copyMakeBorder(small, 0, bottom, 0, right, cv2.BORDER_REPLICATE)
        outputs = [output[0] for output in self.run(padded[None])]
        found = (outputs[0] >= threshold) & (outputs[1][:, 2] >= _SMALLEST_SHARE * min_face * scale)
        scores, boxes, face_boxes, points, poses = (output[found] for output in outputs)
        return [scores, boxes / scale, face_boxes / np.tile(scales, 2), points / scales, poses]
