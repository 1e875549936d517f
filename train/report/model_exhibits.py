"""What each kind of model shows of itself in a report. A new kind registers its own function here."""

from functools import singledispatch

from facewright.models.cascade.detector import ComponentDetector
from facewright.models.identification.component_identifier import ComponentIdentifier
from facewright.models.identification.gallery import GalleryIdentifier
from facewright.models.pipeline import FacePipeline
from facewright.train.report.components import detector_parts, identifier_parts, naming_parts


@singledispatch
def model_exhibits(model: object) -> list[object]:
    """The exhibits that describe a `model`. One that has no components has none."""
    return []


@model_exhibits.register
def _of_cascade(model: ComponentDetector) -> list[object]:
    return [*detector_parts(model.cascade)]


@model_exhibits.register
def _of_pipeline(model: FacePipeline) -> list[object]:
    return model_exhibits(model.detector)


@model_exhibits.register
def _of_identifier(model: ComponentIdentifier) -> list[object]:
    return [*model_exhibits(model.detector), identifier_parts(model)]


@model_exhibits.register
def _of_gallery(model: GalleryIdentifier) -> list[object]:
    parts = (naming_parts(matcher.hierarchy, matcher.window, model.names[0]) for matcher in model.components[:1])
    return [*model_exhibits(model.detector), *parts]
