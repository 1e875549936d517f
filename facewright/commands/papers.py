"""From the `study` keys to a paper's experiments."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from facewright.config.compose import Config
from facewright.config.detector import build_detector_plan
from facewright.config.messages import flattened
from facewright.config.people import build_people, with_people
from facewright.core.errors import InputError
from facewright.core.limits import Count, Seed, Within
from facewright.core.validation import validate
from facewright.media.images import check_image, find_images
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.train.evaluation.sources import canonical
from facewright.train.identification.fitted import FittedPopulation, RenderedPerson
from facewright.train.identification.people import folders_of_people
from facewright.train.papers.context import StudyData
from facewright.train.papers.scales import Scales
from facewright.train.papers.study import Paper, PaperStudy


def build_study(config: Config) -> PaperStudy:
    """The experiments that the `study` keys of a composed `train` `config` describe. Every setting is checked."""
    study = config["study"]
    for key in ("detector.features", "detector.grow.features", "identifier.features"):
        if (kind := dict(flattened(config))[f"{key}.kind"]) != "grey":
            raise InputError(f"{key}.kind={kind}: the papers' systems take grey values; leave out their experiment")
    paper: Paper = validate(Paper, "study", study)
    scenes = {name: _scene(config, name, name in paper.tests) for name in paper.scenes}
    cast = scenes[paper.scenes[0]].cast
    if (cast.count or 0) < 2:
        raise InputError("a paper's comparisons need two people or more")
    people = cast.population.real_people if isinstance(cast.population, FittedPopulation) else ()
    photos, heads = validate(Annotated[int, Within(0, 3)], "study.photos", study["photos"]), None
    if photos and config["people"]["kind"] == "builtin":
        heads = FittedPopulation(RenderedPerson.all_in(_scene(config, "photos", is_test=False)), photos)
    elif photos and people and not any(person.meshes for person in people):
        heads = FittedPopulation(people, photos)
    folder = validate(Path | None, "study.probes.path", study["probes"]["path"])
    probes = None if folder is None else _probes(folder, {canonical(person.name) for person in people})
    scales, negatives = validate(Scales, "study.scales", study["scales"]), build_detector_plan(config).negatives
    test_seed = validate(Seed, "test.seed", config["test"]["seed"])
    return PaperStudy(paper, StudyData(scales, heads, scenes, probes, negatives, test_seed))


def _scene(config: Config, name: str, is_test: bool) -> RenderedDataset:
    """The people, with one of `study.scenes` laid over the training or the test scene."""
    own, base = config["study"]["scenes"][name], config["test"] if is_test else config
    scene = with_people(config, base, config["people"], None) | {"camera": base["camera"]}  # the paper's framing
    if "each" not in own:  # a grid has few backgrounds to a person, who would be known by them
        scene["background"] = scene["background"] | {"kind": "plain", "path": None}
    try:
        dataset = build_people(scene | {key: scene[key] | values for key, values in own.items() if key != "each"})
    except InputError as error:
        raise InputError(f"study.scenes.{name}: {error}") from None
    if "each" in own:
        count = validate(Count, f"study.scenes.{name}.each", own["each"]) * (dataset.cast.count or 1)
        return replace(dataset, sweep=replace(dataset.sweep, count=count), split="test")
    if not dataset.sweep.is_grid:
        raise InputError(f"study.scenes.{name} must be a grid: give it a list or a stepped range")
    return dataset


def _probes(folder: Path, enrolled: set[str]) -> tuple[Path, list[Path]]:
    by_person = {canonical(own.name): find_images(own) for own in folders_of_people(folder)}
    if not any(by_person[name] for name in enrolled & by_person.keys()):
        raise InputError(f"study.probes.path={folder}: it holds no photo of anyone from people=photos people.path=DIR")
    photos = [photo for own in by_person.values() for photo in own]
    for photo in photos:
        check_image(photo)
    return folder, photos
