"""From the keys of `conf/train.yaml` to a plan for training."""

from dataclasses import replace
from pathlib import Path

from facewright.config.compose import Config
from facewright.config.detector import build_detector_plan
from facewright.config.ignored import ignored_by_identifier, warn_of_ignored, warn_of_ignored_by_heads
from facewright.config.people import as_strangers, build_people, starring
from facewright.config.scenes import build_dataset
from facewright.config.settings import build, whole_number
from facewright.core.errors import InputError
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset, open_splits
from facewright.synth.scene.scene import GROUPS
from facewright.train.identification.identifier_stages import IdentifierPlan
from facewright.train.identification.sampling import SamplingSettings
from facewright.train.identification.training import IdentifierTrainer
from facewright.train.training_run import Renders, Study, TrainingPlan

# Where each role's built-in heads start, so that nobody who was learned from is tested as someone unseen.
_TEST_HEADS, _STRANGERS, _TEST_STRANGERS = 10**7, 2 * 10**7, 3 * 10**7
_STRANGER_HEADS = {"kind": "builtin", "path": None, "preset": None, "count": None, "images": 3}


def build_plan(config: Config) -> TrainingPlan:
    """Check every setting and every path, before any work is done."""
    people, identifier = config["people"], config["identifier"]
    enrolled = _dataset("people", starring(config, config, people, None))
    if enrolled.cast.count is None:
        raise InputError("people.count=null: say how many people to make")
    renders = whole_number("identifier.renders", identifier["renders"], least=8) * enrolled.cast.count
    enrolled = replace(enrolled, sweep=replace(enrolled.sweep, count=renders))
    count = whole_number("identifier.strangers", identifier["strangers"], least=16)
    strangers = _dataset("people", starring(config, config, people | _STRANGER_HEADS, count))

    enrolled = replace(enrolled, split="validation")
    strangers = _starting_at(_STRANGERS, replace(as_strangers(strangers), split="validation"))
    session, trainer = (
        build(SamplingSettings, "identifier", identifier),
        build(IdentifierTrainer, "identifier", identifier),
    )
    if not build(bool, "people.real", people["real"]):
        trainer = replace(trainer, margins=((1, 0),))

    test = config["test"]
    test_people = _dataset("test", starring(config, test, people, test["count"]))
    test_strangers = _dataset("test", starring(config, test, people | _STRANGER_HEADS, len(test_people) // 3 + 1))
    test_faces = _dataset("test", test)
    warn_of_ignored(config, ignored_by_identifier(identifier, trainer))
    warn_of_ignored_by_heads(config, test_faces, "test.")
    warn_of_ignored_by_heads(config, enrolled, "people.look.")
    return TrainingPlan(
        training=Renders(_training_faces(config), enrolled, strangers),
        test=Renders(
            _starting_at(_TEST_HEADS, replace(test_faces, split="test")),
            replace(test_people, split="test"),
            _starting_at(_TEST_STRANGERS, replace(as_strangers(test_strangers), split="test")),
        ),
        detector=build_detector_plan(config),
        identifier=IdentifierPlan(enrolled, strangers, session, trainer),
        study=_study(config),
    )


def _training_faces(config: Config) -> RenderedDataset | StoredDataset:
    if config["dataset"] is not None:
        reason = f"the detector learns from dataset={config['dataset']}"
        warn_of_ignored(config, dict.fromkeys(("count", "heads", *GROUPS["head"]), reason))
        return open_splits(Path(config["dataset"]))["train"]
    faces = build_dataset(config)
    warn_of_ignored_by_heads(config, faces)
    return faces


def _study(config: Config) -> Study | None:
    if not config["study"]:
        return None
    from facewright.commands.papers import build_study

    return build_study(config)


def _dataset(role: str, scene: Config) -> RenderedDataset:
    """Messages name the keys as the user typed them."""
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
