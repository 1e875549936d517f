"""The stages that make an identifier in a training run."""

import logging
from dataclasses import dataclass
from functools import partial

import numpy as np

from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.parallel import ordered_map
from facewright.train.components.growing import Growth
from facewright.train.components.windows import Windows
from facewright.train.detection.detector import Detector
from facewright.train.identification.fitted import FittedPopulation, sittings_of
from facewright.train.identification.identifier import Identifier
from facewright.train.identification.people import Person
from facewright.train.identification.photo_hashes import PhotoHashes
from facewright.train.identification.studio import Portraits, Session, Studio
from facewright.train.identification.training import IdentifierFit, IdentifierTrainer
from facewright.train.stages import Stages, key_of
from facewright.train.work import progress

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class IdentifierPlan:
    people: RenderedDataset
    strangers: RenderedDataset
    session: Session
    trainer: IdentifierTrainer

    def check(self) -> tuple[PhotoHashes, list[str]]:
        """The photos that will be learned from, and each other one with the cause. A person with none is refused."""
        hashes, faults = [], []
        for album in map(sittings_of, self._sitters):
            hashes.append(album.hashes)
            faults += album.faults
        for fault in faults:
            log.warning("%s; the photo is left out", fault)
        return PhotoHashes.join(hashes), faults

    def run(
        self, detector: Detector, key: str, stages: Stages, jobs: int | None
    ) -> tuple[Identifier, tuple[Growth, ...], str]:
        """From a detector and its key: the identifier, how its components grew, and the key of all it depends on."""
        studio = Studio(detector, self.strangers, self.session)
        strangers_key = studio.strangers_key(key)
        people_key = key_of(studio.people_key(key) if self._sitters else key, self.session, self.people.fingerprint)

        def fit() -> IdentifierFit:
            people = stages.run("people", people_key, Portraits, lambda: self._portraits(studio, jobs))
            strangers = stages.run("strangers", strangers_key, Windows, lambda: studio.of_strangers(jobs))
            return self.trainer.fit(detector, people.by_name(), strangers, jobs)

        key = key_of(people_key, strangers_key, self.trainer)
        fitted = stages.run("identifier", key, IdentifierFit, fit)
        return fitted.identifier, fitted.growths, key

    @property
    def _sitters(self) -> tuple[Person, ...]:
        """The people, if they come from folders of photos."""
        population = self.people.cast.population
        return population.people[: self.people.cast.count] if isinstance(population, FittedPopulation) else ()

    def _portraits(self, studio: Studio, jobs: int | None) -> Portraits:
        if not (sitters := self._sitters):
            return studio.of_renders(self.people, jobs, "people")
        parts = list(progress(ordered_map(partial(_portrayed, studio), sitters, jobs), "people", len(sitters)))
        return Portraits(Windows.join(parts), np.repeat([person.name for person in sitters], list(map(len, parts))))


def _portrayed(studio: Studio, person: Person) -> Windows:
    return studio.of_person(person, sittings_of(person).sittings)
