"""From the keys of `conf/train.yaml` to a plan for training."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from facewright.config import Config
from facewright.scenes import build_dataset, whole_number
from facewright.settings import build
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import open_splits
from facewright.synth.errors import InputError
from facewright.synth.images import find_images
from facewright.synth.scene.scene import GROUPS
from facewright.train.detection.negatives import NegativeSources
from facewright.train.detection.refinement.estimator import PointRefiner
from facewright.train.detection.training import DetectorTrainer
from facewright.train.identification.training import IdentifierTrainer
from facewright.train.pipeline import Plan, Renders

# Where each role's built-in heads start, so that nobody who was learned from is tested as someone unseen.
_TEST_HEADS, _STRANGERS, _TEST_STRANGERS = 10**7, 2 * 10**7, 3 * 10**7
_STRANGER_HEADS = {"kind": "builtin", "path": None, "preset": None, "count": None, "images": 3}


def build_plan(config: Config) -> Plan:
    """Check every setting and every path, before any work is done."""
    people, identifier = config["people"], config["identifier"]
    enrolled = _dataset("people", _with_people(config, people, None))
    if enrolled.cast.count is None:
        raise InputError("people.count=null: say how many people to make")
    renders = whole_number("identifier.renders", identifier["renders"], least=8) * enrolled.cast.count
    enrolled = replace(enrolled, sweep=replace(enrolled.sweep, count=renders))
    count = whole_number("identifier.strangers", identifier["strangers"], least=16)
    strangers = _dataset("people", _with_people(config, people | _STRANGER_HEADS, count))

    test, seed = config["test"], whole_number("seed", config["seed"], least=0)
    same_looks = test | {group: config[group] for group in GROUPS["head"]}  # or they would be other people
    test_people = _dataset("test", _with_people(same_looks, people, test["count"]))
    test_strangers = _dataset("test", _with_people(same_looks, people | _STRANGER_HEADS, len(test_people) // 3 + 1))
    detector = build(DetectorTrainer, "detector", config["detector"])
    rates = build(tuple[float, ...], "detector.false_alarms", config["detector"]["false_alarms"])
    if len(rates) < len(detector.views_deg) or min(rates) <= 0:
        raise InputError("detector.false_alarms needs a rate above 0 for each of detector.views_deg")
    return Plan(
        training=Renders(
            build_dataset(config) if config["dataset"] is None else open_splits(Path(config["dataset"]))["train"],
            replace(enrolled, split="validation"),
            _starting_at(_STRANGERS, replace(strangers, split="validation")),
        ),
        test=Renders(
            _starting_at(_TEST_HEADS, replace(_dataset("test", test), split="test")),
            replace(test_people, split="test"),
            _starting_at(_TEST_STRANGERS, replace(test_strangers, split="test")),
        ),
        negatives=_negatives(config["negatives"], seed),
        detector=detector,
        false_alarms=dict(zip(detector.views_deg, rates, strict=False)),
        points=build(PointRefiner, "detector.points", config["detector"]["points"] | {"seed": seed, "n_jobs": None}),
        identifier=build(IdentifierTrainer, "identifier", identifier),
    )


def _with_people(scene: Config, people: Config, count: int | None) -> Config:
    looks = {group: scene[group] | values for group, values in (people["look"] or {}).items()}
    return scene | looks | {"heads": people, "count": count}


def _dataset(role: str, scene: Config) -> RenderedDataset:
    """Messages name the keys as the user typed them."""
    try:
        return build_dataset(scene)
    except InputError as error:
        message = str(error)
        raise InputError(
            message.replace("heads.", "people.") if role == "people" else f"test scene: {message}"
        ) from None


def _starting_at(first: int, dataset: RenderedDataset) -> RenderedDataset:
    endless = dataset.cast.population.size is None
    return replace(dataset, cast=replace(dataset.cast, first=first)) if endless else dataset


def _negatives(config: Config, seed: int) -> NegativeSources:
    photos = [] if config["path"] is None else find_images(Path(config["path"]))
    if config["path"] is not None and not photos:
        raise InputError(f"negatives.path={config['path']}: the folder holds no images")
    shares = [build(float, f"negatives.{key}", config[key]) for key in ("photo_share", "render_share")]
    if not all(0 <= share <= 1 for share in shares):
        raise InputError("negatives.photo_share and negatives.render_share are shares from 0 to 1")
    scenery = find_images(Path(str(files("facewright.assets") / "scenery")))
    return NegativeSources((*photos, *scenery), shares[0], shares[1], seed)
