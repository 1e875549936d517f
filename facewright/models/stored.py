"""How a class declares the names under which model files store it."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

Declared = TypeVar("Declared", bound=type)


@dataclass(frozen=True)
class StoredForm:
    """The names of a class in a file: its `kind`, and its `entries`, each with the field that it fills."""

    kind: str
    entries: Mapping[str, str]


FORMS: dict[type, StoredForm] = {}
_CLASSES: dict[str, type] = {}


def stored(kind: str, /, *entries: str, **renamed: str) -> Callable[[Declared], Declared]:
    """Declare a dataclass's names in model files. Once a release has written them, they never change.

    Args:
        kind: The name of the class in a file.
        entries: The entries that fill a field of the same name.
        renamed: The other entries, as `entry="field"`. A field that is renamed in Python moves here.
    """
    form = StoredForm(kind, {entry: entry for entry in entries} | renamed)

    def declare(cls: Any) -> Any:
        if sorted(form.entries.values()) != sorted(field.name for field in fields(cls)):
            raise TypeError(f'@stored must list each field of {cls.__name__} once; a renamed one as entry="field"')
        if _CLASSES.setdefault(kind, cls) is not cls:
            raise TypeError(f"the kind {kind} already belongs to {_CLASSES[kind].__name__}")
        FORMS[cls] = form
        return cls

    return declare


def class_of(kind: str) -> type | None:
    """The class that has declared this `kind`, in any file under `facewright/models/` or in one already imported."""
    if kind not in _CLASSES:
        import_all_models()
    return _CLASSES.get(kind)


def import_all_models() -> None:
    """Import every module under `facewright/models/`, so that no list of them needs keeping."""
    folder = Path(__file__).parent
    for path in sorted(folder.rglob("[a-z]*.py")):
        importlib.import_module(".".join((__package__, *path.relative_to(folder).with_suffix("").parts)))
