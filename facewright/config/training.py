"""From the keys of `conf/train.yaml` to a plan for training."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from facewright.config.compose import Config
from facewright.config.detector import build_detector_plan
from facewright.config.ignored import ignored_by_identifier, warn_of_ignored, warn_of_ignored_by_heads
from facewright.config.people import as_strangers, build_people, with_people
from facewright.config.scenes import build_dataset
from facewright.config.targets import TARGET
from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.core.validation import validate
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset, open_splits
from facewright.synth.scene.scene import GROUPS
from facewright.train.benchmarks.benchmark import Benchmark
from facewright.train.benchmarks.layouts import KINDS, read_benchmark
from facewright.train.identification.identifier_stages import IdentifierPlan
from facewright.train.identification.sampling import SamplingSettings
from facewright.train.identification.training import IdentifierTrainer
from facewright.train.training_run import Renders, TrainingPlan

# Where each role's built-in heads start, so that nobody who was learned from is tested as someone unseen.
_TEST_HEADS, _STRANGERS, _TEST_STRANGERS = 10**7, 2 * 10**7, 3 * 10**7
_STRANGER_HEADS = {TARGET: None, "kind": "builtin", "path": None, "preset": None, "count": None, "images": 3}


@dataclass(frozen=True)
class IdentifierData:
    """How many `renders` of each person the identifier learns from, and how many renders of `strangers`."""

    renders: Annotated[int, Within(8)]
    strangers: Annotated[int, Within(16)]


@dataclass(frozen=True)
class TrainSettings:
    """The keys of `conf/train.yaml` that say what the models learn from.

    Attributes:
        dataset: A stored dataset for the detector to learn from, in place of new renders.
        identifier: How many renders the identifier learns from.
    """

    dataset: Path | None
    identifier: IdentifierData


def build_plan(config: Config) -> TrainingPlan:
    """Check every setting and every path of a composed `config` before any work is done, and return the plan.

    The plan has no study: `facewright.commands.train` adds a paper's comparisons.
    """
    settings = validate(TrainSettings, "", config)
    people, identifier = config["people"], config["identifier"]
    enrolled = _dataset("people", with_people(config, config, people, None))
    if enrolled.cast.count is None:
        raise InputError("people.count=null: say how many people to make")
    renders = settings.identifier.renders * enrolled.cast.count
    enrolled = replace(enrolled, sweep=replace(enrolled.sweep, count=renders))
    count = settings.identifier.strangers
    strangers = _dataset("people", with_people(config, config, people | _STRANGER_HEADS, count))

    enrolled = replace(enrolled, split="validation")
    strangers = _starting_at(_STRANGERS, replace(as_strangers(strangers), split="validation"))
    sampling = validate(SamplingSettings, "identifier", identifier)
    trainer = validate(IdentifierTrainer, "identifier", identifier)
    if not validate(bool, "people.real", people["real"]):
        trainer = replace(trainer, margins=((1, 0),))  # only real strangers need the margins

    test = config["test"]
    test_people = _dataset("test", with_people(config, test, people, test["count"]))
    test_strangers = _dataset("test", with_people(config, test, people | _STRANGER_HEADS, len(test_people) // 3 + 1))
    test_faces = _dataset("test", test)
    warn_of_ignored(config, ignored_by_identifier(identifier, trainer))
    warn_of_ignored_by_heads(config, test_faces, "test.")
    warn_of_ignored_by_heads(config, enrolled, "people.look.")
    return TrainingPlan(
        training=Renders(_training_faces(config, settings.dataset), enrolled, strangers),
        test=Renders(
            unseen(test_faces),
            replace(test_people, split="test"),
            _starting_at(_TEST_STRANGERS, replace(as_strangers(test_strangers), split="test")),
        ),
        detector=build_detector_plan(config),
        identifier=IdentifierPlan(enrolled, strangers, sampling, trainer),
        study=None,
        benchmark=build_benchmark(config, "detector", "landmarks"),
    )


def unseen(dataset: RenderedDataset) -> RenderedDataset:
    """Return the `dataset` with draws that training never uses, and with other people if they are endless."""
    return _starting_at(_TEST_HEADS, replace(dataset, split="test"))


def build_benchmark(config: Config, *kinds: str) -> Benchmark | None:
    """Read the benchmark that the `config` names, if it names one. It must test one of the `kinds` of model."""
    if (path := validate(Path | None, "benchmark", config["benchmark"])) is None:
        return None
    if (benchmark := read_benchmark(path)) is None:
        raise InputError(f"benchmark={path}: {f'expected {KINDS}' if path.exists() else 'no such file or folder'}")
    if benchmark.tests not in kinds:
        raise InputError(f"benchmark={path}: {benchmark.title} is for network={benchmark.tests}")
    return benchmark


def _training_faces(config: Config, dataset: Path | None) -> RenderedDataset | StoredDataset:
    if dataset is not None:
        reason = f"the detector learns from dataset={dataset}"
        warn_of_ignored(config, dict.fromkeys(("count", "heads", *GROUPS["head"]), reason))
        return open_splits(dataset)["train"]
    faces = build_dataset(config)
    warn_of_ignored_by_heads(config, faces)
    return faces


def _dataset(role: str, scene: Config) -> RenderedDataset:
    """Build the dataset of a `role`, with messages that name the keys as the user typed them."""
    try:
        return build_people(scene)
    except InputError as error:
        message = str(error)
        raise InputError(
            message.replace("heads.", "people.") if role == "people" else f"test scene: {message}"
        ) from None


def _starting_at(first: int, dataset: RenderedDataset) -> RenderedDataset:
    endless = dataset.cast.population.size is None
    return replace(dataset, cast=replace(dataset.cast, first=first)) if endless else dataset
