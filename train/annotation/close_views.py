"""Measuring a face whose place on a mesh is roughly known, from several views of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.models.face import Face
from facewright.models.protocols import FaceDetector
from facewright.synth.render.mesh import Mesh
from facewright.synth.scene.pose import Pose
from facewright.train.annotation.search import LOW_SCORE, FaceOnMesh, back_projected
from facewright.train.annotation.viewer import MeshImage, MeshViewer

_SIDE_PX = 224
_POSES = [Pose(yaw, pitch) for yaw in (-32, -16, 0, 16, 32) for pitch in (-10, 0, 10)]
_MAX_DEPTH_ERROR_M = 0.012


@dataclass(frozen=True, eq=False)
class MeshAnnotation:
    """A face that has been measured on a mesh.

    Attributes:
        mesh: The mesh.
        keypoints: (14 + 68, 3) the reference points and the landmarks, in the file's coordinates.
        score: The detector's median score over the views.
    """

    mesh: Mesh
    keypoints: NDArray[np.float64]
    score: float

    @property
    def points(self) -> NDArray[np.float64]:
        """The (14, 3) reference points."""
        return self.keypoints[: len(POINT_NAMES)]


def seen_from_front(mesh: Mesh, candidate: FaceOnMesh, detector: FaceDetector) -> FaceOnMesh | None:
    """The `candidate` on the `mesh` as the `detector` finds it from straight ahead and close up, or None."""
    picture = MeshViewer.facing(mesh, candidate.points).picture(Pose(), _SIDE_PX)
    face = _face_in(picture, detector)
    return back_projected(picture, face) if face else None


def measure_face(mesh: Mesh, points: NDArray[np.float64], detector: FaceDetector) -> MeshAnnotation | None:
    """The face near these rough `points` of the `mesh`, or None if the `detector` misses half the views.

    Each view's keypoints are carried back to the surface through its depth. Where that is far from where the views'
    rays meet, as behind an outline or through an empty eye socket, the meeting point stands in for it.
    """
    viewer, seen = MeshViewer.facing(mesh, points), []
    for pose in _POSES:
        picture = viewer.picture(pose, _SIDE_PX)
        if face := _face_in(picture, detector):
            pixels = np.array([*(face.points[name] for name in POINT_NAMES), *face.outlined_landmarks])
            seen.append((picture, picture.rays(pixels), picture.depths(pixels), face.score))
    if len(seen) <= len(_POSES) / 2:
        return None
    met, estimates = _meeting_points([(picture, rays) for picture, rays, _, _ in seen]), []
    for picture, rays, depths, _ in seen:
        expected = picture.camera_from_file(met)[:, 2]
        depths = np.where(np.abs(depths - expected) < _MAX_DEPTH_ERROR_M, depths, expected)
        estimates.append(picture.camera_from_file.inverse(rays * depths[:, None]))
    scores = [score for *_, score in seen] + [LOW_SCORE] * (len(_POSES) - len(seen))
    keypoints = viewer.viewer_from_file.inverse(np.median([viewer.viewer_from_file(e) for e in estimates], axis=0))
    return MeshAnnotation(mesh, keypoints, float(np.median(scores)))


def _face_in(picture: MeshImage, detector: FaceDetector) -> Face | None:
    faces = detector.detect(picture.image(), min_face=_SIDE_PX / 3, threshold=LOW_SCORE)
    return faces[0] if faces else None


def _meeting_points(views: list[tuple[MeshImage, NDArray[np.float64]]]) -> NDArray[np.float64]:
    """The (N, 3) positions nearest to each keypoint's rays."""
    acrosses, feet = [], []
    for picture, rays in views:
        eye = picture.camera_from_file.inverse(np.zeros(3))
        along = picture.camera_from_file.inverse(rays) - eye
        acrosses.append(np.eye(3) - along[:, :, None] * along[:, None] / np.vecdot(along, along)[:, None, None])
        feet.append(acrosses[-1] @ eye)
    return np.linalg.solve(np.sum(acrosses, axis=0), np.sum(feet, axis=0)[..., None])[..., 0]
