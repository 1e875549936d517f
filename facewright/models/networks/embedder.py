"""Embedding faces with an embedding network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.core.vectors import normalised
from facewright.media.augment.alignment import alignment
from facewright.media.augment.geometric import warp
from facewright.media.images import rgb
from facewright.models.face import Face
from facewright.models.networks.onnx_model import OnnxModel
from facewright.models.stored import stored


def aligned_crop(image: NDArray[np.uint8], face: Face, side_px: int) -> NDArray[np.uint8]:
    """The square of `side_px` in which a `face` of the `image` has its five points nearest to ArcFace's."""
    if not face.points.keys() >= set(POINT_NAMES):
        raise InputError("a face needs its 14 points to be embedded; Detector.load().place_landmarks gives them")
    points = np.array([face.points[name] for name in POINT_NAMES])
    return warp(image, points, alignment(points, side_px), side_px)[0]


@stored("network_embedder", "onnx")
@dataclass(frozen=True, eq=False)
class NetworkEmbedder(OnnxModel):
    """An `Embedder` from `facewright train network=embedding`."""

    kind = "embedding"
    header_keys = "side_px", "dimensions"

    def embed(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """See `Embedder.embed`. Each vector is the mean direction for the aligned crop and its mirror image."""
        image, side_px = rgb(image), self.header["side_px"]
        vectors = np.empty((len(faces), self.header["dimensions"]), np.float32)
        for face, vector in zip(faces, vectors, strict=True):
            crop = aligned_crop(image, face, side_px)
            vector[:] = self.run(np.stack([crop, crop[:, ::-1]]))[0].sum(axis=0)
        return normalised(vectors)
