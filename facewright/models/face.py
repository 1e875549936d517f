"""What every model gives back: a face."""

from dataclasses import dataclass, field

from facewright.core.errors import InputError

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # x, y, width, height
SMALLEST_FACE_PX = 8  # that can be searched for


def check_min_face(min_face: float) -> None:
    """Refuse a search for boxes from `min_face` pixels, if that is too small."""
    if not min_face >= SMALLEST_FACE_PX:
        raise InputError(f"the smallest face must be at least {SMALLEST_FACE_PX} pixels, not {min_face:g}")


@dataclass(frozen=True)
class Face:
    """A face in an image, in pixels from the image's top-left corner. What a model does not give stays empty.

    Attributes:
        box: A square around the 14 points. It may reach outside the image.
        score: How sure the detector is. 0 is a good threshold.
        yaw_deg: Positive when the nose turns to the image's right.
        pitch_deg: Positive when the nose turns up.
        roll_deg: Positive when the face leans clockwise.
        points: The 14 reference points, by name.
        landmarks: The 68 iBUG landmarks.
        face_box: The tight box, from chin to hairline and from cheek to cheek.
        outline: The 17 jaw landmarks on the face's outline, for a model whose `landmarks` keep to the skin.
        uncertainty: The expected error in pixels of each of the `points`, the `landmarks` and the `outline`.
        embedding: A unit vector that is alike for the photos of one person.
    """

    box: Box
    score: float
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0
    points: dict[str, Point] = field(default_factory=dict)
    landmarks: tuple[Point, ...] = ()
    face_box: Box | None = field(default=None, kw_only=True)
    outline: tuple[Point, ...] = field(default=(), kw_only=True)
    uncertainty: dict[str, tuple[float, ...]] = field(default_factory=dict, kw_only=True)
    embedding: tuple[float, ...] = field(default=(), kw_only=True)

    @property
    def outlined_landmarks(self) -> tuple[Point, ...]:
        """The 68 landmarks as people mark them on a photo, with the jaw on the face's outline."""
        return (*self.outline, *self.landmarks[len(self.outline) :])


@dataclass(frozen=True)
class Candidate:
    """Someone whom a face may show, by `name`. The face is named if the best `score` is 0 or more."""

    name: str
    score: float


@dataclass(frozen=True)
class NamedFace(Face):
    """A face with its `name`, which is None for a stranger, and with all its `candidates`, best first."""

    name: str | None = None
    candidates: tuple[Candidate, ...] = ()
