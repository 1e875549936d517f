"""Labelled face images from 3D heads, and face models trained on them. docs/python.md describes these names.

Each is imported when it is first used, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

from facewright.core.errors import InputError
from facewright.core.version import VERSION

if TYPE_CHECKING:
    from facewright.api import evaluate, faces, render, train_models
    from facewright.commands.annotate import annotate
    from facewright.commands.enroll import enroll
    from facewright.commands.fit import fit
    from facewright.media.images import read_image
    from facewright.models.detector import Detector
    from facewright.models.face import Face, NamedFace
    from facewright.models.identification.identifier import Identifier
    from facewright.models.loading import load_detector, load_embedder, load_identifier, load_model
    from facewright.models.pipeline import FacePipeline
    from facewright.models.protocols import Embedder, FaceDetector, LandmarkModel
    from facewright.synth.dataset.export import export
    from facewright.synth.dataset.rendered import RenderedDataset
    from facewright.synth.dataset.sample import Sample
    from facewright.synth.dataset.stored import StoredDataset
    from facewright.synth.render.mesh import Part
    from facewright.train.components.classifier import ComponentClassifier
    from facewright.train.detection.refinement.estimator import PointRefiner

__version__ = VERSION

__all__ = [
    "ComponentClassifier",
    "Detector",
    "Embedder",
    "Face",
    "FaceDetector",
    "FacePipeline",
    "Identifier",
    "InputError",
    "LandmarkModel",
    "NamedFace",
    "Part",
    "PointRefiner",
    "RenderedDataset",
    "Sample",
    "StoredDataset",
    "annotate",
    "enroll",
    "evaluate",
    "export",
    "faces",
    "fit",
    "load_detector",
    "load_embedder",
    "load_identifier",
    "load_model",
    "read_image",
    "render",
    "train_models",
]

_MODULES = {
    "api": ("evaluate", "faces", "render", "train_models"),
    "commands.annotate": ("annotate",),
    "commands.enroll": ("enroll",),
    "commands.fit": ("fit",),
    "synth.dataset.export": ("export",),
    "synth.dataset.rendered": ("RenderedDataset",),
    "synth.dataset.sample": ("Sample",),
    "synth.dataset.stored": ("StoredDataset",),
    "synth.render.mesh": ("Part",),
    "media.images": ("read_image",),
    "train.components.classifier": ("ComponentClassifier",),
    "models.detector": ("Detector",),
    "models.loading": ("load_detector", "load_embedder", "load_identifier", "load_model"),
    "models.pipeline": ("FacePipeline",),
    "models.protocols": ("Embedder", "FaceDetector", "LandmarkModel"),
    "models.face": ("Face", "NamedFace"),
    "train.detection.refinement.estimator": ("PointRefiner",),
    "models.identification.identifier": ("Identifier",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"facewright.{module}"), name)
    raise AttributeError(f"module 'facewright' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
