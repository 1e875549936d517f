"""The windows that the identifier learns from: renders of heads, and people's photos."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_POINTS
from facewright.core.limits import Within
from facewright.core.parallel import ordered_map
from facewright.core.streams import stream
from facewright.core.threads import progress
from facewright.media.augment.occlusion import cover
from facewright.media.augment.photometric import tone_curve
from facewright.media.images import grey
from facewright.models.cascade.detector import Detector
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.windows import Windows
from facewright.models.identification.identifier import face_windows
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.fitting.face_crop import BOX_PX, SIDE_PX, FaceCrop
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.scene.parameter import Normal
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import Sweep
from facewright.train.identification.people import Person
from facewright.train.identification.photo_subjects import best_views
from facewright.train.stages import key_of

_FRONTAL_DEG = 20  # a photo that is turned further is mirrored too
_FURTHEST_DEG = 68  # renders centre within this
_BATCH, _TASK = 64, 192


@dataclass(frozen=True)
class SamplingSettings:
    """What is made of each person. `conf/identifier/default.yaml` explains the numbers."""

    window: Window
    renders: int
    warps: int
    tone: float
    patch: float

    def __post_init__(self) -> None:
        if self.warps < 2 or not (0 <= self.tone <= 1 and 0 <= self.patch <= 1):
            raise InputError("warps must be 2 or more, and tone and patch are chances from 0 to 1")


@dataclass(frozen=True, eq=False)
class NamedWindows:
    windows: Windows
    names: NDArray[np.str_]  # (N,)

    def by_name(self) -> dict[str, Windows]:
        return {name: self.windows[self.names == name] for name in np.unique(self.names).tolist()}


@dataclass(frozen=True, eq=False)
class _Only:
    """A population of one."""

    given: Head
    size = 1
    fingerprint = ""

    def head(self, index: int, look: Look) -> Head:
        return self.given


@dataclass(frozen=True, eq=False)
class WindowSampler:
    detector: Detector
    scene: RenderedDataset  # of built-in strangers; a person's renders differ in the head and the yaw
    settings: SamplingSettings

    def strangers_key(self, detector_key: str) -> str:
        """A digest of all that the strangers' windows depend on."""
        return key_of(
            detector_key, self.scene.fingerprint, self.settings.window, self.settings.tone, self.settings.patch
        )

    def people_key(self, detector_key: str) -> str:
        """The same for a person's windows, less their own files. The number of strangers plays no part."""
        scene = replace(self.scene, sweep=replace(self.scene.sweep, count=1))
        return key_of(detector_key, scene.fingerprint, self.settings)

    def of_renders(self, dataset: RenderedDataset, jobs: int | None, title: str) -> NamedWindows:
        tasks = [range(len(dataset))[start : start + _TASK] for start in range(0, len(dataset), _TASK)]
        work = ordered_map(partial(self._located, dataset), tasks, jobs if len(tasks) > 2 else 1, portable=True)
        return _joined(list(progress(work, title, len(tasks))))

    def of_strangers(self, jobs: int | None) -> Windows:
        """Each is followed by its mirror image, which costs no render."""
        windows = self.of_renders(self.scene, jobs, "strangers").windows
        return windows[np.repeat(np.arange(len(windows)), 2)].half_mirrored()

    def of_person(self, person: Person, face_crops: Sequence[FaceCrop]) -> Windows:
        """From their mesh, or else from the sittings of their photos."""
        if person.meshes:
            return self._starring(person.meshes.head(0, Look()), self.scene.scene, 0, self.settings.renders)
        return self._of_photos(face_crops)

    def _of_photos(self, face_crops: Sequence[FaceCrop]) -> Windows:
        """Each render is near one photo's own pose and textured from that photo, since blending loses detail."""
        parts = [self._warped(face_crop, mirrored) for face_crop in face_crops for mirrored in (False, True)]
        if self.settings.renders:
            fitted = best_views(face_crops)
            head_fit, yaws = HeadFit.fit(fitted), [face_crop.pose.yaw_deg for face_crop in fitted]
            views = [(k, sign) for k, yaw in enumerate(yaws) for sign in ((1,) if abs(yaw) < _FRONTAL_DEG else (1, -1))]
            shares = np.array([np.interp(abs(yaws[k]), (10, 45, 80), (1, 0.6, 0.15)) for k, _ in views])
            spread = 20 if len(fitted) == 1 else 14
            for seed, ((k, sign), share) in enumerate(zip(views, shares / shares.sum(), strict=True)):
                middle = min(max(sign * yaws[k], -_FURTHEST_DEG), _FURTHEST_DEG)
                scene = self.scene.scene.having("pose", "yaw_deg", Normal(middle, spread, Within(-90, 90), False))
                head = head_fit.head("", favourite=k, mirrored=sign < 0)
                parts.append(self._starring(head, scene, seed, max(round(share * self.settings.renders), 1)))
        return Windows.join(parts)

    def _starring(self, head: Head, scene: Scene, seed: int, count: int) -> Windows:
        """Everyone gets the same draws, so that nobody is known by their lights."""
        cast, sweep = replace(self.scene.cast, population=_Only(head), count=1), self.scene.sweep
        cells = scene.cells("head"), scene.cells("view"), scene.cells("image")
        sweep = Sweep(cells, 1, sweep.images_per_head, count, sweep.seed + 1 + seed)
        return self._located(replace(self.scene, scene=scene, cast=cast, sweep=sweep), range(count)).windows

    def _located(self, dataset: RenderedDataset, indices: range) -> NamedWindows:
        """Windows cut where the detector's refiner puts the points, as it will on photos."""
        parts = []
        for start in range(0, len(indices), _BATCH):
            images, faces = [], []
            for index in indices[start : start + _BATCH]:
                if (sample := dataset[index])["faces"]:
                    images += [Pyramid(self._worn(sample, dataset.sweep.seed, index))] * len(sample["faces"])
                    faces += sample["faces"]
            if faces:
                shapes = self.detector.refiner(images, Shapes.of(faces)) if self.detector.refiner else Shapes.of(faces)
                names = np.array([face["head"] for face in faces], str)
                parts.append(NamedWindows(face_windows(images, shapes, self.settings.window), names))
        if not parts:
            raise InputError(
                "the identifier has no rendered face to learn from: see identifier.renders and crowd.faces"
            )
        return _joined(parts)

    def _worn(self, sample: Sample, *keys: int) -> NDArray[np.uint8]:
        """Perhaps with a camera's tone curve, and a patch over part of the first face."""
        rng, image, box = stream("wear", *keys), grey(sample["image"]), np.array(sample["faces"][0]["box"])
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

    def _warped(self, face_crop: FaceCrop, mirrored: bool) -> Windows:
        image, points, rng = grey(face_crop.image), face_crop.marks[:14] - SIDE_PX / 2, stream("warp", mirrored)
        if mirrored:
            image, points = image[:, ::-1].copy(), points[MIRRORED_POINTS] * (-1, 1)
        count = self.settings.warps
        jitters = rng.normal(0, 0.007 * BOX_PX, (count, 15, 2))
        points = SIDE_PX / 2 + points + jitters[:, 1:] + jitters[:, :1]
        shapes = Shapes(points, BOX_PX * np.exp(rng.normal(0, 0.025, count)), np.zeros((count, 3)))
        return face_windows(Pyramid(image), shapes, self.settings.window)


def _joined(parts: list[NamedWindows]) -> NamedWindows:
    return NamedWindows(Windows.join([part.windows for part in parts]), np.concatenate([part.names for part in parts]))
