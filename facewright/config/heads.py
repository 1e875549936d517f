"""From the `heads` keys to the people who appear in a dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from facewright.config.settings import whole_number
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.population import Population
from facewright.synth.scene.cast import Cast
from facewright.train.annotation.sidecars import find_sidecar


def build_cast(heads: Mapping[str, Any]) -> Cast:
    population = _population(heads)
    count = population.size if heads["count"] is None else whole_number("heads.count", heads["count"])
    if population.size is not None and count is not None and count > population.size:
        raise InputError(f"heads.count={count}: {heads['path']} holds only {population.size}")
    if not isinstance(heads["points"], Mapping):
        raise InputError(f"heads.points={heads['points']}: add each point as heads.points.NAME=[x,y,z]")
    points = {str(name): _position(name, written) for name, written in heads["points"].items()}
    return Cast(population, whole_number("seed", heads["seed"], least=0), count, points)


def _population(heads: Mapping[str, Any]) -> Population:
    kind, path = heads["kind"], heads["path"]
    if heads["preset"] is not None and kind != "morphable":
        raise InputError(f"heads.preset={heads['preset']} is for heads=morphable, with heads.path=DIR")
    if kind == "builtin":
        if path is not None:
            raise InputError(f"{path}: built-in heads take no path; choose `meshes` or `morphable` to read it")
        return BuiltinPopulation()
    if kind not in ("meshes", "morphable"):
        raise InputError(f"heads.kind={kind}: choose from builtin, meshes, morphable")
    if path is None:
        raise InputError(f"`{kind}` needs a path, as in heads.path=DIR")
    # trimesh takes a second to import, so only those who bring meshes wait for it.
    if kind == "meshes":
        from facewright.synth.heads.scans import MeshPopulation

        return MeshPopulation(Path(path), find_sidecar)
    from facewright.synth.heads.mesh_model import MorphablePopulation
    from facewright.synth.heads.model_preset import read_preset

    preset = None if heads["preset"] is None else read_preset(heads["preset"])
    return MorphablePopulation(Path(path), preset, find_sidecar)


def _position(name: str, written: object) -> tuple[float, float, float]:
    if name in POINT_NAMES:
        raise InputError(f"heads.points.{name}: the 14 reference points cannot be moved; choose another name")
    match written:
        case [int() | float() as x, int() | float() as y, int() | float() as z] if max(abs(x), abs(y), abs(z)) < 0.5:
            return float(x), float(y), float(z)
    raise InputError(
        f"heads.points.{name}={written}: expected [x,y,z] on the mean head, in metres from between the eyes"
    )
