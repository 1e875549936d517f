"""Labelled face images from 3D heads, and face models trained on them. docs/python.md describes these names.

Each is imported when it is first used, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

from facewright.synth.errors import InputError
from facewright.synth.version import VERSION

if TYPE_CHECKING:
    from facewright.api import evaluate, faces, render, train_models
    from facewright.commands.annotate import annotate
    from facewright.commands.enroll import enroll
    from facewright.commands.fit import fit
    from facewright.synth.dataset.export import export
    from facewright.synth.dataset.rendered import RenderedDataset
    from facewright.synth.dataset.sample import Sample
    from facewright.synth.dataset.stored import StoredDataset
    from facewright.synth.heads.mesh import Part
    from facewright.synth.images import read_image
    from facewright.train.components.classifier import ComponentClassifier
    from facewright.train.detection.detector import Detector
    from facewright.train.detection.face import Face, NamedFace
    from facewright.train.detection.refinement.estimator import PointRefiner
    from facewright.train.identification.identifier import Identifier

__version__ = VERSION

__all__ = [
    "ComponentClassifier",
    "Detector",
    "Face",
    "Identifier",
    "InputError",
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
    "read_image",
    "render",
    "train_models",
]

_HOMES = {
    "api": ("evaluate", "faces", "render", "train_models"),
    "commands.annotate": ("annotate",),
    "commands.enroll": ("enroll",),
    "commands.fit": ("fit",),
    "synth.dataset.export": ("export",),
    "synth.dataset.rendered": ("RenderedDataset",),
    "synth.dataset.sample": ("Sample",),
    "synth.dataset.stored": ("StoredDataset",),
    "synth.heads.mesh": ("Part",),
    "synth.images": ("read_image",),
    "train.components.classifier": ("ComponentClassifier",),
    "train.detection.detector": ("Detector",),
    "train.detection.face": ("Face", "NamedFace"),
    "train.detection.refinement.estimator": ("PointRefiner",),
    "train.identification.identifier": ("Identifier",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"facewright.{module}"), name)
    raise AttributeError(f"module 'facewright' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
