"""From the `heads` keys to the people who appear in a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any

from facewright.config.attachments import build_attachments
from facewright.config.targets import TARGET, builtin_target, builtin_targets, instantiate, target_class
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.core.limits import Count, Seed, Within
from facewright.core.validation import validate
from facewright.synth.heads.population import HeadSource
from facewright.synth.scene.cast import Cast

Coordinate = Annotated[float, Within(-0.5, 0.5)]  # metres from between the eyes

_FILE_KEYS = ("path", "preset")  # every config has them, but not every source takes them
_SHARED_KEYS = ("kind", "count", "images", "seed", "points", "real", "look", "attachments", "wear", *_FILE_KEYS)


@dataclass(frozen=True)
class HeadsSettings:
    """The `heads` keys that apply to every source.

    Attributes:
        count: How many people to use. With None, all that the source has.
        seed: What decides each person's looks.
    """

    count: Count | None
    seed: Seed


def build_cast(heads: Mapping[str, Any]) -> Cast:
    """Check the `heads` keys, and return the people whom they describe."""
    population, settings = build_head_source(heads).population(), validate(HeadsSettings, "heads", heads)
    count = settings.count or population.size
    if population.size is not None and count is not None and count > population.size:
        raise InputError(f"heads.count={count}: {heads['path'] or 'the source'} holds only {population.size}")
    if not isinstance(heads["points"], Mapping):
        raise InputError(f"heads.points={heads['points']}: add each point as heads.points.NAME=[x,y,z]")
    points = {str(name): _position(name, written) for name, written in heads["points"].items()}
    attachments = build_attachments(heads["attachments"]) if heads.get("attachments") else ()
    return Cast(population, settings.seed, count, points, attachments)


def build_head_source(heads: Mapping[str, Any]) -> HeadSource:
    """Return the source that the `_target_` of the `heads` keys names, or else the built-in one of their `kind`."""
    if heads.get(TARGET):
        source = instantiate("heads", heads, "population", _SHARED_KEYS)
    else:
        option = builtin_target("heads", "heads.kind", heads["kind"])
        source = validate(target_class("heads", option), "heads", option | dict(heads))
    for key in _FILE_KEYS:
        if heads[key] is not None and not hasattr(source, key):
            options = builtin_targets("heads").items()
            takers = [f"heads={name}" for name, option in options if key in _field_names(target_class("heads", option))]
            raise InputError(f"heads.{key}={heads[key]}: these heads take no {key}; it is for {' or '.join(takers)}")
    return source


def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


def _position(name: str, written: object) -> tuple[float, float, float]:
    key = f"heads.points.{name}"
    if name in POINT_NAMES:
        raise InputError(f"{key}: the 14 reference points cannot be moved; choose another name")
    try:
        return validate(tuple[Coordinate, Coordinate, Coordinate], key, written)
    except InputError:
        expected = "[x,y,z] on the mean head, in metres from between the eyes, each from -0.5 to 0.5"
        raise InputError(f"{key}={written}: expected {expected}") from None
