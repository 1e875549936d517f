"""The stages that make an identifier in a training run."""

import logging
from dataclasses import dataclass
from functools import partial

import numpy as np

from facewright.core.parallel import ordered_map
from facewright.core.threads import progress
from facewright.models.cascade.detector import Detector
from facewright.models.components.windows import Windows
from facewright.models.identification.identifier import Identifier
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.train.components.growing import Growth
from facewright.train.identification.fitted import FittedPopulation, face_crops_of
from facewright.train.identification.people import Person
from facewright.train.identification.sampling import NamedWindows, SamplingSettings, WindowSampler
from facewright.train.identification.training import IdentifierFit, IdentifierTrainer
from facewright.train.stages import Stages, key_of

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class IdentifierPlan:
    people: RenderedDataset
    strangers: RenderedDataset
    settings: SamplingSettings
    trainer: IdentifierTrainer

    def check(self) -> tuple[PhotoHashes, list[str]]:
        """The photos that will be learned from, and each other one with the cause. A person with none is refused."""
        hashes, faults = [], []
        for album in map(face_crops_of, self._sitters):
            hashes.append(album.hashes)
            faults += album.faults
        for fault in faults:
            log.warning("%s; the photo is left out", fault)
        return PhotoHashes.join(hashes), faults

    def run(
        self, detector: Detector, key: str, stages: Stages, jobs: int | None
    ) -> tuple[Identifier, tuple[Growth, ...], str]:
        """From a detector and its key: the identifier, how its components grew, and the key of all it depends on."""
        sampler = WindowSampler(detector, self.strangers, self.settings)
        strangers_key = sampler.strangers_key(key)
        people_key = key_of(sampler.people_key(key) if self._sitters else key, self.settings, self.people.fingerprint)

        def fit() -> IdentifierFit:
            people = stages.run("people", people_key, NamedWindows, lambda: self._portraits(sampler, jobs))
            strangers = stages.run("strangers", strangers_key, Windows, lambda: sampler.of_strangers(jobs))
            return self.trainer.fit(detector, people.by_name(), strangers, jobs)

        key = key_of(people_key, strangers_key, self.trainer)
        fitted = stages.run("identifier", key, IdentifierFit, fit)
        return fitted.identifier, fitted.growths, key

    @property
    def _sitters(self) -> tuple[Person, ...]:
        """The people, if they come from folders of photos."""
        population = self.people.cast.population
        return population.people[: self.people.cast.count] if isinstance(population, FittedPopulation) else ()

    def _portraits(self, sampler: WindowSampler, jobs: int | None) -> NamedWindows:
        if not (sitters := self._sitters):
            return sampler.of_renders(self.people, jobs, "people")
        parts = list(progress(ordered_map(partial(_portrayed, sampler), sitters, jobs), "people", len(sitters)))
        return NamedWindows(Windows.join(parts), np.repeat([person.name for person in sitters], list(map(len, parts))))


def _portrayed(sampler: WindowSampler, person: Person) -> Windows:
    return sampler.of_person(person, face_crops_of(person).face_crops)
