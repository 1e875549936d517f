"""What a gallery learns from: windows at each of its scales, and embeddings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.core.parallel import ordered_map
from facewright.core.threads import progress
from facewright.core.vectors import normalised
from facewright.media.images import grey
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.windows import Windows
from facewright.models.embeddings import embeddings
from facewright.models.face import Face
from facewright.models.identification.component_identifier import face_windows
from facewright.models.identification.lighting import evenness
from facewright.models.pipeline import foreign_parts
from facewright.models.protocols import Embedder
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.fitting.face_crop import BOX_PX, SIDE_PX, FaceCrop
from facewright.train.identification.misfiled import Portraits
from facewright.train.identification.people import Person
from facewright.train.identification.sampling import WindowSampler

_EMBEDDED_EVERY = 4  # renders of a person; they say less to an embedding than the photos do
_FEW_STRANGERS, _TASK_SIZE = 128, 192


@dataclass(frozen=True, eq=False)
class Examples:
    """Some faces: their `windows` at each scale, and the (N, D) unit `vectors` of all or some of them."""

    windows: tuple[Windows, ...]
    vectors: NDArray[np.float32]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The examples of all the `parts`, in order."""
        scales = zip(*(part.windows for part in parts), strict=True)
        return cls(tuple(Windows.join(list(own)) for own in scales), np.concatenate([part.vectors for part in parts]))


@dataclass(frozen=True, eq=False)
class PersonExamples:
    """The examples from one person's `photos` and from their `renders`. One of the two may be None."""

    photos: Examples | None
    renders: Examples | None

    def windows(self, scale: int) -> Windows:
        """All their windows at the `scale` with this index."""
        return Windows.join([part.windows[scale] for part in (self.photos, self.renders) if part])


@dataclass(frozen=True, eq=False)
class ExampleSampler:
    """Makes the examples of people and of strangers.

    Attributes:
        window_sampler: Renders the faces, and places their points.
        embedder: Makes the vectors.
        windows: The window of each scale. Only the first takes the photos' mirror images too, since fine detail
            differs between the sides of a face. With none, no head is fitted and few faces are rendered.
    """

    window_sampler: WindowSampler
    embedder: Embedder
    windows: tuple[Window, ...]

    @property
    def is_foreign(self) -> bool:
        """Whether it holds an object of the user's own, which must stay in this process."""
        return bool(foreign_parts(self.window_sampler.detector) or foreign_parts(self.embedder))

    def portraits(self, face_crops: Sequence[FaceCrop]) -> Portraits:
        """The portraits of one or more `face_crops`."""
        return Portraits(
            self._vectors((face_crop.image, _face_in(face_crop)) for face_crop in face_crops),
            np.abs([face_crop.pose.yaw_deg for face_crop in face_crops]),
            np.array([evenness(face_crop.image, face_crop.keypoints[: len(POINT_NAMES)]) for face_crop in face_crops]),
        )

    def of_strangers(self, jobs: int | None) -> Examples:
        """The strangers' examples, made by `jobs` workers."""
        scene = self.window_sampler.scene
        indices = range(len(scene))[:: 1 if self.windows else max(len(scene) // _FEW_STRANGERS, 1)]
        tasks = [indices[start : start + _TASK_SIZE] for start in range(0, len(indices), _TASK_SIZE)]
        work = ordered_map(partial(self._of_renders, scene, every=1), tasks, jobs if len(tasks) > 2 else 1)
        return Examples.join(list(progress(work, "strangers", len(tasks))))

    def of_person(self, person: Person, face_crops: Sequence[FaceCrop], vectors: NDArray[np.float32]) -> PersonExamples:
        """The examples of a `person`: from their mesh, or else from `face_crops` that have these `vectors`."""
        datasets = self.window_sampler.renders_of(person, face_crops) if self.windows or person.meshes else ()
        renders = [self._of_renders(dataset, range(len(dataset)), _EMBEDDED_EVERY) for dataset in datasets]
        windows = (
            self.window_sampler.warps_of(face_crops, window, mirrored=not k) for k, window in enumerate(self.windows)
        )
        return PersonExamples(
            Examples(tuple(windows), vectors) if face_crops else None, Examples.join(renders) if renders else None
        )

    def _of_renders(self, dataset: RenderedDataset, indices: range, every: int) -> Examples:
        parts = []
        for images, faces, _ in self.window_sampler.placed(dataset, indices, in_color=True):
            pyramids, shapes = [Pyramid(grey(image)) for image in images], Shapes.of_faces(faces)
            windows = tuple(face_windows(pyramids, shapes, window) for window in self.windows)
            parts.append(Examples(windows, self._vectors(zip(images[::every], faces[::every], strict=True))))
        return Examples.join(parts)

    def _vectors(self, faces: Iterable[tuple[NDArray[np.uint8], Face]]) -> NDArray[np.float32]:
        return normalised(np.array([embeddings(self.embedder, image, [face])[0] for image, face in faces]))


def _face_in(face_crop: FaceCrop) -> Face:
    corner, pose, rows = (SIDE_PX - BOX_PX) / 2, face_crop.pose, tuple(map(tuple, face_crop.keypoints.tolist()))
    points, landmarks = dict(zip(POINT_NAMES, rows, strict=False)), rows[len(POINT_NAMES) :]
    return Face((corner, corner, BOX_PX, BOX_PX), 0, pose.yaw_deg, pose.pitch_deg, pose.roll_deg, points, landmarks)
