"""A picture by which to check a mesh's points and landmarks."""

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.synth.scene.pose import Pose
from facewright.train.annotation.close_views import MeshAnnotation
from facewright.train.annotation.viewer import MeshViewer, with_shading

_SIDE_PX = 560
_YAWS_DEG = -45, 0, 45
_POINT, _LANDMARK = (255, 60, 142), (46, 230, 107)
_HIDDEN_M = 0.008  # a point so far behind the surface is not drawn
_BITS = 4  # of fractions in OpenCV's coordinates


def check_sheet(found: MeshAnnotation) -> NDArray[np.uint8]:
    """Three views of what was `found`, with the reference points in pink and the landmarks in green."""
    viewer, images = MeshViewer.facing(with_shading(found.mesh), found.points), []
    for yaw_deg in _YAWS_DEG:
        picture = viewer.picture(Pose(yaw_deg), _SIDE_PX)
        image, pixels = picture.image(), picture.pixels(found.keypoints)
        depths = picture.depths(pixels)
        shown = (depths == 0) | (picture.camera_from_file(found.keypoints)[:, 2] < depths + _HIDDEN_M)
        for index in np.flatnonzero(shown)[::-1]:
            radius, color = (3, _POINT) if index < len(POINT_NAMES) else (2, _LANDMARK)
            centre = np.rint((pixels[index] - 0.5) * 2**_BITS).astype(int).tolist()
            cv2.circle(image, centre, radius << _BITS, color, cv2.FILLED, cv2.LINE_AA, _BITS)
        images.append(image)
    return np.hstack(images)
