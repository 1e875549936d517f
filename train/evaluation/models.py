"""The model under test, and the models that run before it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.models.detector import Detector
from facewright.models.embeddings import embeddings
from facewright.models.face import Face
from facewright.models.identification.identifier import Identifier
from facewright.models.loading import DetectorSource, LandmarkSource, Model, load_detector, load_identifier, load_model
from facewright.models.networks.pipeline import NetworkPipeline
from facewright.models.pipeline import FacePipeline, foreign_parts
from facewright.models.protocols import Embedder, FaceDetector, LandmarkModel


@dataclass(frozen=True, eq=False)
class TestedModels:
    """The models of one test, and how they are run.

    Attributes:
        detector: Finds the faces, and places their landmarks.
        embedder: The model under test, if it is an embedder.
        identifier: The model under test, if it is an identifier.
        kinds: What a benchmark may credit to the user's choice of model: "detector", "landmarks" or "embedding".
        min_face: The smallest box to look for; None leaves it to the benchmark.
        threshold: The lowest score of a face, where a benchmark draws no curve over it.
    """

    detector: Detector
    embedder: Embedder | None = None
    identifier: Identifier | None = None
    kinds: tuple[str, ...] = ("detector", "landmarks")
    min_face: float | None = None
    threshold: float = 0

    @classmethod
    def around(
        cls, model: Path | Model | None, detector: DetectorSource = None, landmarks: LandmarkSource = None
    ) -> Self:
        """A `model` of any kind, as a file or an object, with a `detector` and `landmarks` for what it does not do.

        The shipped detector stands in for any of the three that is None.
        """
        opened = load_model(model) if isinstance(model, Path) else model
        if opened is None:  # a detector that is given alone is the model under test
            opened = load_model(Path(detector)) if isinstance(detector, Path | str) else detector
            detector = None
        if isinstance(opened, Identifier):
            identifier = load_identifier(opened, detector, landmarks)
            return cls(load_detector(identifier.detector), identifier=identifier)
        if isinstance(opened, Embedder):
            return cls(load_detector(detector, landmarks), embedder=opened, kinds=("embedding",))
        if opened is None or isinstance(opened, FaceDetector):
            if detector is not None:
                raise InputError(f"{model}: it is a detector itself, so give no other with it")
            has_landmarks = opened is None or landmarks is not None or isinstance(opened, LandmarkModel)
            kinds = ("detector", "landmarks") if has_landmarks else ("detector",)
            return cls(load_detector(opened, landmarks), kinds=kinds)
        if landmarks is not None:
            raise InputError(f"{model}: it is a landmark model itself, so give no other with it")
        return cls(load_detector(detector, opened), kinds=("landmarks",))

    @property
    def allows_threads(self) -> bool:
        """Whether several threads may call the models at once, which nothing says of the user's own objects."""
        return not any(foreign_parts(model) for model in (self.detector, self.embedder) if model is not None)

    def faces(self, image: NDArray[np.uint8], path: Path | None) -> list[Face]:
        """What `facewright detect` finds in the `image`, whose `path` matters only to `Predictions`."""
        return self.detector.detect(image, min_face=self.min_face or 40, threshold=self.threshold)

    def embedding(self, image: NDArray[np.uint8], face: Face) -> NDArray[np.float32] | None:
        """The vector of a `face` of the `image`."""
        return embeddings(self.embedder, image, [face])[0] if self.embedder else None

    def boxes(self, image: NDArray[np.uint8], path: Path | None, min_face: float, threshold: float) -> list[Face]:
        """As `faces` of the `image` at `path`, but down to this `threshold`, and landmarks may be left out.

        The search goes down to `min_face`, unless the user has said otherwise. A detector network that is
        tested alone keeps its own scores, so that they tell what it has learned.
        """
        min_face = self.min_face or min_face
        rescores = isinstance(self.detector, NetworkPipeline) and "landmarks" in self.kinds
        if rescores or not isinstance(self.detector, FacePipeline):
            return self.detector.detect(image, min_face=min_face, threshold=threshold)
        faces = self.detector.rough_faces(image, min_face, threshold)
        return faces if all(face.face_box for face in faces) else self.detector.complete(image, faces)
