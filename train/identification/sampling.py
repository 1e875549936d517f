"""The windows that the identifier learns from: renders of heads, and people's photos."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.cache import key_of
from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_POINTS
from facewright.core.limits import Share, Within
from facewright.core.parallel import ordered_map
from facewright.core.streams import stream
from facewright.core.threads import progress
from facewright.media.augment.occlusion import cover
from facewright.media.augment.photometric import tone_curve
from facewright.media.images import grey
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.windows import Windows
from facewright.models.detector import Detector
from facewright.models.face import Face
from facewright.models.identification.component_identifier import face_windows
from facewright.models.pipeline import place_landmarks_batch
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import FaceLabels, Sample
from facewright.synth.fitting.face_crop import BOX_PX, SIDE_PX, FaceCrop
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.scene.parameter import Normal
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import Sweep
from facewright.train.identification.people import Person
from facewright.train.identification.photo_subjects import best_views

_FRONTAL_DEG = 20  # a photo that is turned further is mirrored too
_FURTHEST_DEG = 68  # renders centre within this
_BATCH, _TASK_SIZE = 64, 192


@dataclass(frozen=True)
class SamplingSettings:
    """How the windows of each person are made. `conf/identifier/default.yaml` explains each setting."""

    window: Window
    renders: int
    warps: Annotated[int, Within(2)]
    tone: Share
    patch: Share


@dataclass(frozen=True, eq=False)
class NamedWindows:
    """N `windows` of faces, and the (N,) `names` of the people whom they show."""

    windows: Windows
    names: NDArray[np.str_]

    def by_name(self) -> dict[str, Windows]:
        """Each person's windows."""
        return {name: self.windows[self.names == name] for name in np.unique(self.names).tolist()}


class PlacedFaces(NamedTuple):
    """N rendered `faces` with their points, each one's image in `images`, and the (N,) `names` of whom they show."""

    images: list[NDArray[np.uint8]]
    faces: list[Face]
    names: NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class _SingleHead:
    """A population of one."""

    given: Head
    size = 1
    fingerprint = ""

    def head(self, index: int, look: Look) -> Head:
        return self.given


