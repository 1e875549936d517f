"""A model's components, on a face."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from facewright.core.face_points import BOX_PER_EYE_DISTANCE, POINT_NAMES
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.component import Component
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.identification.component_identifier import ComponentIdentifier
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look, Shape
from facewright.synth.scene.pose import Pose
from facewright.train.annotation.viewer import MeshViewer
from facewright.train.components.growing import Growth
from facewright.train.report.pictures import ComponentDrawing, Parts, Picture, data_url
from facewright.train.report.weights import weights_picture

_SIDE_PX = 256


def component_name(component: Component) -> str:
    """The name of a `component`'s reference point, or "global" for the whole window."""
    return "global" if component.point is None else POINT_NAMES[component.point]


def detector_parts(cascade: Cascade, growths: Sequence[Sequence[Growth]] = ()) -> list[Parts]:
    """One exhibit for each view of a `cascade`, with its components' `growths` if they are known."""
    exhibits = []
    for number, view in enumerate(cascade.views):
        face, _ = _face(cascade.window, sum(view.yaw_deg) / 2)
        parts = _parts(view.hierarchy, cascade.window, view.mean_points, growths[number] if growths else ())
        title = "Detector, for yaw {:g}° to {:g}°".format(*view.yaw_deg).replace("-", "−")
        exhibits.append(Parts(title, face, parts, _note(parts, "a face"), folded=number > 0))
    return exhibits


def identifier_parts(identifier: ComponentIdentifier, growths: Sequence[Growth] = ()) -> Parts:
    """The exhibit of an `identifier`'s components, with their `growths` if they are known."""
    return naming_parts(identifier.hierarchy, identifier.window, identifier.names[0], growths)


def naming_parts(hierarchy: Hierarchy, window: Window, first: str, growths: Sequence[Growth] = ()) -> Parts:
    """The exhibit of a `hierarchy` that names faces in this `window`, with its weights for the person called `first`.

    `growths` are as for `identifier_parts`.
    """
    face, points = _face(window, 0)
    parts = _parts(hierarchy, window, points, growths)
    return Parts("Identifier", face, parts, _note(parts, first))


def _note(parts: Sequence[ComponentDrawing], whom: str) -> str:
    notes = {
        "Green is the component, with its size in the window’s pixels.": True,
        "Dashed yellow is its search region.": any(part.region for part in parts),
        f"Beside it are the classifier’s weights: what is light counts for {whom}.": any(p.weights for p in parts),
        "The growth curve below is its error after each step, from the first to the lowest.": any(
            len(part.errors) > 1 for part in parts
        ),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def _parts(
    hierarchy: Hierarchy, window: Window, points: np.ndarray, growths: Sequence[Growth]
) -> list[ComponentDrawing]:
    features, step = hierarchy.features, hierarchy.features.step_px
    maps = np.empty((1, window.side_px // step, window.side_px // step, features.channels), np.uint8)
    errors, parts = {growth.best: growth.errors for growth in growths}, []
    for number, component in enumerate(hierarchy.components):
        (width, height), (x, y) = component.size(maps, features), component.corners(maps, features, points[None])[0]
        expert, region, weights = hierarchy.experts[number] if hierarchy.experts else None, None, None
        if expert and expert.region is not None:
            (left, top), (right, bottom) = expert.region.tolist()
            region = left * step, top * step, (right - left + width) * step, (bottom - top + height) * step
        if expert and isinstance(expert.classifier, Linear):
            cells = expert.classifier.weights[0].reshape(height, width, features.channels)
            weights = data_url(weights_picture(cells, features), side_px=176, quality=55)
        box = float(x * step), float(y * step), width * step, height * step
        parts.append(
            ComponentDrawing(
                component_name(component).replace("_", " "), box, region, weights, errors.get(component, ())
            )
        )
    return parts


def _face(window: Window, yaw_deg: float) -> tuple[Picture, np.ndarray]:
    """The average built-in head as a window holds it, and its (14, 2) points there."""
    viewer, points = _average_head()
    render = viewer.picture(Pose(yaw_deg), 2 * _SIDE_PX)
    size = BOX_PER_EYE_DISTANCE * np.linalg.norm(np.subtract(*viewer.picture(Pose(), 2 * _SIDE_PX).pixels(points[:2])))
    shapes = Shapes(render.pixels(points)[None], np.array([size]), np.zeros((1, 3)))
    large, frames = Window(_SIDE_PX, window.box_px * _SIDE_PX / window.side_px), shapes.frames()
    image = np.dstack([large.cut(Pyramid(plane.copy()), frames)[0] for plane in render.image().transpose(2, 0, 1)])
    picture = Picture(data_url(image, side_px=_SIDE_PX), (0, 0, window.side_px, window.side_px))
    return picture, window.locate(frames, shapes.points)[0]


@cache
def _average_head() -> tuple[MeshViewer, np.ndarray]:
    head = BuiltinPopulation().head(0, Look(detail_px=384, shape=Shape(spread=0)))
    points = head.points.locate(head.mesh.vertices).astype(float)
    return MeshViewer.facing(head.mesh, points), points
