"""The identifier that `facewright enroll` makes: components and an embedding, whose evidence is added up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.vectors import normalised
from facewright.media.images import grey
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.embeddings import embeddings
from facewright.models.face import Face
from facewright.models.identification.calibration import runners_up
from facewright.models.identification.component_identifier import best_outputs, face_windows
from facewright.models.identification.identifier import Identifier
from facewright.models.identification.lighting import evenness
from facewright.models.pipeline import foreign_parts, storable
from facewright.models.protocols import Embedder
from facewright.models.stored import stored


@stored("evidence_weight", "even", "harsh")
@dataclass(frozen=True)
class EvidenceWeight:
    """What some evidence is multiplied by, for a face in `even` light and for one in the `harsh`est."""

    even: float
    harsh: float

    def at(self, evenness: NDArray[np.float32]) -> NDArray[np.float32]:
        """The weights for faces of this `evenness`, which is from 0 to 1."""
        return self.harsh + (self.even - self.harsh) * evenness


@stored("component_matcher", "window", "hierarchy", "searches", "weight")
@dataclass(frozen=True, eq=False)
class ComponentMatcher:
    """Components at one scale.

    Attributes:
        window: The size at which each face is cut out.
        hierarchy: The components' classifiers, whose outputs are already on one scale.
        searches: Whether each component takes its best output over small shifts and zooms.
        weight: How much their mean output counts.
    """

    window: Window
    hierarchy: Hierarchy
    searches: bool
    weight: EvidenceWeight

    def evidence(self, image: Pyramid, shapes: Shapes) -> NDArray[np.float32]:
        """The (N, K) evidence for each person, of the faces with these `shapes` in a grey `image`."""
        windows = face_windows(image, shapes, self.window)
        return self.hierarchy.combine(*best_outputs(self.hierarchy, windows, self.searches))


@stored("embedding_matcher", "embedder", "centre", "whitening", "templates", "weight")
@dataclass(frozen=True, eq=False)
class EmbeddingMatcher:
    """Cosines between a face's embedding and each person's template.

    Attributes:
        embedder: Turns faces into vectors of D numbers.
        centre: (D,) what is subtracted from a vector first.
        whitening: The (D, D) matrix that it is then multiplied by, if there is one.
        templates: (K, D) a unit vector for each person, after those two steps.
        weight: How much the cosines count.
    """

    embedder: Embedder
    centre: NDArray[np.float32]
    whitening: NDArray[np.float32] | None
    templates: NDArray[np.float32]
    weight: EvidenceWeight

    def evidence(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """The (N, K) evidence for each person, of the `faces` of an `image`."""
        vectors = embeddings(self.embedder, image, faces)
        if vectors.shape[1] != len(self.centre):
            raise InputError(f"the gallery was enrolled with another embedder, one of {len(self.centre)} dimensions")
        vectors = normalised(vectors) - self.centre
        return normalised(vectors if self.whitening is None else vectors @ self.whitening) @ self.templates.T


@stored("gallery", "detector", "names", "components", "embedding", "runners_up_weight", "thresholds", "photos")
@dataclass(frozen=True, eq=False)
class GalleryIdentifier(Identifier):
    """Enrolled people, who are known by components and by an embedding.

    Attributes:
        components: One matcher for each scale, or none beside a user's own embedder.
        embedding: The matcher of embeddings.
        runners_up_weight: The share of the runners-up's evidence that is subtracted. A stranger who shares a camera
            with some of the gallery looks a little like them all, and this cancels that.
        thresholds: (K,) the evidence that each person's name needs.
    """

    components: tuple[ComponentMatcher, ...]
    embedding: EmbeddingMatcher
    runners_up_weight: float
    thresholds: NDArray[np.float32]

    @property
    def foreign_parts(self) -> list[str]:
        """See `Identifier.foreign_parts`."""
        return list(dict.fromkeys(super().foreign_parts + foreign_parts(self.embedding.embedder)))

    def with_embedder(self, embedder: Embedder) -> Self:
        """A copy that uses this `embedder`, which must give the same vectors as the one that it was enrolled with."""
        return replace(self, embedding=replace(self.embedding, embedder=embedder))

    def _storable(self) -> Self:
        return super()._storable().with_embedder(storable(self.embedding.embedder))

    def score_faces(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """See `Identifier.score_faces`. The best candidate's threshold holds for all, so that the order stays."""
        if not faces:
            return np.empty((0, len(self.names)), np.float32)
        pyramid, shapes = Pyramid(grey(image)), Shapes.of_faces(faces)
        even = np.array([[evenness(pyramid.image, points)] for points in shapes.points], np.float32)
        evidence = self.embedding.weight.at(even) * self.embedding.evidence(image, faces)
        for matcher in self.components:
            evidence += matcher.weight.at(even) * matcher.evidence(pyramid, shapes)
        needed = self.thresholds[evidence.argmax(axis=1)] + self.runners_up_weight * runners_up(evidence)
        return evidence - needed[:, None]
