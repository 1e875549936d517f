"""The one place that opens a model file. A file is known by its contents, whatever its name."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

from facewright.core.errors import InputError
from facewright.models import archive
from facewright.models.detector import Detector
from facewright.models.identification.identifier import Identifier
from facewright.models.networks.arcface import ArcFaceEmbedder
from facewright.models.networks.detector import NetworkDetector
from facewright.models.networks.embedder import NetworkEmbedder
from facewright.models.networks.landmarks import NetworkLandmarks
from facewright.models.networks.onnx_model import OnnxModel
from facewright.models.networks.pipeline import NetworkPipeline
from facewright.models.networks.shipped import shipped_detector, shipped_embedder, shipped_landmarks
from facewright.models.pipeline import AbsentModel, FacePipeline, FallbackPipeline, foreign_parts
from facewright.models.protocols import Embedder, FaceDetector, LandmarkModel

Model = FaceDetector | LandmarkModel | Embedder | Identifier
DetectorSource = Path | str | FaceDetector | None  # a file, an object, or None for the shipped detector
LandmarkSource = Path | str | LandmarkModel | None
EmbedderSource = Path | str | Embedder | None

_ARCHIVES: dict[str, Any] = {
    **dict.fromkeys(("identifier", "gallery"), Identifier),
    **dict.fromkeys(("detector", "pipeline", "fallback_pipeline", "network_pipeline"), Detector),
}
NETWORKS = {kind.kind: kind for kind in (NetworkDetector, NetworkLandmarks, NetworkEmbedder)}
_ONNX_START = b"\x08"  # the tag of `ir_version`, which is the first field of an ONNX file
_NOUNS: dict[Any, str] = {
    Identifier: "identifier",
    FaceDetector: "detector",
    LandmarkModel: "landmark model",
    Embedder: "embedder",
}


def load_model(path: Path | str) -> Model:
    """The detector, identifier, network or ArcFace-style embedder in the file at `path`. Any other file is refused."""
    return _opened(Path(path), None)


def load_detector(
    detector: DetectorSource = None, landmarks: LandmarkSource = None, *, needs_landmarks: bool = False
) -> Detector:
    """A `FaceDetector` whose faces have points and landmarks, and which is also a `LandmarkModel`.

    Args:
        detector: A model file, or any `FaceDetector`. By default it is the detector that comes with Facewright.
        landmarks: A model file, or any `LandmarkModel`. By default the detector's own landmarks are kept, and a
            detector that gives none gets the landmark model that comes with Facewright.
        needs_landmarks: Whether that also holds for a detector that places the 14 points itself, but has learned no
            landmarks because its heads had none.
    """
    finder = shipped_detector() if detector is None else _as(FaceDetector, detector)
    if landmarks is not None:
        placer = _as(LandmarkModel, landmarks)
        if not getattr(placer, "has_landmarks", True):
            raise InputError(f"{_named(landmarks)}: this detector has learned no landmarks, since its heads had none")
        return _joined(finder, placer)
    if isinstance(finder, FacePipeline):
        return finder
    if isinstance(finder, Detector) and (getattr(finder, "has_landmarks", True) or not needs_landmarks):
        return finder
    if isinstance(finder, Detector | NetworkDetector):
        return _joined(finder, shipped_landmarks())
    return FallbackPipeline(finder, finder if isinstance(finder, LandmarkModel) else shipped_landmarks())


def _joined(finder: FaceDetector, placer: LandmarkModel) -> FacePipeline:
    finder = finder.detector if isinstance(finder, FacePipeline) else finder
    placer = placer.landmarks if isinstance(placer, FacePipeline) else placer
    if isinstance(finder, NetworkDetector) and isinstance(placer, NetworkLandmarks):
        return NetworkPipeline(finder, placer)
    return FacePipeline(finder, placer)


def load_embedder(embedder: EmbedderSource = None) -> Embedder:
    """The embedder in the file `embedder`, or by default the one that comes with Facewright.

    The file holds an embedding network from `facewright train`, or an ArcFace-style ONNX model.
    Any `Embedder` object is returned as it is.
    """
    return shipped_embedder() if embedder is None else _as(Embedder, embedder)


def load_identifier(
    identifier: Path | str | Identifier,
    detector: DetectorSource = None,
    landmarks: LandmarkSource = None,
    embedder: Embedder | None = None,
) -> Identifier:
    """The `identifier`, from a file or as an object, with any `detector` or `landmarks` in place of its own.

    `embedder` is only for a gallery that was enrolled with an object of your own, which its file cannot hold.
    """
    model: Identifier = _as(Identifier, identifier)
    if embedder is not None:
        # Its import starts Numba, and would slow `detect`.
        from facewright.models.identification.gallery import GalleryIdentifier

        if not isinstance(model, GalleryIdentifier) or not isinstance(model.embedding.embedder, AbsentModel):
            raise InputError(f"{_named(identifier)}: it lacks no embedder; to use another, enrol again with that one")
        model = model.with_embedder(_as(Embedder, embedder))
    if detector is None and landmarks is None:
        return model
    if landmarks is None and isinstance(own := model.detector, FacePipeline) and not isinstance(own, FallbackPipeline):
        landmarks = own.landmarks  # those that were chosen at enrolment
    return replace(model, detector=load_detector(model.detector if detector is None else detector, landmarks))


def fingerprint(model: object) -> str | None:
    """A digest of all that the `model` holds, or None if it has an object of the user's own."""
    if foreign_parts(model):
        return None
    archive.write(model, file := io.BytesIO(), compress=False)
    return hashlib.sha256(file.getbuffer()).hexdigest()


def _opened(path: Path, wanted: Any) -> Model:
    """The model in the file at `path`. The kind that is `wanted`, if any, decides how a foreign network is taken."""
    if not _is_onnx(path):
        if (name := archive.kind_in(path)) not in _ARCHIVES:
            raise InputError(f"{path}: Facewright wrote this file, but it holds no model")
        return archive.load(_ARCHIVES[name], path)
    network = OnnxModel.read(path)
    if not network.has_header:
        refusal = f"{path}: an ONNX model, but not one from `facewright train network=...`"
        if wanted in (None, Embedder):
            try:
                return ArcFaceEmbedder.of(network)
            except ValueError as error:
                refusal += f", nor an ArcFace-style embedder: {error}"
        raise InputError(f"{refusal}; to use any other model, wrap it in a Python class, as docs/python.md shows")
    network.check_header(path)
    if (kind := str(network.header["kind"])) not in NETWORKS:
        raise InputError(f"{path}: this Facewright knows no {kind} network; upgrade")
    model = NETWORKS[kind](network.onnx)
    vars(model).update(vars(network))  # so that the session that read the header serves the model too
    model.check_header(path)
    return model


def _is_onnx(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(1) == _ONNX_START


def _as(kind: Any, source: Any) -> Any:
    """The model that a path or an object gives, which must be of this `kind`."""
    model = _opened(Path(source), kind) if isinstance(source, Path | str) else source
    if not isinstance(model, kind):
        raise _wrong_kind(source, model, kind)
    return model


def _wrong_kind(source: object, model: object, wanted: Any) -> InputError:
    found = next((noun for kind, noun in _NOUNS.items() if isinstance(model, kind)), None)
    return InputError(f"{_named(source)}: {f'holds the {found}, not the' if found else 'this is no'} {_NOUNS[wanted]}")


def _named(source: object) -> str:
    return str(source) if isinstance(source, Path | str) else f"the {type(source).__name__} object"
