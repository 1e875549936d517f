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
    """In our pixels, where (0, 0) is the image's top-left corner."""

    labels: FaceLabels
    box: Box
    box_in_image: Box
    keypoints: list[tuple[float, float, str]]  # x, y, visibility


@dataclass(frozen=True)
class KeypointScheme:
    """A choice of keypoints."""

    names: tuple[str, ...]
    mirrored: tuple[int, ...]  # for each keypoint, the one that takes its place in a mirrored image
    links: tuple[tuple[int, int], ...] = ()  # pairs to draw lines between
    sources: tuple[str, ...] = ()  # lists in the labels, each replacing the start of the last; none for named points

    def faces(self, record: Mapping[str, Any]) -> Iterator[KeypointFace]:
        """The faces that show at least one of their reference points."""
        width, height = record["camera"]["width"], record["camera"]["height"]
        for labels in record["faces"]:
            x, y, across, down = labels["box"]
            inside = max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)
            if any(labels["visible"].values()) and inside[0] < inside[2] and inside[1] < inside[3]:
                yield KeypointFace(labels, (x, y, x + across, y + down), inside, self._keypoints(labels))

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
    """The 14 reference points, then any that a config or a sidecar added. One with no twin mirrors to itself."""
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
