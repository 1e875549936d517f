"""The stages that make an identifier in a training run."""

import logging
from dataclasses import dataclass
from functools import partial

import numpy as np

from facewright.core.cache import key_of
from facewright.core.parallel import ordered_map
from facewright.core.threads import progress
from facewright.models.components.windows import Windows
from facewright.models.detector import Detector
from facewright.models.identification.component_identifier import ComponentIdentifier
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.train.components.growing import Growth
from facewright.train.identification.fitted import FittedPopulation, read_photos
from facewright.train.identification.people import Person
from facewright.train.identification.sampling import NamedWindows, SamplingSettings, WindowSampler
from facewright.train.identification.training import IdentifierFit, IdentifierTrainer
from facewright.train.stages import Stages

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class IdentifierPlan:
    """All that a training run's identifier is made from.

    Attributes:
        people: Renders of those whom it learns to name.
        strangers: Renders of other people.
        settings: How windows are made of both.
        trainer: Fits the identifier to those windows.
    """

    people: RenderedDataset
    strangers: RenderedDataset
    settings: SamplingSettings
    trainer: IdentifierTrainer

    def check(self) -> tuple[PhotoHashes, list[str]]:
        """The hashes of the photos that will be learned from, and a message for each other photo.

        A person with no usable photo is refused.
        """
        hashes, problems = [], []
        for photos in map(read_photos, self._real_people):
            hashes.append(photos.hashes)
            problems += photos.problems
        for problem in problems:
            log.warning("%s; the photo is left out", problem)
        return PhotoHashes.join(hashes), problems

    def run(
        self, detector: Detector, key: str, stages: Stages, jobs: int | None
    ) -> tuple[ComponentIdentifier, tuple[Growth, ...], str]:
        """Return the identifier, how its components grew, and the key of all that it depends on.

        Args:
            detector: Places the points on renders and photos, and becomes part of the identifier.
            key: A digest of that detector.
            stages: Caches the windows and the fit.
            jobs: The number of workers; None is one for each core.
        """
        sampler = WindowSampler(detector, self.strangers, self.settings)
        strangers_key = sampler.strangers_key(key)
        people_key = key_of(
            sampler.people_key(key) if self._real_people else key, self.settings, self.people.fingerprint
        )

        def fit() -> IdentifierFit:
            people = stages.run("people", people_key, NamedWindows, lambda: self._windows_of_people(sampler, jobs))
            strangers = stages.run("strangers", strangers_key, Windows, lambda: sampler.of_strangers(jobs))
            return self.trainer.fit(detector, people.by_name(), strangers, jobs)

        key = key_of(people_key, strangers_key, self.trainer)
        fitted = stages.run("identifier", key, IdentifierFit, fit)
        return fitted.identifier, fitted.growths, key

    @property
    def _real_people(self) -> tuple[Person, ...]:
        """The people, if they come from folders of photos."""
        population = self.people.cast.population
        return population.real_people[: self.people.cast.count] if isinstance(population, FittedPopulation) else ()

    def _windows_of_people(self, sampler: WindowSampler, jobs: int | None) -> NamedWindows:
        if not (people := self._real_people):
            return sampler.of_renders(self.people, jobs, "people")
        parts = list(progress(ordered_map(partial(_windows_of, sampler), people, jobs), "people", len(people)))
        return NamedWindows(Windows.join(parts), np.repeat([person.name for person in people], list(map(len, parts))))


def _windows_of(sampler: WindowSampler, person: Person) -> Windows:
    return sampler.of_person(person, read_photos(person).face_crops)
