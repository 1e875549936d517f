"""Calling an embedder that may be the user's own."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.models.face import Face
from facewright.models.protocols import Embedder


def embeddings(embedder: Embedder, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
    """The `embedder`'s (N, D) vectors for one or more `faces` of the `image`. Any other answer is refused."""
    vectors = np.asarray(embedder.embed(image, faces), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(faces) or not np.isfinite(vectors).all():
        raise InputError(
            f"{type(embedder).__name__}.embed must return a row of finite numbers for each face; "
            f"for {len(faces)} it gave an array of the shape {vectors.shape}"
        )
    return vectors
