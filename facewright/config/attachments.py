"""From `heads.attachments` to the user's own meshes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from facewright.core.errors import InputError
from facewright.core.limits import Angle, Positive, Share, Within
from facewright.core.validation import validate
from facewright.synth.render.mesh import Part
from facewright.synth.scene.attachments import Attachment
from facewright.synth.scene.parameter import GridAxis, Parameter, parse_parameter

FIRST_OWN_PART = 100  # the values below it are kept for Facewright's own parts
_MOST_OWN_PARTS = 100
_Offset = Annotated[float, Within(-2, 2)]  # metres


@dataclass(frozen=True)
class AttachmentSettings:
    """The keys of one attachment. `Attachment` and `AttachmentFile` give their meanings."""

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


def build_attachments(written: object) -> tuple[Attachment, ...]:
    """Check what is `written` for `heads.attachments`, and read the files that it names."""
    from facewright.synth.heads.attachment_file import AttachmentFile  # the mesh readers are slow to import

    if not (isinstance(written, Mapping) and all(isinstance(each, Mapping) for each in written.values())):
        raise InputError(f"heads.attachments={written}: add each mesh as heads.attachments.NAME.path=FILE")
    known = [field.name for field in fields(AttachmentSettings)]
    parts, attachments = {part.name.lower(): int(part) for part in Part}, []
    for name, keys in written.items():
        key = f"heads.attachments.{name}"
        if unknown := [each for each in keys if each not in known]:
            raise InputError(f"{key}.{unknown[0]} is not a setting; an attachment has {', '.join(known)}")
        settings = validate(AttachmentSettings, key, keys)
        label = (settings.part or str(name)).lower()
        part = parts.setdefault(label, FIRST_OWN_PART + len(parts) - len(Part))
        if part == Part.BACKGROUND or part >= FIRST_OWN_PART + _MOST_OWN_PARTS:
            raise InputError(
                f"{key}.part={label}: attachments can have up to {_MOST_OWN_PARTS} parts, and not the background"
            )
        file = AttachmentFile.read(settings.path, settings.texture, settings.origin, settings.scale, part)
        position = _draws(f"{key}.position", settings.position, _Offset)
        turn_deg = _draws(f"{key}.turn_deg", settings.turn_deg, Angle)
        attachments.append(
            Attachment(str(name), file, label, settings.chance, position, turn_deg, settings.held, settings.fit)
        )
    return tuple(attachments)


def _draws(key: str, written: tuple[Any, ...], kind: Any) -> tuple[Parameter, ...]:
    parameters = tuple(parse_parameter(key, each, kind) for each in written)
    if any(isinstance(each, GridAxis) and len(each.values) > 1 for each in parameters):
        raise InputError(f"{key}={list(written)}: each of the three is a number or a random draw, and no grid")
    return parameters
