"""The windows that the identifier learns one person from: renders of their head, and their photos."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.fitting.likeness import Likeness
from facewright.synth.fitting.sitting import BOX_PX, SIDE_PX, Sitting
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.scene.parameter import Uniform
from facewright.synth.scene.scene import Scene
from facewright.synth.streams import stream
from facewright.train.components.windows import Windows
from facewright.train.detection.detector import Detector
from facewright.train.detection.frames import MIRRORED_POINTS, Shapes
from facewright.train.detection.pyramid import Pyramid, Window
from facewright.train.identification.identifier import face_windows
from facewright.train.samples import grey

_BEST_YAWS_DEG = 0, 45, 85  # the views that a head is fitted to, if there is a choice
_FRONTAL_DEG, _FURTHEST_DEG = (
    20,
    68,
)  # a photo turned further than the first is mirrored too; renders centre within the second
_BATCH = 64


@dataclass(frozen=True, eq=False)
class _Only:
    """A population of one."""

    given: Head
    size = 1
    fingerprint = ""

    def head(self, index: int, look: Look) -> Head:
        return self.given


@dataclass(frozen=True, eq=False)
class Studio:
    """`conf/enroll.yaml` explains the numbers."""

    detector: Detector
    scene: RenderedDataset  # of built-in strangers; a person's renders differ in the head and the yaw
    window: Window
    renders: int
    warps: int
    patch: float

    def of_strangers(self, indices: range) -> Windows:
        return self._located(self.scene, indices)

    def of_head(self, head: Head) -> Windows:
        return self._located(self._starring(head, self.scene.scene, 0), range(max(self.renders, 1)))

    def of_photos(self, sittings: Sequence[Sitting]) -> Windows:
        """Each render is near one photo's own pose and textured from that photo, since blending loses detail."""
        parts = [self._warped(sitting, mirrored) for sitting in sittings for mirrored in (False, True)]
        if self.renders:
            fitted = _best_views(sittings)
            likeness, yaws = Likeness.fit(fitted), [sitting.pose.yaw_deg for sitting in fitted]
            views = [(k, sign) for k, yaw in enumerate(yaws) for sign in ((1,) if abs(yaw) < _FRONTAL_DEG else (1, -1))]
            shares = np.array([np.interp(abs(yaws[k]), (10, 45, 80), (1, 0.6, 0.15)) for k, _ in views])
            reach = 40 if len(fitted) == 1 else 25
            for seed, ((k, sign), share) in enumerate(zip(views, shares / shares.sum(), strict=True)):
                middle = min(max(sign * yaws[k], -_FURTHEST_DEG), _FURTHEST_DEG)
                scene = self.scene.scene.having("pose", "yaw_deg", Uniform(middle - reach, middle + reach, False))
                dataset = self._starring(likeness.head("", favourite=k, mirrored=sign < 0), scene, seed)
                parts.append(self._located(dataset, range(max(round(share * self.renders), 1))))
        return Windows.join(parts)

    def _starring(self, head: Head, scene: Scene, seed: int) -> RenderedDataset:
        """Everyone gets the same draws, so that nobody is known by their lights."""
        cast = replace(self.scene.cast, population=_Only(head), count=1)
        sweep = replace(self.scene.sweep, people=1, count=self.renders + 1, seed=self.scene.sweep.seed + 1 + seed)
        return replace(self.scene, scene=scene, cast=cast, sweep=sweep)

    def _located(self, dataset: RenderedDataset, indices: range) -> Windows:
        """Windows cut where the detector's refiner puts the points, as it will on photos."""
        parts = []
        for start in range(0, len(indices), _BATCH):
            samples = [dataset[index] for index in indices[start : start + _BATCH]]
            images = [
                Pyramid(self._worn(sample, dataset.sweep.seed, index))
                for sample, index in zip(samples, indices[start:], strict=False)
            ]
            shapes = Shapes.of([sample["faces"][0] for sample in samples])
            parts.append(
                face_windows(
                    images, self.detector.refiner(images, shapes) if self.detector.refiner else shapes, self.window
                )
            )
        return Windows.join(parts)

    def _worn(self, sample: Sample, *keys: int) -> np.ndarray:
        """With a camera's tone curve, and perhaps a patch over part of the face."""
        rng, image, box = stream("wear", *keys), grey(sample["image"]), np.array(sample["faces"][0]["box"])
        (left, top), (right, bottom) = np.maximum([box[:2] + 0.25 * box[2:], box[:2] + 0.75 * box[2:]], 0).astype(int)
        white = (image[top:bottom, left:right].max(initial=0) + 1.0) / rng.uniform(0.75, 1.1)
        image = (255 * np.minimum(np.arange(256) / white, 1) ** (2.2 ** rng.random())).astype(np.uint8)[image]
        if rng.random() < self.patch:
            size = box[2:] * rng.uniform(0.1, 0.35, 2)
            (left, top), (width, height) = (
                np.maximum(box[:2] + rng.random(2) * (box[2:] - size), 0).astype(int),
                size.astype(int),
            )
            image[top : top + height, left : left + width] = rng.integers(256)
        return image

    def _warped(self, sitting: Sitting, mirrored: bool) -> Windows:
        image, points, rng = grey(sitting.image), sitting.marks[:14] - SIDE_PX / 2, stream("warp", mirrored)
        if mirrored:
            image, points = image[:, ::-1].copy(), points[MIRRORED_POINTS] * (-1, 1)
        jitters = rng.normal(0, 0.007 * BOX_PX, (self.warps, 15, 2))
        points = SIDE_PX / 2 + points + jitters[:, 1:] + jitters[:, :1]
        shapes = Shapes(points, BOX_PX * np.exp(rng.normal(0, 0.025, self.warps)), np.zeros((self.warps, 3)))
        return face_windows(Pyramid(image), shapes, self.window)


def _best_views(sittings: Sequence[Sitting]) -> list[Sitting]:
    left, chosen = list(sittings), []
    for yaw in _BEST_YAWS_DEG[: len(left)]:
        chosen.append(left.pop(int(np.argmin([abs(abs(sitting.pose.yaw_deg) - yaw) for sitting in left]))))
    return chosen
