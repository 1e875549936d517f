"""What the detector and the identifier give back."""

from dataclasses import dataclass

Point = tuple[float, float]
SMALLEST_FACE_PX = 8  # that can be searched for


@dataclass(frozen=True)
class Face:
    """A face in an image, in pixels from the image's top-left corner."""

    box: tuple[float, float, float, float]  # x, y, width, height; it may reach outside the image
    score: float  # 0 is a good threshold
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    points: dict[str, Point]  # the 14 reference points
    landmarks: tuple[Point, ...] = ()  # the 68 iBUG landmarks, where the detector has learned them


@dataclass(frozen=True)
class Candidate:
    name: str
    score: float  # a face is named at 0 or more


@dataclass(frozen=True)
class NamedFace(Face):
    name: str | None = None  # None for a stranger
    candidates: tuple[Candidate, ...] = ()  # best first
