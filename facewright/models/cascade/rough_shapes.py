"""A rough shape, from which the refiner can start, for a face that any detector has found."""

from dataclasses import replace
from itertools import product

import numpy as np

from facewright.core.face_points import POINT_NAMES
from facewright.models.cascade.candidates import Candidates
from facewright.models.cascade.cascade import Cascade, FaceSearch
from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.stages import HierarchyStage
from facewright.models.face import Face

_CROP = Window(side_px=112, box_px=64)  # the surroundings of another detector's box
_SIZES = 0.5, 1.35  # the least and the most that our box may be, as a multiple of theirs
_MOST_SHIFT = 0.35  # of our box's centre from theirs, as a share of their size
_FRONTAL_DEG = 20


def rough_shape(cascade: Cascade, image: Pyramid, face: Face) -> Shapes:
    """The one shape of a `face` in an `image`. What the face does not say, the `cascade` estimates."""
    if not face.points.keys() >= set(POINT_NAMES):
        return _search_box(cascade, image, face)
    shape = Shapes.of_faces([face])
    if not shape.poses.any():  # it either looks straight ahead or comes from a model that gives no pose
        means = _mean_shapes(cascade, shape.frames(), [1], [0])
        nearest = means[np.linalg.norm(means.points - shape.points, axis=2).sum(axis=1).argmin(keepdims=True)]
        if abs(nearest.poses[0, 0]) > _FRONTAL_DEG:
            return replace(shape, poses=nearest.poses)
    return shape


def _search_box(cascade: Cascade, image: Pyramid, face: Face) -> Shapes:
    """The best-scoring shape in the face's box, among the cascade's own candidates there and the aligned mean faces.

    The mean faces make sure of an answer for a face that the scan misses.
    """
    x, y, width, height = face.box
    centre, size = np.array([[x + width / 2, y + height / 2]]), max(np.sqrt(abs(width * height)), 1)
    box = Frames(centre, np.array([size]), np.radians([face.roll_deg]), np.zeros(1, bool))
    middle = Frames(np.full((1, 2), _CROP.side_px / 2), np.array([_CROP.box_px], float), np.zeros(1), box.mirrored)
    search = FaceSearch(cascade, Pyramid(_CROP.cut(image, box)[0]), _SIZES[0] * _CROP.box_px, -np.inf)

    means, score = _mean_shapes(cascade, middle, [0.7, 0.95], [-0.35, 0, 0.35]), HierarchyStage()
    aligned = Candidates.join(score([Candidates(means, np.zeros(len(means)))], search))
    scanned = cascade.run(search.image, search.min_face, search.threshold, last=HierarchyStage)
    found = Candidates.join(score([Candidates.join([aligned, *scanned])], search))

    shifts = np.linalg.norm(found.shapes.centres - middle.centres, axis=1) / _CROP.box_px
    sizes = found.shapes.sizes / _CROP.box_px
    fits = (shifts < _MOST_SHIFT) & (_SIZES[0] < sizes) & (sizes < _SIZES[1])
    each = np.zeros(len(sizes), int)
    shapes = Shapes.decode(box[each], found.shapes.encode(middle[each]))
    scores = found.scores.copy()  # a candidate loses a unit for each quarter of the box, or 45°, that it disagrees by
    for name in face.points.keys() & set(POINT_NAMES):
        distances = np.linalg.norm(shapes.points[:, POINT_NAMES.index(name)] - face.points[name], axis=1)
        scores -= 4 * distances / size / len(face.points)
    if face.yaw_deg:
        scores -= np.abs(shapes.poses[:, 0] - face.yaw_deg) / 45
    return shapes[np.lexsort((scores, fits))[-1:]]


def _mean_shapes(cascade: Cascade, frame: Frames, zooms: list[float], turns_rad: list[float]) -> Shapes:
    """Each view's mean face, looking either way, in one `frame` that is scaled and turned by each of these."""
    window, shapes = cascade.window, []
    for view, mirrored, zoom, turn in product(cascade.views, (False, True), zooms, turns_rad):
        yaw_deg = sum(view.yaw_deg) / 2
        if yaw_deg or not mirrored:
            own = Frames(frame.centres, frame.sizes * zoom, frame.angles + turn, np.array([mirrored]))
            points = own.to_image((view.mean_points[None] - window.side_px / 2) / window.box_px)
            shapes.append(Shapes(points, own.sizes, np.array([[yaw_deg * own.signs[0], 0, np.degrees(own.angles[0])]])))
    return Shapes.join(shapes)
