"""From the `people` keys to renders of those whom an identifier learns to name."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.config.compose import Config
from facewright.config.scenes import build_dataset
from facewright.config.settings import whole_number
from facewright.core.errors import InputError
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.scene.scene import GROUPS
from facewright.synth.scene.sweep import StrangerSweep
from facewright.train.annotation.sidecars import find_sidecar
from facewright.train.identification.fitted import FittedPopulation
from facewright.train.identification.people import folders_of_people, read_people

if TYPE_CHECKING:
    from facewright.synth.heads.scans import MeshPopulation


def read_mesh(path: Path) -> "MeshPopulation":
    from facewright.synth.heads.scans import MeshPopulation  # trimesh takes a second to import

    return MeshPopulation(path, find_sidecar)


def starring(config: Config, scene: Config, people: Config, count: int | None) -> Config:
    """A scene with these people in it. They look the same in every scene, whatever the keys of training say."""
    scene = scene | {group: config["test"][group] for group in GROUPS["head"]}
    for group, values in (people["look"] or {}).items():
        if not isinstance(scene.get(group), dict) or not isinstance(values, dict):
            raise InputError(
                f"people.look.{group}: expected a group of the scene and its keys, as in people.look.hair.chance=0"
            )
        scene[group] = scene[group] | values
    return scene | {"heads": people, "count": count}


def build_people(scene: Config) -> RenderedDataset:
    """As `build_dataset`, but `heads.kind` can also be `photos`: a folder for each person. It fits no head yet."""
    heads = scene["heads"]
    if heads["kind"] != "photos":
        return build_dataset(scene)
    if heads["path"] is None:
        raise InputError("`photos` needs a path, as in heads.path=DIR")
    folders = folders_of_people(Path(heads["path"]).absolute())  # a cluster's workers start elsewhere
    if not folders:
        raise InputError(f"{heads['path']}: it holds no folder of a person")
    count = len(folders) if heads["count"] is None else whole_number("heads.count", heads["count"], most=len(folders))
    population = FittedPopulation(tuple(read_people(folders[:count], read_mesh)))
    dataset = build_dataset(scene | {"heads": heads | {"kind": "builtin", "path": None, "count": count}})
    return replace(dataset, cast=replace(dataset.cast, population=population))


def as_strangers(dataset: RenderedDataset) -> RenderedDataset:
    return replace(dataset, sweep=StrangerSweep(**vars(dataset.sweep)))
