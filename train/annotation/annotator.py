"""From a mesh in any orientation and units to its reference points and landmarks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.models.pipeline import without_refinement
from facewright.models.protocols import FaceDetector
from facewright.synth.heads.alignment import Similarity, head_from_file, layout_problem
from facewright.synth.heads.anchoring import anchor
from facewright.synth.heads.registration import Registration, mean_keypoints, mean_points
from facewright.synth.render.mesh import Mesh
from facewright.train.annotation.close_views import MeshAnnotation, measure_face, seen_from_front
from facewright.train.annotation.search import FaceOnMesh, face_candidates
from facewright.train.annotation.viewer import MeshViewer, with_shading

_SIDES_PX = 160, 512  # the second is for a face that is a small part of its mesh, and is tried only if need be
_TRIED = 5  # of the first clear candidates, and again of the best of the rest
_MIN_SCORE, _CLEAR_SCORE = 0.0, 0.7
_MIN_RELIEF = 0.4  # of the nose, eyes and lips, as a share of the mean head's
_JAW = len(POINT_NAMES) + np.arange(17)
_FIRM = np.delete(np.arange(len(POINT_NAMES) + 68), _JAW)


def find_face(colorings: Sequence[Mesh], detector: FaceDetector) -> MeshAnnotation | None:
    """Find a face with the `detector` on one mesh, given in one or more `colorings`, or return None.

    The result has the keypoints on the mesh's surface, and the colouring in which the face is clearest.
    """
    shown = [with_shading(mesh) for mesh in colorings]
    for side_px in _SIDES_PX:
        for mesh in shown:
            if first := _search(mesh, detector, side_px):
                measured = [measure_face(other, first.points, detector) for other in shown]
                best = max(filter(None, measured), key=lambda found: found.score, default=first)
                return _on_surface(replace(best, mesh=colorings[shown.index(best.mesh)]))
    return None


def _search(mesh: Mesh, detector: FaceDetector, side_px: int) -> MeshAnnotation | None:
    """A clear candidate is verified at once, and the best of the others at the end."""
    doubtful, tried = [], 0
    for candidate in face_candidates(MeshViewer.of(mesh), without_refinement(detector), side_px):
        if candidate.score < _CLEAR_SCORE or tried == _TRIED:
            doubtful.append(candidate)
        elif found := _verified(mesh, candidate, detector):
            return found
        else:
            tried += 1
    best = sorted(doubtful, key=lambda candidate: -candidate.score)[:_TRIED]
    return next(filter(None, (_verified(mesh, candidate, detector) for candidate in best)), None)


def _verified(mesh: Mesh, candidate: FaceOnMesh, detector: FaceDetector) -> MeshAnnotation | None:
    closer = seen_from_front(mesh, candidate, detector)
    found = closer and measure_face(mesh, closer.points, detector)
    return found if found and found.score > _MIN_SCORE and _is_a_face(found) else None


def _is_a_face(found: MeshAnnotation) -> bool:
    """Whether the surface has a face's shape there: a picture of one, or a pattern that fools the detector, has not."""
    landed = anchor(found.mesh.vertices, found.mesh.triangles, found.keypoints[_FIRM]).locate(found.mesh.vertices)
    if layout_problem(landed[: len(POINT_NAMES)], mean_points()):
        return False
    own, mean = _relief(Similarity.fit(landed, mean_keypoints()[_FIRM])(landed)), _relief(mean_keypoints()[_FIRM])
    return bool(own @ mean > _MIN_RELIEF * (mean @ mean))


def _relief(keypoints: NDArray[np.float64]) -> NDArray[np.float64]:
    """How far (N, 3) keypoints in head axes stand out from the smooth dome that fits them best."""
    x, y, z = keypoints.T
    dome = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    return z - dome @ np.linalg.lstsq(dome, z)[0]


def _on_surface(found: MeshAnnotation) -> MeshAnnotation:
    """The detector's jaw is an outline, which moves with the view. The skin's own comes from the built-in head."""
    mesh, to_head = found.mesh, head_from_file(found.points, mean_points())
    vertices, keypoints = to_head(mesh.vertices).astype(np.float32), to_head(found.keypoints)
    keypoints = anchor(vertices, mesh.triangles, keypoints).locate(vertices)
    jaw = Registration.fit(vertices, mesh.triangles, keypoints[_FIRM], mean_keypoints()[_FIRM]).landmarks()[: len(_JAW)]
    keypoints[_JAW] = anchor(vertices, mesh.triangles, jaw).locate(vertices)
    return replace(found, keypoints=to_head.inverse(keypoints))
