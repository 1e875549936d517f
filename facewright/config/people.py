"""From the `people` keys to renders of those whom an identifier learns to name."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from facewright.config.compose import Config
from facewright.config.scenes import build_dataset
from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.core.validation import validate
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.scene.scene import GROUPS
from facewright.synth.scene.sweep import StrangerSweep
from facewright.train.annotation.sidecars import find_sidecar
from facewright.train.identification.fitted import FittedPopulation
from facewright.train.identification.people import folders_of_people, read_people

if TYPE_CHECKING:
    from facewright.synth.heads.scans import MeshPopulation


def read_mesh(path: Path) -> "MeshPopulation":
    """Return the head in the mesh file at `path`, as a population of one."""
    from facewright.synth.heads.scans import MeshPopulation  # the mesh readers are slow to import

    return MeshPopulation(path, find_sidecar)


def with_people(config: Config, scene: Config, people: Config, count: int | None) -> Config:
    """Return a scene's keys with other people in it. They look the same in every scene, whatever training's keys say.

    Args:
        config: The composed `train` config, whose test scene gives the people their looks.
        scene: The scene's keys.
        people: The keys that take the place of the scene's `heads`. Their `look` is laid over the scene.
        count: How many images to render, or None for the default.
    """
    scene = scene | {group: config["test"][group] for group in GROUPS["head"]}
    for group, values in (people["look"] or {}).items():
        if not isinstance(scene.get(group), dict) or not isinstance(values, dict):
            raise InputError(
                f"people.look.{group}: expected a group of the scene and its keys, as in people.look.hair.chance=0"
            )
        scene[group] = scene[group] | values
    return scene | {"heads": people, "count": count}


def build_people(scene: Config) -> RenderedDataset:
    """Return the dataset that the keys of a `scene` describe, as `build_dataset` does.

    Here `heads.kind` can also be `photos`, a folder for each person. Their heads are fitted when first needed.
    """
    heads = scene["heads"]
    if heads["kind"] != "photos":
        return build_dataset(scene)
    if heads["path"] is None:
        raise InputError("`photos` needs a path, as in heads.path=DIR")
    folders = folders_of_people(Path(heads["path"]).absolute())  # a cluster's workers start elsewhere
    if not folders:
        raise InputError(f"{heads['path']}: it holds no folder of a person")
    count = validate(Annotated[int, Within(1, len(folders))] | None, "heads.count", heads["count"]) or len(folders)
    population = FittedPopulation(tuple(read_people(folders[:count], read_mesh)))
    dataset = build_dataset(scene | {"heads": heads | {"kind": "builtin", "path": None, "count": count}})
    return replace(dataset, cast=replace(dataset.cast, population=population))


def as_strangers(dataset: RenderedDataset) -> RenderedDataset:
    """Return the `dataset` with the sweep that is used for strangers, whom an identifier learns not to name."""
    return replace(dataset, sweep=StrangerSweep(**vars(dataset.sweep)))
