"""Fitting the gallery that `facewright enroll` makes. `conf/enroll.yaml` explains each setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.core.limits import Positive, Share
from facewright.core.threads import in_threads
from facewright.core.vectors import normalised
from facewright.models.cascade.pyramid import Window
from facewright.models.components.combiners import Mean
from facewright.models.components.component import Component
from facewright.models.components.features import Features
from facewright.models.components.hierarchy import Expert, Hierarchy
from facewright.models.components.windows import Windows
from facewright.models.identification.calibration import FLOOR, runners_up
from facewright.models.identification.gallery import (
    ComponentMatcher,
    EmbeddingMatcher,
    EvidenceWeight,
    GalleryIdentifier,
)
from facewright.models.protocols import Embedder, FaceDetector
from facewright.train.identification.cosine_scale import CosineScale
from facewright.train.identification.discriminant import Discriminant, Group, StrangerStatistics
from facewright.train.identification.examples import Examples, PersonExamples
from facewright.train.identification.sampling import with_mirror_images
from facewright.train.identification.training import check_components, given_components

_PEOPLE_AT_ONCE = 8
_FEWEST_AS_STRANGERS, _MEDIAN_DEVIATIONS = 5, 3.3  # about 2.2 standard deviations


@dataclass(frozen=True)
class Matching:
    """How one kind of evidence is learned and weighed."""

    weight: EvidenceWeight
    damping: Positive
    photo_share: Share

    def groups(self, photos: NDArray | None, renders: NDArray | None) -> list[Group]:
        """The rows from one person's `photos` and `renders`, each with its share of the weight."""
        if photos is None or renders is None:
            return [(rows, 1) for rows in (photos, renders) if rows is not None]
        return [(photos, self.photo_share), (renders, 1 - self.photo_share)]


@dataclass(frozen=True)
class Scale(Matching):
    """Components at one scale."""

    window: Window
    features: Features
    components: tuple[tuple[int, int, int, int], ...] | None
    global_px: int

    def __post_init__(self) -> None:
        check_components(self.components)

    @property
    def parts(self) -> list[Component]:
        """The global component if there is one, and then one for each point."""
        return given_components(self.global_px, self.components or ())

    def rows(self, windows: Windows) -> list[NDArray[np.uint8]]:
        """For each of the `parts`, its (N, D) features in the `windows`."""
        maps = self.features.maps(windows.images)
        return [part.cut(maps, self.features, part.corners(maps, self.features, windows.points)) for part in self.parts]


@dataclass(frozen=True)
class Threshold:
    """The evidence that a name needs."""

    margin: float
    runners_up: Share
    one_person: float
    support: float
    one_photo: float


@dataclass(frozen=True, eq=False)
class Strangers:
    """What a gallery needs of the strangers: each component's `backgrounds`, by scale, and their (N, D) `vectors`."""

    backgrounds: tuple[tuple[StrangerStatistics, ...], ...]
    vectors: NDArray[np.float32]


