"""How a morphable model's folder is laid out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib.resources import files
from pathlib import Path
from typing import Self

import yaml

from facewright.core.errors import InputError
from facewright.media.search import find_files
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.readers.formats import MESH_SUFFIXES
from facewright.synth.heads.sidecar import sidecar_path

DROP = "drop"
TISSUE_NAMES = (*(tissue.name.lower() for tissue in Tissue), DROP)


@dataclass(frozen=True)
class Preset:
    """Each identity and expression file is a whole shape, and stands for its offset from the mean."""

    mean: str  # a file's name, in or below the model's folder
    identities: str  # a pattern for files beside the mean, each one standard deviation from it
    expressions: Mapping[str, str] = field(default_factory=dict)  # patterns by ARKit name; several matches add up
    landmarks: list[int] | None = None  # the 68 iBUG landmarks as vertex numbers from 0; else the mean needs a sidecar
    materials: Mapping[str, str] = field(default_factory=dict)  # one of `TISSUE_NAMES` by material; the rest is skin

    def __post_init__(self) -> None:
        if not isinstance(self.expressions, Mapping) or not isinstance(self.materials, Mapping):
            raise InputError("expressions and materials must each be lines of `name: value`")
        for pattern in (self.mean, self.identities, *self.expressions.values()):
            if not isinstance(pattern, str) or not Path(pattern).name or Path(pattern).is_absolute():
                raise InputError(f"{pattern!r} must be a file's name or a pattern, within the model's folder")
        numbers = self.landmarks
        if numbers is not None and (not isinstance(numbers, list | tuple) or [*map(type, numbers)] != [int] * 68):
            raise InputError("landmarks must be a list of 68 vertex numbers")
        for material, tissue in self.materials.items():
            if tissue not in TISSUE_NAMES:
                raise InputError(f"material {material} is {tissue}; choose one of {', '.join(TISSUE_NAMES)}")


@dataclass(frozen=True)
class Layout:
    """The files that a preset finds in one folder."""

    preset: Preset
    mean: Path
    identities: list[Path]
    expressions: dict[str, list[Path]]

    @classmethod
    def find(cls, folder: Path, preset: Preset) -> Self:
        meshes = find_files(folder, MESH_SUFFIXES)
        means = [path for path in meshes if path.match(preset.mean)]
        if len(means) != 1:
            raise InputError(f"{folder}: the preset needs one {preset.mean} in or below it, and found {len(means)}")
        mean = means[0]
        others = [path for path in meshes if path != mean and path.is_relative_to(mean.parent)]
        identities = [path for path in others if path.match(preset.identities)]
        if not identities:
            raise InputError(f"{mean.parent}: no mesh matches the preset's identities, {preset.identities}")
        found = {name: [path for path in others if path.match(glob)] for name, glob in preset.expressions.items()}
        if preset.landmarks is None and not sidecar_path(mean).is_file():
            raise InputError(f"{mean}: give its landmarks in the preset, or its points in {sidecar_path(mean).name}")
        return cls(preset, mean, identities, {name: paths for name, paths in found.items() if paths})

    def shapes(self) -> list[Path]:
        return [*self.identities, *(path for paths in self.expressions.values() for path in paths)]


def read_preset(name: str | Path) -> Preset:
    """A preset that comes with Facewright, or one in the user's YAML file."""
    folder = Path(str(files("facewright.conf") / "morphable_presets"))
    shipped = {path.stem: path for path in folder.glob("*.yaml")}
    path = shipped.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"heads.preset={name}: it is no YAML file, nor one of: {', '.join(sorted(shipped))}")
    keys = [key.name for key in fields(Preset)]
    try:
        entries = yaml.safe_load(path.read_bytes())
        if not isinstance(entries, dict) or not {"mean", "identities"} <= entries.keys() <= set(keys):
            raise InputError(f"a preset needs {' and '.join(keys[:2])}, may have {', '.join(keys[2:])}, and no more")
        return Preset(**entries)
    except (yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {error}") from error
