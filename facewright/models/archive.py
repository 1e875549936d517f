"""Frozen dataclasses of arrays, saved as versioned `.npz` files that load without pickle.

The entry `header` is JSON: the format's version, and the value as a tree. Each object in the tree gives its `@kind` and
its entries, under the names that its class declares with `stored`, and each array is replaced by the name of its own
entry. The types of the fields decide which classes may be built, and a file only chooses among those.
"""

import io
import json
import re
import zipfile
from abc import ABCMeta
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import IO, Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from facewright.core.errors import InputError
from facewright.core.files import replacing
from facewright.models import version1
from facewright.models.stored import FORMS, StoredForm, class_of

FORMAT_VERSION = 2
KIND = "@kind"  # no field can have this name
_LONG_ROW = 256  # weights; a shorter row would save too little to be worth rounding
_MOST_EXPANSION, _ANY_MODEL_BYTES = 20, 64_000_000  # weights hardly compress, so what expands more is no model
_ZIP_END, _ZIP_END_BYTES = b"PK\x05\x06", 22  # the last record of a ZIP file
Loaded = TypeVar("Loaded")


def save(value: Any, path: Path, *, compress: bool = True) -> None:
    """Write the `value` to `path`, in place of any file there. `compress` is as for `write`."""
    with replacing(path) as file:
        write(value, file, compress=compress)


def write(value: Any, file: IO[bytes], *, compress: bool = True) -> None:
    """Write the dataclass `value` to an open binary `file`.

    With `compress`, long rows of weights are rounded to 8 bits, each with a scale in the entry `<name>.scales`.
    """
    arrays: dict[str, Any] = {}
    header = {"format": "facewright", "version": FORMAT_VERSION, "value": _pack(value, "", arrays)}
    for name, array in list(arrays.items()):
        if compress and name.endswith("weights") and array.dtype == np.float32 and array.shape[-1] >= _LONG_ROW:
            scales = np.maximum(np.abs(array).max(axis=-1, keepdims=True) / 127, np.finfo(np.float32).tiny)
            arrays[name], arrays[f"{name}.scales"] = np.rint(array / scales).astype(np.int8), scales
    (np.savez_compressed if compress else np.savez)(file, header=np.bytes_(json.dumps(header)), **arrays)


def load(expected: type[Loaded], path: Path) -> Loaded:
    """Read the file at `path`, which must hold an instance of the `expected` class or protocol."""
    noun = _noun(expected)
    with _opened(path, noun) as (value, arrays):
        if _class_for(expected, value[KIND]) is None:
            raise InputError(f"{path}: holds the {value[KIND].replace('_', ' ')}, not the {noun}")
        return _unpack(expected, value, dict(arrays))


def kind_in(path: Path) -> str:
    """The kind of model in the file at `path`, such as "detector" or "identifier". No array is read."""
    with _opened(path, "model") as (value, _):
        return value[KIND]


def is_intact(path: Path) -> bool:
    """Whether `path` is a plain file as `save` left it: it has the header, its checksums hold, and nothing follows."""
    with suppress(InputError, OSError), _opened(path, "model") as (_, arrays), path.open("rb") as file:
        file.seek(-_ZIP_END_BYTES, io.SEEK_END)
        return not path.is_symlink() and file.read().startswith(_ZIP_END) and arrays.zip.testzip() is None
    return False