@dataclass(frozen=True)
class GalleryTrainer:
    """Fits a gallery. With no `scales`, it compares plain cosines, which suits an embedder that is strong alone."""

    scales: tuple[Scale, ...]
    embedding: Matching
    threshold: Threshold
    background_weight: Positive
    search: bool

    def summarise(self, strangers: Examples, jobs: int | None) -> Strangers:
        """Reduce the examples of the `strangers` and their mirror images to statistics, with `jobs` threads."""
        backgrounds = []
        for scale, windows in zip(self.scales, strangers.windows, strict=False):
            rows = scale.rows(with_mirror_images(windows))
            backgrounds.append(tuple(in_threads(StrangerStatistics.of, rows, jobs)))
        return Strangers(tuple(backgrounds), strangers.vectors)

    def fit(
        self,
        detector: FaceDetector,
        embedder: Embedder,
        people: Mapping[str, PersonExamples],
        strangers: Strangers,
        jobs: int | None = None,
    ) -> GalleryIdentifier:
        """Fit a gallery.

        Args:
            detector: Becomes part of the gallery.
            embedder: It made the examples' vectors, and becomes part of the gallery too.
            people: Each person's examples, by name.
            strangers: What `summarise` gave. They are negatives for everyone, so that one person is gallery enough.
            jobs: The number of threads; None is one for each core.
        """
        names, everyone = tuple(people), list(people.values())
        if not self.scales:
            return _plain_gallery(detector, embedder, names, everyone, strangers)
        components = tuple(
            self._component_matcher(index, everyone, backgrounds, jobs)
            for index, backgrounds in enumerate(strangers.backgrounds)
        )
        embedding, likenesses = self._embedding_matcher(embedder, everyone, strangers.vectors)
        photos = np.array([len(own.photos.vectors) if own.photos else np.inf for own in everyone])
        thresholds = self.threshold.margin - self.threshold.support * likenesses - self.threshold.one_photo / photos
        thresholds += self.threshold.one_person / len(names)
        return GalleryIdentifier(
            detector, names, components, embedding, self.threshold.runners_up, thresholds.astype(np.float32)
        )

    def _component_matcher(
        self, index: int, people: Sequence[PersonExamples], backgrounds: Sequence[StrangerStatistics], jobs: int | None
    ) -> ComponentMatcher:
        scale = self.scales[index]
        discriminants = [Discriminant(each, self.background_weight, scale.damping) for each in backgrounds]

        def groups_of(person: PersonExamples) -> list[list[Group]]:
            photos, renders = (
                scale.rows(own.windows[index]) if own else [None] * len(backgrounds)
                for own in (person.photos, person.renders)
            )
            return list(map(scale.groups, photos, renders))

        def learn(batch: list[list[list[Group]]], part: int) -> None:
            for groups in batch:
                discriminants[part].add(groups[part])

        for start in range(0, len(people), _PEOPLE_AT_ONCE):
            batch = list(in_threads(groups_of, people[start : start + _PEOPLE_AT_ONCE], jobs))
            list(in_threads(partial(learn, batch), range(len(backgrounds)), jobs))
        experts = tuple(map(Expert, scale.parts, in_threads(Discriminant.classifier, discriminants, jobs)))
        hierarchy = Hierarchy(scale.features, experts, Mean(), FLOOR)
        return ComponentMatcher(scale.window, hierarchy, self.search, scale.weight)

    def _embedding_matcher(
        self, embedder: Embedder, people: Sequence[PersonExamples], strangers: NDArray[np.float32]
    ) -> tuple[EmbeddingMatcher, NDArray[np.float32]]:
        """The matcher, and for each person how like them their three nearest others are.

        Others who share a person's camera and looks teach the gallery what is not particular to that person.
        """
        discriminant = Discriminant(StrangerStatistics.of(strangers), self.background_weight, self.embedding.damping)
        among_strangers = discriminant.whitening()
        for person in people:
            photos, renders = (own.vectors if own else None for own in (person.photos, person.renders))
            discriminant.add(self.embedding.groups(photos, renders))
        whitening, before = discriminant.whitening(), normalised(discriminant.means @ among_strangers)
        templates = normalised(discriminant.means @ whitening)
        matcher = EmbeddingMatcher(embedder, discriminant.background.mean, whitening, templates, self.embedding.weight)
        return matcher, runners_up(before @ before.T)


def _plain_gallery(
    detector: FaceDetector,
    embedder: Embedder,
    names: tuple[str, ...],
    people: Sequence[PersonExamples],
    strangers: Strangers,
) -> GalleryIdentifier:
    """Its evidence is in units of the embedder's `CosineScale`, so that scores mean about the same for every model."""
    templates = normalised(
        np.array([own.vectors.mean(axis=0) for each in people if (own := each.photos or each.renders)])
    )
    from_photos = np.array([person.photos is not None for person in people])
    scale = CosineScale.fit(templates[from_photos] if from_photos.any() else templates, strangers.vectors)
    weight = EvidenceWeight(1 / scale.unit, 1 / scale.unit)
    matcher = EmbeddingMatcher(embedder, np.zeros(templates.shape[1], np.float32), None, templates, weight)
    threshold = max(scale.origin + scale.unit, _above_each_other(people, templates))
    return GalleryIdentifier(detector, names, (), matcher, 0, np.full(len(names), threshold / scale.unit, np.float32))


def _above_each_other(people: Sequence[PersonExamples], templates: NDArray[np.float32]) -> float:
    """A cosine that few of the `people`'s photos reach with anyone else's one of the `templates`.

    They are the only real strangers at hand. Medians keep one person with two folders from raising it.
    """
    nearest = [
        np.delete(person.photos.vectors @ templates.T, k, axis=1).max(axis=1, initial=-1)
        for k, person in enumerate(people)
        if person.photos
    ]
    if len(nearest) < _FEWEST_AS_STRANGERS:
        return -1
    cosines = np.concatenate(nearest)
    return float(np.median(cosines) + _MEDIAN_DEVIATIONS * np.median(np.abs(cosines - np.median(cosines))))