@dataclass(frozen=True, eq=False)
class WindowSampler:
    """Makes the windows of people and of strangers.

    Attributes:
        detector: Finds the faces in photos, and places the points on renders.
        scene: Renders of built-in strangers. A person's renders differ from these only in the head and the yaw.
        settings: How many windows to make, and how to augment them.
    """

    detector: Detector
    scene: RenderedDataset
    settings: SamplingSettings

    def strangers_key(self, detector_key: str) -> str:
        """A digest of all that the strangers' windows depend on, given the detector's digest `detector_key`."""
        return key_of(
            detector_key, self.scene.fingerprint, self.settings.window, self.settings.tone, self.settings.patch
        )

    def people_key(self, detector_key: str) -> str:
        """As `strangers_key`, for a person's windows less their own files. The number of strangers plays no part."""
        scene = replace(self.scene, sweep=replace(self.scene.sweep, count=1))
        return key_of(detector_key, scene.fingerprint, self.settings)

    def of_renders(self, dataset: RenderedDataset, jobs: int | None, title: str) -> NamedWindows:
        """A window of every face in the `dataset`, made by `jobs` workers under a progress bar with this `title`."""
        tasks = [range(len(dataset))[start : start + _TASK_SIZE] for start in range(0, len(dataset), _TASK_SIZE)]
        work = ordered_map(partial(self._cut_windows, dataset), tasks, jobs if len(tasks) > 2 else 1, portable=True)
        return _joined(list(progress(work, title, len(tasks))))

    def of_strangers(self, jobs: int | None) -> Windows:
        """The strangers' windows, made by `jobs` workers. Each is followed by its mirror image."""
        return with_mirror_images(self.of_renders(self.scene, jobs, "strangers").windows)

    def of_person(self, person: Person, face_crops: Sequence[FaceCrop]) -> Windows:
        """The windows of a `person`: from their mesh, or else from the `face_crops` of their photos."""
        parts = [self.warps_of(face_crops, self.settings.window, mirrored=True)] if face_crops else []
        parts += [self._cut_windows(own, range(len(own))).windows for own in self.renders_of(person, face_crops)]
        return Windows.join(parts)

    def warps_of(self, face_crops: Sequence[FaceCrop], window: Window, mirrored: bool) -> Windows:
        """Jittered cuts of this `window` from the `face_crops`, and if `mirrored` from their mirror images too."""
        sides = (False, True) if mirrored else (False,)
        return Windows.join([self._jittered(face_crop, side, window) for face_crop in face_crops for side in sides])

    def renders_of(self, person: Person, face_crops: Sequence[FaceCrop]) -> Iterator[RenderedDataset]:
        """Datasets that show a `person`'s mesh, or else a head that is fitted to the `face_crops` of their photos.

        Each of the latter is near one photo's own pose and textured from that photo, since blending loses detail.
        """
        if person.meshes:
            yield self._showing(person.meshes.head(0, Look()), self.scene.scene, 0, self.settings.renders)
        elif self.settings.renders:
            fitted = best_views(face_crops)
            head_fit, yaws = HeadFit.fit(fitted), [face_crop.pose.yaw_deg for face_crop in fitted]
            views = [(k, sign) for k, yaw in enumerate(yaws) for sign in ((1,) if abs(yaw) < _FRONTAL_DEG else (1, -1))]
            shares = np.array([np.interp(abs(yaws[k]), (10, 45, 80), (1, 0.6, 0.15)) for k, _ in views])
            spread = 20 if len(fitted) == 1 else 14
            for seed, ((k, sign), share) in enumerate(zip(views, shares / shares.sum(), strict=True)):
                middle = min(max(sign * yaws[k], -_FURTHEST_DEG), _FURTHEST_DEG)
                scene = self.scene.scene.having("pose", "yaw_deg", Normal(middle, spread, Within(-90, 90), False))
                head = head_fit.head("", main_photo=k, mirrored=sign < 0)
                yield self._showing(head, scene, seed, max(round(share * self.settings.renders), 1))

    def _showing(self, head: Head, scene: Scene, seed: int, count: int) -> RenderedDataset:
        """Everyone gets the same draws, so that nobody is known by their lights."""
        cast, sweep = replace(self.scene.cast, population=_SingleHead(head), count=1), self.scene.sweep
        cells = scene.cells("head"), scene.cells("view"), scene.cells("image")
        sweep = Sweep(cells, 1, sweep.images_per_head, count, sweep.seed + 1 + seed)
        return replace(self.scene, scene=scene, cast=cast, sweep=sweep)

    def placed(self, dataset: RenderedDataset, indices: range, in_color: bool = False) -> Iterator[PlacedFaces]:
        """The faces of the `dataset` at these `indices`, in batches. Their images are grey unless `in_color`.

        Their points are where the landmark model puts them, as they will be on photos.
        """
        is_empty = True
        for start in range(0, len(indices), _BATCH):
            images, labels = [], []
            for index in indices[start : start + _BATCH]:
                if (sample := dataset[index])["faces"]:
                    images += [self._augmented(sample, in_color, dataset.sweep.seed, index)] * len(sample["faces"])
                    labels += sample["faces"]
            if labels:
                is_empty, faces = False, place_landmarks_batch(self.detector, images, list(map(_as_face, labels)))
                yield PlacedFaces(images, faces, np.array([face["head"] for face in labels], str))
        if is_empty:
            raise InputError(
                "the identifier has no rendered face to learn from: see identifier.renders and crowd.faces"
            )

    def _cut_windows(self, dataset: RenderedDataset, indices: range) -> NamedWindows:
        parts = []
        for images, faces, names in self.placed(dataset, indices):
            windows = face_windows(list(map(Pyramid, images)), Shapes.of_faces(faces), self.settings.window)
            parts.append(NamedWindows(windows, names))
        return _joined(parts)

    def _augmented(self, sample: Sample, in_color: bool, *keys: int) -> NDArray[np.uint8]:
        """The image, perhaps with a camera's tone curve, and with a patch over part of the first face."""
        rng, box = stream("wear", *keys), np.array(sample["faces"][0]["box"])
        image = sample["image"] if in_color else grey(sample["image"])
        (left, top), (right, bottom) = np.maximum([box[:2] + 0.25 * box[2:], box[:2] + 0.75 * box[2:]], 0).astype(int)
        white = (image[top:bottom, left:right].max(initial=0) + 1.0) / rng.uniform(0.75, 1.1)
        gamma = 2.2 ** rng.random()
        if stream("tone", *keys).random() < self.settings.tone:
            image = tone_curve(image, gamma, white)
        if rng.random() < self.settings.patch:
            size = box[2:] * rng.uniform(0.1, 0.35, 2)
            corner = np.maximum(box[:2] + rng.random(2) * (box[2:] - size), 0).astype(int)
            image = cover(image, corner, size.astype(int), int(rng.integers(256)))
        return image

    def _jittered(self, face_crop: FaceCrop, mirrored: bool, window: Window) -> Windows:
        image, points, rng = grey(face_crop.image), face_crop.keypoints[:14] - SIDE_PX / 2, stream("warp", mirrored)
        if mirrored:
            image, points = image[:, ::-1].copy(), points[MIRRORED_POINTS] * (-1, 1)
        count = self.settings.warps
        jitters = rng.normal(0, 0.007 * BOX_PX, (count, 15, 2))
        points = SIDE_PX / 2 + points + jitters[:, 1:] + jitters[:, :1]
        shapes = Shapes(points, BOX_PX * np.exp(rng.normal(0, 0.025, count)), np.zeros((count, 3)))
        return face_windows(Pyramid(image), shapes, window)


def with_mirror_images(windows: Windows) -> Windows:
    """The `windows`, each followed by its mirror image."""
    return windows[np.repeat(np.arange(len(windows)), 2)].half_mirrored()


def _as_face(labels: FaceLabels) -> Face:
    (x, y, width, height), points = labels["box"], {name: (x, y) for name, (x, y) in labels["points"].items()}
    return Face((x, y, width, height), 0.0, labels["yaw_deg"], labels["pitch_deg"], labels["roll_deg"], points)


def _joined(parts: list[NamedWindows]) -> NamedWindows:
    return NamedWindows(Windows.join([part.windows for part in parts]), np.concatenate([part.names for part in parts]))