def is_begun(path: Path) -> bool:
    """Whether `path` is a plain file that starts as `save` starts one."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(40)
        return not path.is_symlink() and start.startswith(b"PK\x03\x04") and start.endswith(b"header.npy")
    return False


@contextmanager
def _opened(path: Path, noun: str) -> Iterator[tuple[Any, Any]]:
    """A file's tree, upgraded to the present version, and its entries. Messages call the file a `noun`."""
    if not path.is_file():
        if not path.exists():
            raise InputError(f"{path}: no such file")
        inside = path / ("detector.npz" if noun == "model" else f"{noun}.npz")
        meant = path.with_suffix(".npz") if path.suffix and not inside.exists() else inside
        raise InputError(f"{path}: a folder; did you mean {meant}?")
    with path.open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise InputError(f"{path}: not a Facewright {noun}, or only part of one")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as arrays:
                unpacked = sum(entry.file_size for entry in arrays.zip.infolist())
                if unpacked > max(_MOST_EXPANSION * path.stat().st_size, _ANY_MODEL_BYTES):
                    raise InputError(f"{path}: not a Facewright {noun}; it would unpack to {unpacked / 1e6:,.0f} MB")
                header = json.loads(arrays["header"].item()) if "header" in arrays else {}
                if header.get("format") != "facewright":
                    raise InputError(f"{path}: not a Facewright {noun}")
                if header["version"] > FORMAT_VERSION:
                    raise InputError(f"{path}: format {header['version']} is newer than this Facewright reads; upgrade")
                yield version1.upgrade(header["value"]) if header["version"] == 1 else header["value"], arrays
        except InputError:
            raise
        except Exception as error:  # zipfile, NumPy and json fail in many ways on a damaged file
            raise InputError(f"{path}: the {noun} is damaged ({error})") from error


_field_types = cache(get_type_hints)


def _form(cls: type) -> StoredForm:
    """A class that declares no names, such as a cached result, goes by its Python names."""
    return FORMS.get(cls) or StoredForm(cls.__name__, {field.name: field.name for field in fields(cls)})


def _pack(value: Any, name: str, arrays: dict[str, Any], in_model: bool = False) -> Any:
    """The `value` as JSON. Its arrays go to `arrays`, under names that start with `name`."""
    if is_dataclass(value):
        form, declared = _form(type(value)), type(value) in FORMS
        if in_model and not declared:
            raise TypeError(f"{type(value).__name__} is part of a model, so it needs @stored")
        entries = form.entries.items()
        packed = {entry: _pack(getattr(value, field), f"{name}{entry}.", arrays, declared) for entry, field in entries}
        return {KIND: form.kind, **packed}
    if isinstance(value, np.ndarray):
        arrays[name.rstrip(".")] = value
        return {"array": name.rstrip(".")}
    if isinstance(value, tuple | list):
        return [_pack(item, f"{name}{index}.", arrays, in_model) for index, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _options(expected: Any) -> tuple[Any, ...]:
    return get_args(expected) if get_origin(expected) in (Union, UnionType) else (expected,)


def _class_for(expected: Any, kind: str) -> type | None:
    """The class of this `kind`, if a value of the `expected` type may have it."""
    options = tuple(option for option in _options(expected) if isinstance(option, type))
    for option in options:
        if is_dataclass(option) and _form(option).kind == kind:
            return option
    declared = class_of(kind)
    return declared if declared and issubclass(declared, options) else None


def _unpack(expected: Any, packed: Any, arrays: Mapping[str, Any]) -> Any:
    if isinstance(packed, dict) and KIND in packed:
        cls = _class_for(expected, packed[KIND])
        if cls is None:
            raise ValueError(f"it has a {packed[KIND]} in a place where only a newer Facewright could put one")
        entries, types = _form(cls).entries, _field_types(cls)
        if unknown := packed.keys() - {KIND, *entries}:
            raise ValueError(f"it has {min(unknown)}, which a newer Facewright may have added")
        present = {field: packed[entry] for entry, field in entries.items() if entry in packed}
        return cls(**{field: _unpack(types[field], item, arrays) for field, item in present.items()})
    if packed is None and NoneType in _options(expected):
        return None
    expected = _options(expected)[0]
    if is_dataclass(expected) or isinstance(expected, ABCMeta):
        raise ValueError(f"its {_noun(expected)} is missing")
    if get_origin(expected) is tuple:
        return tuple(_unpack(get_args(expected)[0], item, arrays) for item in packed)
    if not isinstance(packed, dict):
        return packed
    array, scales = np.ascontiguousarray(arrays[packed["array"]]), f"{packed['array']}.scales"
    array = array * arrays[scales] if scales in arrays else array
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ValueError(f"{packed['array']} is not a number")
    return array


def _noun(expected: Any) -> str:
    """What a message calls a type: the last word of its name, so `FaceDetector` is a detector."""
    return re.findall("[A-Z]?[^A-Z]*", _options(expected)[0].__name__)[-2].lower()
