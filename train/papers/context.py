"""What both papers' experiments start from, and the stages that they have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from facewright.core.cache import key_of
from facewright.core.files import digest
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.detection.negatives import NegativeSources
from facewright.train.identification.fitted import FittedPopulation
from facewright.train.papers.crops import Crops, crop_photos, crop_renders
from facewright.train.papers.scales import Scales
from facewright.train.stages import Stages

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class StudyData:
    """What a paper's experiments start from.

    Attributes:
        scales: The sizes at which an image is searched.
        heads: The heads that are fitted to the people, or None to leave the scenes their own.
        scenes: Renders of the people, by name.
        probes: A folder of people to test on, and the photos in it.
        negatives: Where images with no face come from.
        test_seed: The seed of whatever is drawn for testing.
    """

    scales: Scales
    heads: FittedPopulation | None
    scenes: Mapping[str, RenderedDataset]
    probes: tuple[Path, Sequence[Path]] | None
    negatives: NegativeSources
    test_seed: int


@dataclass(eq=False)
class StudyContext:
    """Runs a study's `stages` on its `data` with `jobs` workers, and records their `keys` by name."""

    data: StudyData
    stages: Stages
    jobs: int | None
    keys: dict[str, str] = field(default_factory=dict)

    def run(
        self, name: str, kind: type[Result], compute: Callable[[], Result], after: Sequence[str], *settings: object
    ) -> Result:
        """Run the stage with this `name`, whose result is the `kind` that `compute` gives.

        It depends on the earlier stages that `after` names, and on the `settings`.
        """
        self.keys[name] = key_of([self.keys[earlier] for earlier in after], settings)
        return self.stages.run(f"study-{name}", self.keys[name], kind, compute)

    def renders(self, name: str, *datasets: RenderedDataset | StoredDataset) -> Crops:
        """The stage with this `name` that crops the faces of the `datasets`."""
        crop, prints = self.data.scales.crop, [dataset.fingerprint for dataset in datasets]
        return self.run(name, Crops, lambda: crop_renders(datasets, crop, self.jobs), (), crop, prints)

    def renders_of_people(self, name: str, heads: FittedPopulation | None, *scenes: str) -> Crops:
        """The stage with this `name` that crops the named `scenes`, with the fitted `heads` or else their own."""
        datasets = [self.data.scenes[scene] for scene in scenes]
        return self.renders(name, *(map(heads.cast_in, datasets) if heads else datasets))

    def photos(self, name: str, roll_deg: float = 0.0) -> Crops:
        """The stage with this `name` that crops the probes, turned by `roll_deg`."""
        assert self.data.probes
        (folder, photos), crop = self.data.probes, self.data.scales.crop
        inputs = crop, roll_deg, digest(photos), [photo.relative_to(folder).as_posix() for photo in photos]
        return self.run(name, Crops, lambda: crop_photos(folder, photos, crop, roll_deg, self.jobs), (), inputs)

    def provenance(self, photos: Crops) -> str:
        """A sentence on how these crops of the probe `photos` came about."""
        assert self.data.probes
        lost, total = len(self.data.probes[1]) - len(photos), len(self.data.probes[1])
        missed = f" It found no face in {lost:,} of {total:,}, which are left out." if lost else ""
        return f"The shipped detector framed the photos first.{missed}"
