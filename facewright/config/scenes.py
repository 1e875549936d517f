"""From the keys of `conf/scene.yaml` to a dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from facewright.config.settings import unquoted, whole_number
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.dataset.labels import Labeller
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.population import Population
from facewright.synth.render.backends import NAMES
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.cast import Cast
from facewright.synth.scene.parameter import GridAxis
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import Sweep
from facewright.train.annotation.sidecars import find_sidecar


def build_dataset(config: Mapping[str, Any]) -> RenderedDataset:
    """Check every setting, and return the dataset that they describe. Other keys are ignored."""
    background = {key: value for key, value in config["background"].items() if key != "path"}
    photos = config["background"]["path"]
    if photos is not None and background["kind"] == "procedural":
        background["kind"] = "folder"
    groups = {**config, "background": background}.items()
    scene = Scene.parse({name: _all_unquoted(group) for name, group in groups})
    kinds = scene.groups["background"].parameters["kind"]
    if isinstance(kinds, GridAxis) and ("folder" in kinds.values) == (photos is None):
        raise InputError(f"background.kind={background['kind']} does not go with background.path={photos}")

    if config["renderer"] not in NAMES:
        raise InputError(f"renderer={config['renderer']}: choose from {', '.join(NAMES)}")

    cast = build_cast(config["heads"])
    sweep = Sweep(
        (scene.cells("head"), scene.cells("view"), scene.cells("image")),
        people=cast.count,
        images_per_head=whole_number("heads.images", config["heads"]["images"]),
        count=None if config["count"] is None else whole_number("count", config["count"]),
        seed=whole_number("seed", config["seed"], least=0),
    )
    labeller, backdrops = _labeller(config["labels"]), BackgroundPhotos()
    if photos is not None:
        from facewright.train.screening import photos_without_faces

        side_px = 2 * max(int(scene.groups["camera"].high(side)) for side in ("width", "height"))
        backdrops = BackgroundPhotos.of(photos_without_faces("background.path", Path(photos), side_px))
    return RenderedDataset(scene, cast, sweep, labeller, backdrops, str(config["renderer"]))


def build_cast(heads: Mapping[str, Any]) -> Cast:
    population = _population(heads)
    count = population.size if heads["count"] is None else whole_number("heads.count", heads["count"])
    if population.size is not None and count is not None and count > population.size:
        raise InputError(f"heads.count={count}: {heads['path']} holds only {population.size}")
    if not isinstance(heads["points"], Mapping):
        raise InputError(f"heads.points={heads['points']}: add each point as heads.points.NAME=[x,y,z]")
    points = {str(name): _position(name, written) for name, written in heads["points"].items()}
    return Cast(population, whole_number("seed", heads["seed"], least=0), count, points)


def _all_unquoted(written: Any) -> Any:
    if isinstance(written, Mapping):
        return {key: _all_unquoted(value) for key, value in written.items()}
    return list(map(unquoted, written)) if isinstance(written, list) else unquoted(written)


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


def _labeller(labels: Mapping[str, Any]) -> Labeller:
    for key in ("landmarks", "weights"):
        if not isinstance(labels[key], bool):
            raise InputError(f"labels.{key}={labels[key]}: expected true or false")
    maps = labels["maps"] if isinstance(labels["maps"], list) else [labels["maps"]]
    return Labeller(labels["landmarks"], labels["weights"], tuple(dict.fromkeys(map(str, maps))))
