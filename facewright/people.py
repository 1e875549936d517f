"""From the `people` keys to renders of those whom an identifier learns to name."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from facewright.config import Config
from facewright.scenes import build_cast, build_dataset, whole_number
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.errors import InputError
from facewright.synth.heads.population import Population
from facewright.train.identification.fitted import FittedPopulation
from facewright.train.identification.people import folders_of_people, read_people


def mesh_reader(heads: Config) -> Callable[[Path], Population]:
    return lambda mesh: build_cast(heads | {"kind": "meshes", "path": mesh, "count": None}).population


def build_people(scene: Config) -> RenderedDataset:
    """As `build_dataset`, but `heads.kind` can also be `photos`: a folder for each person. It fits no head yet."""
    heads = scene["heads"]
    if heads["kind"] != "photos":
        return build_dataset(scene)
    if heads["path"] is None:
        raise InputError("`photos` needs a path, as in heads.path=DIR")
    folders = folders_of_people(Path(heads["path"]))
    if not folders:
        raise InputError(f"{heads['path']}: it holds no folder of a person")
    count = len(folders) if heads["count"] is None else whole_number("heads.count", heads["count"], most=len(folders))
    population = FittedPopulation(tuple(read_people(folders[:count], mesh_reader(heads))))
    dataset = build_dataset(scene | {"heads": heads | {"kind": "builtin", "path": None, "count": count}})
    return replace(dataset, cast=replace(dataset.cast, population=population))
