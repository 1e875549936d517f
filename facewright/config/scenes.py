"""From the keys of `conf/scene.yaml` to a dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from facewright.config.backends import build_backend
from facewright.config.heads import build_cast
from facewright.config.settings import unquoted, whole_number
from facewright.core.errors import InputError
from facewright.synth.dataset.labels import Labeller
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.parameter import GridAxis
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import Sweep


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
    return RenderedDataset(scene, cast, sweep, labeller, backdrops, build_backend(config["renderer"]))


def _all_unquoted(written: Any) -> Any:
    if isinstance(written, Mapping):
        return {key: _all_unquoted(value) for key, value in written.items()}
    return list(map(unquoted, written)) if isinstance(written, list) else unquoted(written)


def _labeller(labels: Mapping[str, Any]) -> Labeller:
    for key in ("landmarks", "weights"):
        if not isinstance(labels[key], bool):
            raise InputError(f"labels.{key}={labels[key]}: expected true or false")
    maps = labels["maps"] if isinstance(labels["maps"], list) else [labels["maps"]]
    return Labeller(labels["landmarks"], labels["weights"], tuple(dict.fromkeys(map(str, maps))))
