"""What both papers' experiments start from, and the stages that they have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from facewright.core.files import digest
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.detection.negatives import NegativeSources
from facewright.train.papers.crops import Crops, crop_photos, crop_renders
from facewright.train.papers.heads import FittedHeads, PhotographedPeople
from facewright.train.papers.scales import Scales
from facewright.train.stages import Stages, key_of

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class StudyData:
    scales: Scales
    people: PhotographedPeople | None  # None leaves the scenes their own heads
    scenes: Mapping[str, RenderedDataset]  # of the people, by name
    probes: tuple[Path, Sequence[Path]] | None  # a folder of people, and the photos in it
    negatives: NegativeSources
    test_seed: int


@dataclass(eq=False)
class StudyContext:
    material: StudyData
    stages: Stages
    jobs: int | None
    keys: dict[str, str] = field(default_factory=dict)

    def run(
        self, name: str, kind: type[Result], compute: Callable[[], Result], after: Sequence[str], *settings: object
    ) -> Result:
        """A stage that depends on the named earlier ones, and on some settings."""
        self.keys[name] = key_of([self.keys[earlier] for earlier in after], settings)
        return self.stages.run(f"study-{name}", self.keys[name], kind, compute)

    def heads(self) -> FittedHeads | None:
        people = self.material.people
        if people is None:
            return None
        return self.run("heads", FittedHeads, lambda: people.fit(self.jobs), (), people.fingerprint)

    def renders(self, name: str, *datasets: RenderedDataset | StoredDataset) -> Crops:
        crop, prints = self.material.scales.crop, [dataset.fingerprint for dataset in datasets]
        return self.run(name, Crops, lambda: crop_renders(datasets, crop, self.jobs), (), crop, prints)

    def portraits(self, name: str, heads: FittedHeads | None, *scenes: str) -> Crops:
        """Renders of the fitted heads, or with None of the scenes' own."""
        datasets = [self.material.scenes[scene] for scene in scenes]
        return self.renders(name, *(map(heads.with_people, datasets) if heads else datasets))

    def photos(self, name: str, roll_deg: float = 0.0) -> Crops:
        assert self.material.probes
        (folder, photos), crop = self.material.probes, self.material.scales.crop
        inputs = crop, roll_deg, digest(photos), [photo.relative_to(folder).as_posix() for photo in photos]
        return self.run(name, Crops, lambda: crop_photos(folder, photos, crop, roll_deg, self.jobs), (), inputs)

    def provenance(self, photos: Crops) -> str:
        """A sentence on how these crops of all the probes came about."""
        assert self.material.probes
        lost, total = len(self.material.probes[1]) - len(photos), len(self.material.probes[1])
        missed = f" It found no face in {lost:,} of {total:,}, which are left out." if lost else ""
        return f"The shipped detector framed the photos first.{missed}"
