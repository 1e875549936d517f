"""The people of a study, as heads that are fitted to a few photos of each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES
from facewright.core.parallel import ordered_map
from facewright.core.threads import progress
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.head_fit import HeadFit, photo_head
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.scene.pose import Pose
from facewright.train.identification.fitted import face_crops_of
from facewright.train.identification.people import Person
from facewright.train.identification.photo_subjects import best_views
from facewright.train.stages import key_of


@dataclass(frozen=True, eq=False)
class FittedHeads:
    """A population."""

    names: tuple[str, ...]
    vertices: NDArray[np.float32]  # (K, V, 3)
    textures: NDArray[np.uint8]  # (K, H, W, 3)
    fingerprint: str

    @property
    def size(self) -> int:
        return len(self.names)

    def head(self, index: int, look: Look) -> Head:
        return self._heads[index]

    @cached_property
    def _heads(self) -> list[Head]:
        return [photo_head(*own) for own in zip(self.names, self.vertices, self.textures, strict=True)]

    def with_people(self, dataset: RenderedDataset) -> RenderedDataset:
        """The same scene with these heads in place of its own."""
        cast = replace(dataset.cast, population=self, count=self.size)
        return replace(dataset, cast=cast, sweep=replace(dataset.sweep, people=self.size))


@dataclass(frozen=True, eq=False)
class PhotographedPeople:
    """People in folders of photos, or built-in ones, for whose photos a grid of renders stands in."""

    source: tuple[Person, ...] | RenderedDataset
    photos: int  # how many of the frontal, half-profile and profile views a head is fitted to

    @property
    def fingerprint(self) -> str:
        if isinstance(self.source, RenderedDataset):
            return key_of(self.source.fingerprint, self.photos)
        return key_of([(person.name, person.fingerprint) for person in self.source], self.photos)

    def fit(self, jobs: int | None) -> FittedHeads:
        count = self.source.cast.count or 1 if isinstance(self.source, RenderedDataset) else len(self.source)
        fitted = progress(ordered_map(self._fit, range(count), jobs), "heads", count)
        names, vertices, textures = zip(*fitted, strict=True)
        return FittedHeads(names, np.array(vertices), np.array(textures), self.fingerprint)

    def _fit(self, index: int) -> tuple[str, NDArray[np.float32], NDArray[np.uint8]]:
        if isinstance(self.source, RenderedDataset):
            each = len(self.source) // (self.source.cast.count or 1)
            samples = [self.source[index * each + view] for view in range(each)]
            name, face_crops = samples[0]["faces"][0]["head"], [_sitting(sample) for sample in samples]
        else:
            name, face_crops = self.source[index].name, face_crops_of(self.source[index])[0]
        mesh = HeadFit.fit(best_views(face_crops)[: self.photos]).head(name).mesh
        return name, mesh.vertices, mesh.materials[0].texture


def _sitting(sample: Sample) -> FaceCrop:
    """The labels stand in for marks that are set by hand."""
    face = sample["faces"][0]
    marks = np.array([*(face["points"][name] for name in POINT_NAMES), *face["outline"], *face["landmarks"][17:]])
    pose = Pose(face["yaw_deg"], face["pitch_deg"], face["roll_deg"])
    return FaceCrop.cut(sample["image"], marks, face["box"][2], pose)
