"""Calling an embedder that may be the user's own."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.models.face import Face
from facewright.models.protocols import Embedder


def embeddings(embedder: Embedder, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
    """The `embedder`'s (N, D) vectors for one or more `faces` of the `image`. Any other answer is refused."""
    answer, demand = embedder.embed(image, faces), f"{type(embedder).__name__}.embed must return a row of numbers"
    try:
        vectors = np.asarray(answer, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"{demand} for each face, as a list or an array, and all rows of one length") from None
    if vectors.ndim != 2 or len(vectors) != len(faces) or not vectors.size:
        raise InputError(f"{demand} for each face; for {len(faces)} it gave an array of the shape {vectors.shape}")
    if not np.isfinite(vectors).all():
        raise InputError(f"{demand} for each face, and it gave NaN or infinity")
    return vectors
