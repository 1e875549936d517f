"""Looking for a face on every side of a mesh, and at every roll."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import BOX_PER_EYE_DISTANCE, POINT_NAMES
from facewright.models.face import Face
from facewright.models.protocols import FaceDetector
from facewright.synth.heads.registration import mean_points
from facewright.synth.scene.pose import Pose
from facewright.train.annotation.viewer import MeshImage, MeshViewer

MIN_FACE_PX = 40
LOW_SCORE = -0.8  # what scores less is not looked at again
_DIRECTIONS, _ROLLS = 20, 8  # no face is then more than about 35° from one direction, or 23° from one roll


@dataclass(frozen=True, eq=False)
class FaceOnMesh:
    """A possible face: its (14, 3) rough reference `points` in the file's coordinates, and the detector's `score`."""

    points: NDArray[np.float64]
    score: float


def face_candidates(viewer: MeshViewer, detector: FaceDetector, side_px: int) -> Iterator[FaceOnMesh]:
    """The best face that the `detector` finds in each of the `viewer`'s pictures, which are `side_px` wide."""
    numbers = np.arange(_DIRECTIONS)
    yaws, pitches = numbers * math.pi * (3 - math.sqrt(5)), np.arcsin((2 * numbers + 1) / _DIRECTIONS - 1)
    for number in np.argsort(-np.cos(yaws) * np.cos(pitches)):  # most files' faces look along z
        level = viewer.picture(Pose(math.degrees(yaws[number]), math.degrees(pitches[number])), side_px)
        for roll_deg in np.arange(_ROLLS) * 360 / _ROLLS:
            turn = cv2.getRotationMatrix2D(((side_px - 1) / 2,) * 2, -roll_deg, 1)
            image = cv2.warpAffine(level.image(-roll_deg), turn, (side_px, side_px), borderMode=cv2.BORDER_REPLICATE)
            faces = detector.detect(np.asarray(image), min_face=MIN_FACE_PX, threshold=LOW_SCORE)
            if faces and (candidate := back_projected(level, faces[0], roll_deg)):
                yield candidate


def back_projected(picture: MeshImage, face: Face, roll_deg: float = 0) -> FaceOnMesh | None:
    """The mean head's points, laid on the surface under a `face` found in the `picture` turned by `roll_deg`."""
    cos, sin, camera = math.cos(math.radians(roll_deg)), math.sin(math.radians(roll_deg)), picture.world.camera
    pixels = (np.array([face.points[name] for name in POINT_NAMES]) - camera.width / 2) @ [[cos, -sin], [sin, cos]]
    pixels += camera.width / 2
    depths = picture.depths(pixels)
    if np.count_nonzero(depths) < len(depths) / 2:
        return None
    centre = picture.rays(pixels).mean(axis=0) * np.median(depths[depths > 0])
    rotation = Pose(face.yaw_deg, face.pitch_deg, face.roll_deg - roll_deg).rotation(centre / np.linalg.norm(centre))
    mean = mean_points() - mean_points().mean(axis=0)
    scale = face.box[2] / BOX_PER_EYE_DISTANCE / math.dist(mean[0], mean[1]) * centre[2] / camera.focal_px
    return FaceOnMesh(picture.camera_from_file.inverse(centre + scale * mean @ rotation.T), face.score)
