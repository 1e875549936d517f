"""`manifest.json`: what a dataset's folder holds, and whether it is whole."""

import codecs
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

import orjson

from facewright.core.errors import InputError

NAME = "manifest.json"
DRAFT = ".manifest.json.new"
FORMAT, FORMAT_VERSION = "facewright-dataset", 1
SPLITS = ("train", "validation", "test")
_PATH_KEY = re.compile(r".*\.(path|texture)|background\.environments|camera\.calibration|hooks\.\w+\.\w+\.function")


class Manifest(TypedDict):
    """The contents of `manifest.json`."""

    format: str
    format_version: int
    complete: bool
    count: int  # images, once it is complete; until then, how many it held when it last was
    splits: list[str]  # the sub-folders that hold the images, if there are splits
    shuffled: bool  # see `Sweep.is_shuffled`
    generator: str  # Facewright's version
    sources: dict[str, str]  # digests of the heads, the backgrounds and any attachments and hooks
    config: dict[str, Any]
    code: NotRequired[str]  # the `code_digest` of the last Facewright that added to it
    parts: NotRequired[dict[str, int]]  # the values of the `segmentation` label, by name
    trait_names: NotRequired[dict[str, list[str]]]  # for each trait that numbers kinds, their names from 0 on
    checksums: NotRequired[dict[str, str]]  # by folder; see `recorded_checksum`


def read_manifest(folder: Path) -> Manifest:
    """Read and check the manifest of the dataset in `folder`."""
    path = folder / NAME
    if not path.is_file():
        raise InputError(
            f"{folder}: "
            + (f"this is no dataset, for it has no {NAME}" if folder.exists() else "there is no such folder")
        )
    try:
        manifest = orjson.loads(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{path}: the file is damaged: {error}") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{path}: this is not the manifest of a Facewright dataset")
    if manifest.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{path}: format version {manifest.get('format_version')} needs a newer Facewright")
    if missing := Manifest.__required_keys__ - manifest.keys():
        raise InputError(f"{path}: the file is damaged: it has no {min(missing)}")
    if type(manifest["count"]) is not int or manifest["count"] < 0:
        raise InputError(f"{path}: the file is damaged: its count is not a whole number")
    if not isinstance(manifest["splits"], list) or any(name not in SPLITS for name in manifest["splits"]):
        raise InputError(f"{path}: the file is damaged: its splits are not among {', '.join(SPLITS)}")
    checksums = manifest.get("checksums", {})
    if not isinstance(checksums, dict) or not all(isinstance(joined, str) for joined in checksums.values()):
        raise InputError(f"{path}: the file is damaged: its checksums are not text")
    return cast(Manifest, manifest)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Replace the `manifest` in `folder`, whole or not at all."""
    (folder / DRAFT).write_bytes(orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    (folder / DRAFT).replace(folder / NAME)


def differences(old: Manifest, new: Manifest) -> list[str]:
    """What keeps `new` from continuing `old`. A path may change if the files that it leads to are the same."""
    before, after = dict(_flattened(old["config"])), dict(_flattened(new["config"]))
    found = [
        f"{key}: {before.get(key)} -> {after.get(key)}"
        for key in {**before, **after}
        if before.get(key) != after.get(key) and key != "count" and not _PATH_KEY.fullmatch(key)
    ]
    found += [
        f"the files of the {name} have changed"
        for name in {**old["sources"], **new["sources"]}
        if old["sources"].get(name) != new["sources"].get(name)
    ]
    if new["count"] < old["count"] or (old["shuffled"] != new["shuffled"] and not found):
        why = "a dataset can only grow"
        if old["shuffled"] != new["shuffled"]:
            advice = "give a larger count to go on with this one" if old["shuffled"] else "a whole grid cannot grow"
            why = f"a grid with a count is in another order; {advice}"
        found.append(f"count: {before.get('count')} -> {after.get('count')} ({why})")
    if old["generator"] != new["generator"]:
        found.append(f"Facewright's version: {old['generator']} -> {new['generator']}")
    return found


def _flattened(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
