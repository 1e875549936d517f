"""Measuring a face whose place on a mesh is roughly known, from several views of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.models.cascade.detector import Detector
from facewright.models.face import Face
from facewright.synth.render.mesh import Mesh
from facewright.synth.scene.pose import Pose
from facewright.train.annotation.search import LOW_SCORE, FaceOnMesh, lifted
from facewright.train.annotation.viewer import MeshImage, MeshViewer

_SIDE_PX = 224
_POSES = [Pose(yaw, pitch) for yaw in (-32, -16, 0, 16, 32) for pitch in (-10, 0, 10)]
_MAX_DEPTH_ERROR_M = 0.012


@dataclass(frozen=True, eq=False)
class MeshAnnotation:
    mesh: Mesh
    marks: NDArray[np.float64]  # (14 + 68, 3) the reference points and the landmarks, in the file's coordinates
    score: float  # the detector's median over the views

    @property
    def points(self) -> NDArray[np.float64]:
        return self.marks[: len(POINT_NAMES)]


def confirmed(mesh: Mesh, sighting: FaceOnMesh, detector: Detector) -> FaceOnMesh | None:
    """The sighting as it is from straight ahead and close up, if a face is still there."""
    picture = MeshViewer.facing(mesh, sighting.points).picture(Pose(), _SIDE_PX)
    face = _face_in(picture, detector)
    return lifted(picture, face) if face else None


def survey(mesh: Mesh, points: NDArray[np.float64], detector: Detector) -> MeshAnnotation | None:
    """None unless most views show a face.

    Each view's marks are carried back to the surface through its depth. Where that is far from where the views' rays
    meet, as behind an outline or through an empty eye socket, the meeting point stands in for it.
    """
    viewer, seen = MeshViewer.facing(mesh, points), []
    for pose in _POSES:
        picture = viewer.picture(pose, _SIDE_PX)
        if face := _face_in(picture, detector):
            pixels = np.array([*(face.points[name] for name in POINT_NAMES), *face.landmarks])
            seen.append((picture, picture.rays(pixels), picture.depths(pixels), face.score))
    if len(seen) <= len(_POSES) / 2:
        return None
    met, estimates = _meeting_points([(picture, rays) for picture, rays, _, _ in seen]), []
    for picture, rays, depths, _ in seen:
        expected = picture.camera_from_file(met)[:, 2]
        depths = np.where(np.abs(depths - expected) < _MAX_DEPTH_ERROR_M, depths, expected)
        estimates.append(picture.camera_from_file.inverse(rays * depths[:, None]))
    scores = [score for *_, score in seen] + [LOW_SCORE] * (len(_POSES) - len(seen))
    marks = viewer.viewer_from_file.inverse(np.median([viewer.viewer_from_file(e) for e in estimates], axis=0))
    return MeshAnnotation(mesh, marks, float(np.median(scores)))


def _face_in(picture: MeshImage, detector: Detector) -> Face | None:
    faces = detector.detect(picture.image(), min_face=_SIDE_PX / 3, threshold=LOW_SCORE)
    return faces[0] if faces else None


def _meeting_points(views: list[tuple[MeshImage, NDArray[np.float64]]]) -> NDArray[np.float64]:
    """The (N, 3) positions nearest to each mark's rays."""
    acrosses, feet = [], []
    for picture, rays in views:
        eye = picture.camera_from_file.inverse(np.zeros(3))
        along = picture.camera_from_file.inverse(rays) - eye
        acrosses.append(np.eye(3) - along[:, :, None] * along[:, None] / np.vecdot(along, along)[:, None, None])
        feet.append(acrosses[-1] @ eye)
    return np.linalg.solve(np.sum(acrosses, axis=0), np.sum(feet, axis=0)[..., None])[..., 0]
