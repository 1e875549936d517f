"""Telling users of the settings that they chose and that can have no effect."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, get_args

from facewright.config.compose import Config, changed_by_user, may_have_changed
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.head import Head
from facewright.synth.heads.look.accessories import AccessoryGroup
from facewright.synth.scene.parameter import GridAxis
from facewright.synth.scene.scene import GROUPS

_warn_once = cache(logging.getLogger(__name__).warning)
_APPEARANCE = [group for group in GROUPS["head"] if group != "shape"]
_SHAPES_NEEDED = {  # the start of the ARKit names that an expression's key moves
    "strength": "",
    "smile": "mouthSmile",
    "mouth_open": "jawOpen",
    "blink": "eyeBlink",
    "gaze_yaw_deg": "eyeLook",
    "gaze_pitch_deg": "eyeLook",
    "eye_contact": "eyeLook",
}


def warn_of_ignored(config: Config, reasons: Mapping[str, str]) -> None:
    """Name each key that the user set, and that is one of `reasons` or lies below one.

    Args:
        config: The composed config.
        reasons: Why a key, or a group of keys, has no effect.
    """
    if not may_have_changed(config, reasons):
        return
    for key, value in changed_by_user(config).items():
        for ignored, reason in reasons.items():
            if f"{key}.".startswith(f"{ignored}."):
                _warn_once(f"{key}={value} has no effect: {reason}")
                break


def warn_of_ignored_by_heads(config: Config, dataset: RenderedDataset, prefix: str = "") -> None:
    """Name the user's scene keys that the dataset's heads or surroundings cannot honour.

    A 0 asks for none, which any head can give.

    Args:
        config: The composed config.
        dataset: What the scene keys were built into.
        prefix: Where those keys are in the config, such as `test.`.
    """
    warn_of_ignored(config, {prefix + key: reason for key, reason in _ignored_by_surroundings(dataset)})
    if isinstance(dataset.cast.population, BuiltinPopulation):
        return
    groups = tuple(f"{prefix}{group}." for group in (*GROUPS["head"], "expression", "pose", "redraw"))
    asked = {key for key, value in changed_by_user(config).items() if key.startswith(groups) and _asks_for(key, value)}
    if asked:
        worn = getattr(dataset.cast.population, "wear", ())
        reasons = {prefix + key: why for key, why in _ignored_by(dataset.cast.head(dataset.scene, 0, 0), worn)}
        warn_of_ignored(config, {key: reasons[key] for key in asked & reasons.keys()})


def ignored_by_kind(key: str, written: Any, built: Any) -> dict[str, str]:
    """Return the reason for each key that the chosen `kind` of its group does not take.

    Args:
        key: The dotted name of a part of the config.
        written: That part.
        built: The settings that were built from it.
    """
    if not (isinstance(written, Mapping) and is_dataclass(built)):
        return {}
    taken = {field.name for field in fields(built)}
    reasons: dict[str, str] = {}
    for name, value in written.items():
        if name in taken:
            reasons |= ignored_by_kind(f"{key}.{name}", value, getattr(built, name))
        elif "kind" in written and name != "kind":
            reasons[f"{key}.{name}"] = f"{key}.kind={written['kind']} does not take it"
    return reasons


def ignored_by_identifier(written: Config, trainer: object) -> dict[str, str]:
    """Return why each of the `written` identifier keys has no effect on the `trainer` that was built from them."""
    reasons = ignored_by_kind("identifier", written, trainer)
    if written["components"] is not None:
        reasons["identifier.grow"] = "the components' shapes are given; identifier=grown grows them"
    return reasons


def _asks_for(key: str, value: object) -> bool:
    is_amount = key.endswith(("chance", ".dark", ".neck")) or "expression." in key
    return not (is_amount and value == 0)


def _ignored_by_surroundings(dataset: RenderedDataset) -> Iterator[tuple[str, str]]:
    def can_be(group: str, key: str, value: object) -> bool:
        parameter = dataset.scene.groups[group].parameters[key]
        return not isinstance(parameter, GridAxis) or value in parameter.values

    if dataset.scene.calibration.matrix:
        yield "camera.focal_mm", "the camera's matrix gives the focal length"
    if not can_be("driver", "seated", False):
        for key in ("camera.face_size", "camera.distance_m", "camera.shift_x", "camera.shift_y", "crowd.layout"):
            yield key, "in a car, the `driver` keys place the people"
        if not can_be("driver", "glance", "none"):
            yield "pose", "driver.glance turns the head; set driver.glance=none"
    elif not can_be("driver", "seated", True):
        for key in ("left_m", "up_m", "forward_m", "glance", "drowsiness"):
            yield f"driver.{key}", "nobody sits in a car; choose task=driver"
    if dataset.sweep.frames == 1 and not can_be("driver", "seated", True):
        for key in ("fps", *dataset.scene.groups["sequence"].parameters):
            yield f"sequence.{key}", "the images are stills; set sequence.frames"
    if not (can_be("light", "kind", "directional") or can_be("light", "kind", "point")):
        for key in ("azimuth_deg", "elevation_deg"):
            yield f"light.{key}", "the light is on the camera; set light.kind=point to move it"
    if not can_be("light", "kind", "on_camera"):
        yield "light.offset_m", "it is for light.kind=on_camera"
    if not can_be("background", "kind", "cabin"):
        yield "driver.daylight", "it is for background.kind=cabin"
    elif not any(can_be("background", "kind", kind) for kind in ("procedural", "plain", "folder")):
        yield "background.environments", "a cabin has no environment map; set background.kind=procedural"
    shows_places = can_be("background", "kind", "procedural")
    if not shows_places and dataset.scene.groups["background"].high("blur", 0.999):
        yield "background.blur", "it is for places and environment maps, not for photos or a plain background"
    if can_be("light", "from_environment", True) and not (shows_places or dataset.photos.maps):
        yield "light.from_environment", "this background has no environment map; give background.environments"
    elif not can_be("light", "from_environment", False):
        yield "light.elevation_deg", "with light.from_environment, the environment map sets it"


def _ignored_by(head: Head, worn: Sequence[str]) -> Iterator[tuple[str, str]]:
    def keys_of(group: str) -> list[str]:
        return [f"{group}.{field.name}" for field in fields(GROUPS["head"][group])]

    is_painted = "skin_tone" in head.traits
    for key in keys_of("shape"):
        is_used = is_painted  # age, sex, ancestry and build also decide the creases, the hair and the body
        if key == "shape.spread":
            is_used = head.identity is not None
        if key == "shape.asymmetry":
            is_used = False
        if not is_used:
            yield key, f"heads such as {head.name} take their shape from their files"
    if not is_painted:
        own_look = f"heads such as {head.name} keep the look that their files give them"
        for key in (key for group in _APPEARANCE if group not in worn for key in keys_of(group)):
            if (group := key.partition(".")[0]) in get_args(AccessoryGroup):
                yield key, f"heads such as {head.name} wear nothing unless you set {group}.chance"
            elif key != "skin.tone" or not _has_plain_skin(head):
                yield key, own_look
        yield "redraw.age_years", own_look
        if not worn:
            yield "redraw.look", own_look
            yield "redraw.every", own_look
    for name, shapes in _SHAPES_NEEDED.items():
        if not any(shape.startswith(shapes) for shape in head.expression_names):
            yield f"expression.{name}", f"heads such as {head.name} have no expression shape for it"
    if head.torso is None:
        yield "pose.neck", f"heads such as {head.name} turn as one piece"


def _has_plain_skin(head: Head) -> bool:
    """Surfaces that their file gives no colour are painted one flat colour, by `skin.tone`."""
    return head.mesh.colors is None and any(material.texture.shape[0] <= 2 for material in head.mesh.materials)
