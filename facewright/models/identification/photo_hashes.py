"""Perceptual hashes, by which an identifier knows the photos that it learned from, even resized or re-encoded.

A hash is the signs of a small grey copy's lowest cosine frequencies (Zauner, 2010). Two photos from one tripod differ
only in the face, so the face has a hash of its own beside that of the whole photo.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facewright.media.images import grey
from facewright.models.stored import stored

_SIDE_PX, _FREQUENCIES = 64, 16
_HASH_BYTES = _FREQUENCIES**2 // 8
_MOST_WHOLE_BITS, _MOST_FACE_BITS = 40, 20  # of 256, in which a copy may differ


@stored("photo_hashes", "wholes", "faces", "boxes")
@dataclass(frozen=True, eq=False)
class PhotoHashes:
    """The hashes of N photos. `photo in hashes` tells whether an image is a copy of one of them.

    Attributes:
        wholes: (N, 32) packed bits, for the whole photos.
        faces: (N, 32) packed bits, for the faces alone.
        boxes: (N, 4) each face's left, top, right and bottom, as shares of the photo's size.
    """

    wholes: NDArray[np.uint8]
    faces: NDArray[np.uint8]
    boxes: NDArray[np.float64]

    @classmethod
    def of(cls, photo: NDArray[np.uint8], box: Sequence[float]) -> Self:
        """Hash one `photo`, whose face has this `box`: x, y, width and height in pixels."""
        image, (x, y, width, height) = Image.fromarray(grey(photo)), box
        shares = np.clip(np.divide((x, y, x + width, y + height), image.size * 2), 0, 1)
        return cls(_hash(image)[None], _hash(image, shares)[None], shares[None])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Concatenate the `parts`, of which there may be none."""
        no_hashes = np.empty((0, _HASH_BYTES), np.uint8)
        return cls(
            np.concatenate([no_hashes, *(part.wholes for part in parts)]),
            np.concatenate([no_hashes, *(part.faces for part in parts)]),
            np.concatenate([np.empty((0, 4)), *(part.boxes for part in parts)]),
        )

    def take(self, indices: Sequence[int]) -> Self:
        """The hashes of the photos at these `indices`."""
        rows = list(indices)
        return type(self)(self.wholes[rows], self.faces[rows], self.boxes[rows])

    def __contains__(self, photo: NDArray[np.uint8]) -> bool:
        if not len(self.wholes):
            return False
        image = Image.fromarray(grey(photo))
        alike = np.flatnonzero(_distance(self.wholes, _hash(image)) <= _MOST_WHOLE_BITS)
        return any(_distance(self.faces[k], _hash(image, self.boxes[k])) <= _MOST_FACE_BITS for k in alike)


def _hash(image: Image.Image, shares: NDArray[np.float64] | None = None) -> NDArray[np.uint8]:
    box = None if shares is None else tuple(shares * (image.size * 2))
    small = image.resize((_SIDE_PX, _SIDE_PX), Image.Resampling.BILINEAR, box)
    return np.packbits(cv2.dct(np.asarray(small, np.float64))[:_FREQUENCIES, :_FREQUENCIES] > 0)


def _distance(hashes: NDArray[np.uint8], other: NDArray[np.uint8]) -> NDArray[np.int64]:
    return np.bitwise_count(hashes ^ other).sum(axis=-1)
