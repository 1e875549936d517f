"""One image with its labels: a line of `metadata.jsonl`, with the pixels in place of the paths."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict, overload

import numpy as np
from numpy.typing import NDArray


class FaceLabels(TypedDict):
    """The labels of one face. Positions in the image are pixels from its top-left corner."""

    head: str
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    box: list[float]  # x, y, width, height; it may reach outside the image
    face_box: NotRequired[list[float] | None]  # tight and clipped; None if the face cannot be seen
    hidden: NotRequired[float]  # the share of the face that is behind other things or outside the image
    gesture: NotRequired[str]  # the kind of a raised hand, or "none"
    occluder: NotRequired[str]  # the kind of what is put before the face, or "none"
    rotation: list[list[float]]  # with `translation`, takes head axes to camera axes
    translation: list[float]
    points: dict[str, list[float]]
    points_3d: dict[str, list[float]]  # in head axes
    visible: dict[str, bool]
    visibility: dict[str, str]  # "visible", "self", "occluded" or "outside"
    landmarks: NotRequired[list[list[float]]]  # the 68 iBUG landmarks, the jaw fixed to the skin
    landmarks_3d: NotRequired[list[list[float]]]
    landmarks_visibility: NotRequired[list[str]]
    outline: NotRequired[list[list[float]]]  # the 17 jaw landmarks, moved to the face's outline
    outline_visibility: NotRequired[list[str]]
    gaze: NotRequired[list[list[float]]]  # for the right eye and then the left: a unit vector in camera axes
    eye_openness: NotRequired[list[float]]  # for each, the gap between the lids in metres
    iris: NotRequired[list[list[list[float]]]]  # for each, the pupil's centre and four points on the iris's edge
    glance: NotRequired[str]  # in a car: what the person looks at
    drowsiness: NotRequired[float]  # in a car: from 0 to 1
    traits: NotRequired[dict[str, float]]  # age, sex, skin_tone, ...
    identity: NotRequired[list[float]]
    expression: NotRequired[dict[str, float]]


class CameraLabels(TypedDict):
    """The camera's 3 × 3 `matrix` and its `distortion` as OpenCV has them, and the image's `width` and `height`."""

    matrix: list[list[float]]
    distortion: NotRequired[list[float]]
    width: int
    height: int


class Labels(TypedDict):
    """All the labels of an image that are not per pixel."""

    camera: CameraLabels
    lights: list[dict[str, Any]]  # the fields of `Light`, the key light first
    surroundings: NotRequired[dict[str, Any]]  # see `Backdrop.labels`
    effects: dict[str, float]
    faces: list[FaceLabels]
    audit: NotRequired[dict[str, Any]]  # with task=audit: its scene, factor and level
    sequence: NotRequired[int]  # the number of the sequence that the image is a frame of
    frame: NotRequired[int]  # its place there, from 0
    time_s: NotRequired[float]  # its time since the first frame


class Sample(Labels):
    """An image with its labels, and the per-pixel ones that `labels.maps` asked for."""

    image: NDArray[np.uint8]  # (H, W, 3) sRGB, or (H, W) grey
    depth: NotRequired[NDArray[np.float32]]  # (H, W) camera z in metres
    normals: NotRequired[NDArray[np.float32]]  # (H, W, 3) in camera axes
    albedo: NotRequired[NDArray[np.uint8]]  # (H, W, 3) sRGB
    segmentation: NotRequired[NDArray[np.uint8]]  # (H, W) values of `Part`
    instances: NotRequired[NDArray[np.uint8]]  # (H, W) 1 + the index in `faces`
    correspondence: NotRequired[NDArray[np.float32]]  # (H, W, 3) the same spot on the mean head
    alpha: NotRequired[NDArray[np.uint8]]  # (H, W) the share of the pixel that shows a person, in 255ths


class Samples(Sequence[Sample]):
    """A dataset, which indexes and slices like a list."""

    @abstractmethod
    def at(self, index: int) -> Sample:
        """Return the sample at an `index` from 0 to below the length."""

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sample]: ...
    def __getitem__(self, index: int | slice) -> Sample | list[Sample]:
        indices = range(len(self))
        return [self.at(i) for i in indices[index]] if isinstance(index, slice) else self.at(indices[index])
