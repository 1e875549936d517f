"""From the keys of `conf/scene.yaml` to a dataset."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from facewright.config.audit import as_audit
from facewright.config.backends import build_backend
from facewright.config.cameras import CALIBRATION_KEYS, build_calibration
from facewright.config.environment_maps import environment_maps
from facewright.config.heads import build_cast
from facewright.config.hooks import build_hooks
from facewright.core.errors import InputError
from facewright.core.limits import Count, Seed, Within
from facewright.core.validation import validate
from facewright.synth.dataset.labels import Labeller
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.driver import SEATS_M
from facewright.synth.scene.group import Group
from facewright.synth.scene.occluders import Occluders
from facewright.synth.scene.parameter import GridAxis
from facewright.synth.scene.redraw import Redraw
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import Sweep

LONGEST_SEQUENCE_S = 3600
_STILLS = {"frames": 1, "fps": 30}
_USUAL_HANDS = 0.08  # what `hands.chance=auto` stands for


def build_dataset(config: Mapping[str, Any]) -> RenderedDataset:
    """Check every setting in a `config`, and return the dataset that they describe. Other keys are ignored."""
    # Only `render` defines the `sequence` keys. Models learn from stills, so the others pass over a task's `frames`.
    sequence = config["sequence"] if "fps" in config.get("sequence", ()) else _STILLS
    scene, (frames, fps) = _scene(config, sequence), _timing(sequence)
    cast = build_cast(config["heads"])
    sweep = Sweep(
        (scene.cells("head"), scene.cells("view"), scene.cells("image")),
        people=cast.count,
        images_per_head=validate(Count, "heads.images", config["heads"]["images"]),
        count=None if config["count"] is None else validate(Count, "count", config["count"]),
        seed=validate(Seed, "seed", config["seed"]),
        paired=validate(bool, "paired", config["paired"]),
        frames=frames,
        fps=fps,
    )
    labeller, backgrounds = _labeller(config["labels"]), _backgrounds(config["background"], scene)
    renderer, hooks = build_backend(config["renderer"]), build_hooks(config["hooks"])
    dataset = RenderedDataset(scene, cast, sweep, labeller, backgrounds, renderer, hooks=hooks)
    return as_audit(dataset, config["audit"]) if "audit" in config else dataset


def _scene(config: Mapping[str, Any], sequence: Mapping[str, Any]) -> Scene:
    background, photos = _without(config["background"], "path", "environments"), config["background"]["path"]
    if photos is not None and background["kind"] in ("procedural", "cabin"):
        background["kind"] = "folder"
    drawn = {
        "background": background,
        "hands": _hands(config["hands"], config["occluders"]),
        "camera": _without(config["camera"], *CALIBRATION_KEYS),
        "sequence": _without(sequence, *_STILLS),
    }
    scene = Scene.parse({**config, **drawn})
    groups = scene.groups
    if any(groups["driver"].extremes("seated")) and max(groups["crowd"].extremes("faces")) > len(SEATS_M):
        raise InputError(f"crowd.faces={config['crowd']['faces']}: a car has {len(SEATS_M)} front seats")
    kinds = groups["background"].parameters["kind"]
    if isinstance(kinds, GridAxis) and ("folder" in kinds.values) == (photos is None):
        raise InputError(f"background.kind={background['kind']} does not go with background.path={photos}")
    calibration = build_calibration(config["camera"], groups["camera"])
    return replace(scene, redraw=_redraw(config["redraw"]), calibration=calibration)


def _timing(sequence: Mapping[str, Any]) -> tuple[int, float]:
    """The frames in a sequence, and in a second."""
    frames = validate(Count, "sequence.frames", sequence["frames"])
    fps = validate(Annotated[float, Within(1, 1000)], "sequence.fps", sequence["fps"])
    if frames > LONGEST_SEQUENCE_S * fps:
        raise InputError(f"sequence.frames={frames}: a sequence may last {LONGEST_SEQUENCE_S:,} s at most")
    return frames, fps


def _backgrounds(background: Mapping[str, Any], scene: Scene) -> BackgroundPhotos:
    """The user's photos and environment maps, less those that show a face."""
    side_px = max(int(scene.groups["camera"].high(side)) for side in ("width", "height"))
    kinds, paths = scene.groups["background"].parameters["kind"], []
    shows_maps = isinstance(kinds, GridAxis) and "procedural" in kinds.values
    maps = environment_maps(background["environments"], side_px if shows_maps else 0)
    if background["path"] is not None:
        from facewright.train.screening import photos_without_faces

        paths = list(photos_without_faces("background.path", Path(background["path"]), 2 * side_px))
    return BackgroundPhotos.of(paths, maps) if paths or maps else BackgroundPhotos()


def _without(written: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in written.items() if key not in keys}


def _hands(hands: Any, occluders: Any) -> Any:
    """The `hands` keys with a number for the chance `auto`. Whoever asks for images with no occluder gets no hand."""
    if not (isinstance(hands, Mapping) and hands.get("chance") == "auto"):
        return hands
    chance = Group.parse("occluders", Occluders, occluders).parameters["chance"]
    return {**hands, "chance": 0 if isinstance(chance, GridAxis) and 0 in chance.values else _USUAL_HANDS}


def _redraw(written: Mapping[str, Any]) -> Redraw:
    return Redraw.parse(
        _names(written["look"]),
        validate(Count, "redraw.every", written["every"]),
        validate(Annotated[float, Within(0, 50)], "redraw.age_years", written["age_years"]),
    )


def _labeller(labels: Mapping[str, Any]) -> Labeller:
    landmarks, weights = (validate(bool, f"labels.{key}", labels[key]) for key in ("landmarks", "weights"))
    return Labeller(landmarks, weights, _names(labels["maps"]))


def _names(written: object) -> tuple[str, ...]:
    """A list of names, or one name alone, without repeats. Null is an empty list."""
    if written is None:
        return ()
    return tuple(dict.fromkeys(map(str, written if isinstance(written, list) else [written])))
