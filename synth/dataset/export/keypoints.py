"""A record's faces as boxes with ordered keypoints, which is how other formats see them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_LANDMARKS, POINT_NAMES, mirrored_name
from facewright.synth.dataset.landmark_lines import LANDMARK_LINES
from facewright.synth.dataset.sample import FaceLabels

Box = tuple[float, float, float, float]  # left, top, right, bottom
LACKING = "lacking"  # the state of a point that only other heads have
FLAGS = {LACKING: 0, "outside": 0, "self": 1, "occluded": 1, "visible": 2}  # COCO's visibility, which YOLO shares


@dataclass(frozen=True)
class KeypointFace:
    """One face, in pixels from the image's top-left corner.

    Attributes:
        labels: All its labels.
        box: The chosen box, which may reach outside the image.
        box_in_image: That box, clipped to the image.
        is_truncated: Whether the image's edge cuts the box.
        keypoints: Each keypoint's x, y and visibility.
    """

    labels: FaceLabels
    box: Box
    box_in_image: Box
    is_truncated: bool
    keypoints: list[tuple[float, float, str]]


@dataclass(frozen=True)
class KeypointScheme:
    """A choice of keypoints and of a box.

    Attributes:
        names: The keypoints' names, in order.
        mirrored: For each keypoint, the one that takes its place in a mirrored image.
        links: The pairs to draw lines between.
        sources: Lists in the labels, each of which replaces the start of the last. Named points have none.
        is_tight: Whether the box is `face_box` rather than `box`.
    """

    names: tuple[str, ...]
    mirrored: tuple[int, ...]
    links: tuple[tuple[int, int], ...] = ()
    sources: tuple[str, ...] = ()
    is_tight: bool = False

    def faces(self, record: Mapping[str, Any]) -> Iterator[KeypointFace]:
        """Yield the faces of a `record` that have a `face_box`, or with the square box those that show a point."""
        width, height = record["camera"]["width"], record["camera"]["height"]
        for labels in record["faces"]:
            if (written := self._box(labels)) is None:
                continue
            x, y, across, down = written
            box = x, y, x + across, y + down
            inside = max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)
            touches_edge = min(x, y, width - box[2], height - box[3]) < 0.01  # a tight box has been clipped already
            if inside[0] < inside[2] and inside[1] < inside[3]:
                is_truncated = touches_edge if self.is_tight else box != inside
                yield KeypointFace(labels, box, inside, is_truncated, self._keypoints(labels))

    def _box(self, face: Mapping[str, Any]) -> list[float] | None:
        if not self.is_tight:
            return face["box"] if any(face["visible"].values()) else None
        if "face_box" not in face:
            raise InputError("this dataset's faces have no face_box; export their box, or render the dataset anew")
        return face["face_box"]

    def _keypoints(self, face: Mapping[str, Any]) -> list[tuple[float, float, str]]:
        if not self.sources:
            points, states = face["points"], face["visibility"]
            return [(*points[name], states[name]) if name in points else (0, 0, LACKING) for name in self.names]
        keypoints: list[tuple[float, float, str]] = []
        for source in self.sources:
            if not face.get(source):
                raise InputError(f"the head {face['head']} has no {source} in this dataset; export the 14 points")
            pairs = zip(face[source], face[f"{source}_visibility"], strict=True)
            keypoints[: len(face[source])] = [(x, y, state) for (x, y), state in pairs]
        return keypoints


_NUMBERS = tuple(f"{index:02d}" for index in range(len(MIRRORED_LANDMARKS)))
_LINKS = tuple(pair for line in LANDMARK_LINES for pair in pairwise(line))


def named_points(records: Iterable[Mapping[str, Any]]) -> KeypointScheme:
    """Return the 14 reference points, then any others in the `records`. One with no twin mirrors to itself."""
    found = (name for record in records for face in record["faces"] for name in face["points"])
    places = {name: place for place, name in enumerate(dict.fromkeys(chain(POINT_NAMES, found)))}
    return KeypointScheme(
        tuple(places), tuple(places.get(mirrored_name(name), place) for name, place in places.items())
    )


SCHEMES = {
    "14": named_points([]),
    "68": KeypointScheme(_NUMBERS, MIRRORED_LANDMARKS, _LINKS, ("landmarks",)),
    "68-outline": KeypointScheme(_NUMBERS, MIRRORED_LANDMARKS, _LINKS, ("landmarks", "outline")),
}
