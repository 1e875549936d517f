"""From `heads.props` to the user's own meshes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from facewright.core.errors import InputError
from facewright.core.limits import Angle, Positive, Share, Within
from facewright.core.validation import validate
from facewright.synth.render.mesh import Part
from facewright.synth.scene.parameter import GridAxis, Parameter, parse_parameter
from facewright.synth.scene.props import Prop

FIRST_OWN_PART = 100  # the values below it are kept for Facewright's own parts
_MOST_OWN_PARTS = 100
_Offset = Annotated[float, Within(-2, 2)]  # metres


@dataclass(frozen=True)
class PropSettings:
    """The keys of one prop. `Prop` and `PropFile` give their meanings."""

    path: Path
    texture: Path | None = None
    chance: Share = 1.0
    part: str | None = None
    scale: Positive = 1.0
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    position: tuple[Any, Any, Any] = (0, 0, 0)
    turn_deg: tuple[Any, Any, Any] = (0, 0, 0)
    held: bool = False
    fit: bool = True


def build_props(written: object) -> tuple[Prop, ...]:
    """Check what is `written` for `heads.props`, and read the files that it names."""
    from facewright.synth.heads.props import PropFile  # the mesh readers are slow to import

    if not (isinstance(written, Mapping) and all(isinstance(each, Mapping) for each in written.values())):
        raise InputError(f"heads.props={written}: add each mesh as heads.props.NAME.path=FILE")
    known, parts, props = [field.name for field in fields(PropSettings)], {part.name.lower(): int(part) for part in Part}, []
    for name, keys in written.items():
        key = f"heads.props.{name}"
        if unknown := [each for each in keys if each not in known]:
            raise InputError(f"{key}.{unknown[0]} is not a setting; a prop has {', '.join(known)}")
        settings = validate(PropSettings, key, keys)
        label = (settings.part or str(name)).lower()
        part = parts.setdefault(label, FIRST_OWN_PART + len(parts) - len(Part))
        if part == Part.BACKGROUND or part >= FIRST_OWN_PART + _MOST_OWN_PARTS:
            raise InputError(f"{key}.part={label}: props can have up to {_MOST_OWN_PARTS} parts, and not the background")
        file = PropFile.read(settings.path, settings.texture, settings.origin, settings.scale, part)
        position = _draws(f"{key}.position", settings.position, _Offset)
        turn_deg = _draws(f"{key}.turn_deg", settings.turn_deg, Angle)
        props.append(Prop(str(name), file, label, settings.chance, position, turn_deg, settings.held, settings.fit))
    return tuple(props)


def _draws(key: str, written: tuple[Any, ...], kind: Any) -> tuple[Parameter, ...]:
    parameters = tuple(parse_parameter(key, each, kind) for each in written)
    if any(isinstance(each, GridAxis) and len(each.values) > 1 for each in parameters):
        raise InputError(f"{key}={list(written)}: each of the three is a number or a random draw, and no grid")
    return parameters
