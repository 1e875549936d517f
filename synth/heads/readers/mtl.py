"""The material libraries of OBJ files."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from facewright.core.errors import InputError
from facewright.synth.heads.readers.assembly import unit_colors
from facewright.synth.heads.readers.links import locate, missing_color_file
from facewright.synth.heads.readers.text import read_statements

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\S)"
_MAP_OPTION = re.compile(
    rf"(?i)(?<!\S)-(?:(s|o|t|mm|bm|boost|texres)((?: +{_NUMBER}){{1,3}})"
    r"|(blendu|blendv|cc|clamp|imfchan|type|colorspace) +(\S+))"
)


@dataclass(frozen=True)
class MapStatement:
    """A statement such as `map_Kd -s 2 2 skin.jpg`.

    Attributes:
        name: The image's name as it is written.
        path: The image's file, or None if that is missing.
        scale: The factors on u and v.
        offset: What is added to u and v once they are scaled.
        levels: A base and a gain for the image's values.
        clamped: Whether the image's edge goes on in place of its repeats.
    """

    name: str
    path: Path | None
    scale: tuple[float, ...]
    offset: tuple[float, ...]
    levels: tuple[float, ...]
    clamped: bool


@dataclass(frozen=True)
class MtlMaterial:
    """What a library says of a material's look: its diffuse `color`, `texture`, `opacity` and `opacity_map`."""

    color: tuple[int, ...] | None = None  # 8-bit sRGB
    texture: MapStatement | None = None
    opacity: float = 1.0
    opacity_map: MapStatement | None = None


def find_materials(
    mesh: Path, statements: list[str], names: Collection[str], *, required: bool
) -> tuple[dict[str, MtlMaterial], list[Path]]:
    """The material for each of the `names` that has one, and the libraries that were read.

    `statements` are what follows each `mtllib` in the OBJ file at `mesh`. The name "" stands for faces that have no
    `usemtl`. A name that no library defines gets the only material that it can mean. If the colours are `required`,
    it is an error that its library may be missing, or that it may mean one of several textures.
    """
    libraries = {name: locate(mesh, name) for line in statements for name in _library_names(mesh, line)}
    paths = list(dict.fromkeys(filter(None, libraries.values())))
    defined: dict[str, MtlMaterial] = {}
    for path in paths:
        defined = _read_library(path, mesh) | defined  # the format searches the libraries in their order
    spellings = {_loosely(name): name for name in defined}
    meant = {name: name if name in defined else spellings.get(_loosely(name)) for name in names}
    found = {name: defined[known] for name, known in meant.items() if known is not None}
    unknown = [name for name in names if name not in found]

    if required and any(unknown):
        for name in (name for name, path in libraries.items() if path is None):
            raise missing_color_file(mesh, "material library", name)
        for path in (path for path in paths if not path.stat().st_size):
            raise InputError(f"{mesh}: its material library {path.name} is empty; export it again")
    if len({(each.color, each.texture) for each in defined.values()}) == 1:
        return dict.fromkeys(names, next(iter(defined.values()))) | found, paths
    if found:  # beside faces that do have a material, those with no `usemtl` are meant to have none
        unknown = [name for name in unknown if name not in ("", "(null)")]
    taken = {material.texture for material in found.values()}
    spare = {each.texture: each for each in defined.values() if each.texture and each.texture not in taken}
    if len(spare) == 1:
        found |= dict.fromkeys(unknown, *spare.values())
    elif spare and unknown and required:
        cause = f"its material {unknown[0]} is not defined" if unknown[0] else "it has no usemtl line"
        raise InputError(f"{mesh}: {cause}, and could mean any of: {', '.join(defined)}")
    return found, paths


def _library_names(mesh: Path, statement: str) -> list[str]:
    """Spaces separate names in the format, but many programs leave them within one."""
    if locate(mesh, statement):
        return [statement]
    statement = _uncommented(statement)
    return re.findall(r'(?i)"[^"]+"|\S.*?\.mtl(?!\S)|\S+', statement)


def _uncommented(text: str) -> str:
    return re.sub(r" #(?!\d).*", "", text).strip()  # 3ds Max has names such as `Material #25`


def _loosely(name: str) -> str:
    return re.sub(r"[ _]+", " ", _uncommented(name).strip('"')).casefold()


def _read_library(path: Path, mesh: Path) -> dict[str, MtlMaterial]:
    parts = re.split(r"(?i)\n *newmtl(?!\S)(.*)", read_statements(path))
    materials = {}
    for name, block in zip(parts[1::2], parts[2::2], strict=True):
        entries = {key.lower(): value.strip() for key, value in re.findall(r"\n *(\w+) +(\S.*)", block)}
        materials[name.strip()] = _with_opacity(_material(entries, path, mesh), entries, path, mesh)
    return materials


def _material(entries: dict[str, str], library: Path, mesh: Path) -> MtlMaterial:
    color = None
    if numbers := re.match(rf"(?i)(?:{_NUMBER} *){{1,3}}", entries.get("kd", "").partition("#")[0]):
        values = np.resize(np.array(numbers[0].split(), float), 3)  # one value is a grey
        color = tuple(np.rint(unit_colors(values) * 255).astype(int).tolist())
    if "map_kd" in entries:
        return MtlMaterial(color, _texture_map(entries["map_kd"], library, mesh))
    # A scan that is meant to be shown unlit may have its photo as an ambient or an emissive map.
    keys = ("map_ka",) if color and any(color) else ("map_ka", "map_ke")
    others = (_texture_map(entries[key], library, mesh) for key in keys if key in entries)
    return MtlMaterial(color, next((each for each in others if each.path), None))


def _with_opacity(material: MtlMaterial, entries: dict[str, str], library: Path, mesh: Path) -> MtlMaterial:
    """`d` is the opacity and `Tr` its opposite. Some programs mix them up, so wholly clear means opaque."""
    dissolve, clear = (re.match(f"(?i){_NUMBER}", entries.get(key, "")) for key in ("d", "tr"))
    opacity = float(dissolve[0]) if dissolve else 1 - float(clear[0]) if clear else 1.0
    image = _texture_map(entries["map_d"], library, mesh) if "map_d" in entries else None
    return replace(material, opacity=opacity if 0 < opacity < 1 else 1.0, opacity_map=image)


def _texture_map(statement: str, library: Path, mesh: Path) -> MapStatement:
    options = {(a or c).lower(): (b or d).lower().split() for a, b, c, d in _MAP_OPTION.findall(statement)}

    def pair(option: str, *defaults: float) -> tuple[float, ...]:
        given = [float(value) for value in options.get(option, [])]
        return (*given, *defaults[len(given) :])[:2]

    name = _MAP_OPTION.sub("", statement).strip()
    places = (locate(beside, spelling) for spelling in (name, _uncommented(name)) for beside in (library, mesh))
    clamped = options.get("clamp") in (["on"], ["1"])
    return MapStatement(
        name, next(filter(None, places), None), pair("s", 1, 1), pair("o", 0, 0), pair("mm", 0, 1), clamped
    )
