"""Frozen dataclasses of arrays, saved as versioned `.npz` files that load without pickle.

The entry `header` is JSON: the format's version, the kind of object, and its fields, where each array is replaced by
the name of its own entry. The types of the fields, never the file, decide which classes are built.
"""

import io
import json
import zipfile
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

FORMAT_VERSION = 1
_LONG_ROW = 256
_MOST_SWELLING, _ANY_MODEL_BYTES = 20, 64_000_000  # weights hardly compress, so what swells more is no model
_ZIP_END, _ZIP_END_BYTES = b"PK\x05\x06", 22  # the last record of a ZIP file
Kept = TypeVar("Kept")


def save(value: Any, path: Path, *, compress: bool = True) -> None:
    """`write` the `value` to `path`, in place of any file there."""
    with replacing(path) as file:
        write(value, file, compress=compress)


def write(value: Any, file: IO[bytes], *, compress: bool = True) -> None:
    """With `compress`, long rows of weights are rounded to 8 bits, each with a scale in the entry `<name>.scales`."""
    arrays: dict[str, Any] = {}
    header = {"format": "facewright", "version": FORMAT_VERSION, "value": _pack(value, "", arrays)}
    for name, array in list(arrays.items()):
        if compress and name.endswith("weights") and array.dtype == np.float32 and array.shape[-1] >= _LONG_ROW:
            scales = np.maximum(np.abs(array).max(axis=-1, keepdims=True) / 127, np.finfo(np.float32).tiny)
            arrays[name], arrays[f"{name}.scales"] = np.rint(array / scales).astype(np.int8), scales
    (np.savez_compressed if compress else np.savez)(file, header=np.bytes_(json.dumps(header)), **arrays)


def load(kind: type[Kept], path: Path) -> Kept:
    """Read a `kind` that `save` wrote."""
    noun = kind.__name__.lower()
    with _opened(path, noun) as (value, arrays):
        if value["class"] != kind.__name__:
            raise InputError(f"{path}: holds the {value['class'].lower()}, not the {noun}")
        return _unpack(kind, value, dict(arrays))


def kind_in(path: Path) -> str:
    """The name of the class that a file holds. No array is read."""
    with _opened(path, "model") as (value, _):
        return value["class"]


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
    """A file's packed value and its entries. A change to the format upgrades the value here, as plain JSON."""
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
                if unpacked > max(_MOST_SWELLING * path.stat().st_size, _ANY_MODEL_BYTES):
                    raise InputError(f"{path}: not a Facewright {noun}; it would unpack to {unpacked / 1e6:,.0f} MB")
                header = json.loads(arrays["header"].item()) if "header" in arrays else {}
                if header.get("format") != "facewright":
                    raise InputError(f"{path}: not a Facewright {noun}")
                if header["version"] > FORMAT_VERSION:
                    raise InputError(f"{path}: format {header['version']} is newer than this Facewright reads; upgrade")
                yield header["value"], arrays
        except InputError:
            raise
        except Exception as error:  # zipfile, NumPy and json fail in many ways on a damaged file
            raise InputError(f"{path}: the {noun} is damaged ({error})") from error


_field_types = cache(get_type_hints)


def _pack(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    if is_dataclass(value):
        packed = {f.name: _pack(getattr(value, f.name), f"{name}{f.name}.", arrays) for f in fields(value)}
        return {"class": type(value).__name__, **packed}
    if isinstance(value, np.ndarray):
        arrays[name.rstrip(".")] = value
        return {"array": name.rstrip(".")}
    if isinstance(value, tuple | list):
        return [_pack(item, f"{name}{index}.", arrays) for index, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _unpack(kind: Any, packed: Any, arrays: Mapping[str, Any]) -> Any:
    if get_origin(kind) in (Union, UnionType):
        options = [option for option in get_args(kind) if (option is NoneType) == (packed is None)]
        kind = options[0] if len(options) == 1 else {o.__name__: o for o in options}[packed["class"]]
    if isinstance(kind, type) and is_dataclass(kind):
        types = _field_types(kind)
        if unknown := packed.keys() - {"class", *types}:
            raise ValueError(f"it has {min(unknown)}, which a newer Facewright may have added")
        return kind(**{key: _unpack(types[key], item, arrays) for key, item in packed.items() if key != "class"})
    if get_origin(kind) is tuple:
        return tuple(_unpack(get_args(kind)[0], item, arrays) for item in packed)
    if not isinstance(packed, dict):
        return packed
    array, scales = np.ascontiguousarray(arrays[packed["array"]]), f"{packed['array']}.scales"
    array = array * arrays[scales] if scales in arrays else array
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ValueError(f"{packed['array']} is not a number")
    return array
