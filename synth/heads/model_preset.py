"""How a morphable model's folder is laid out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Literal, Self, TypeAlias

import yaml

from facewright.core.errors import InputError
from facewright.core.validation import check_fields, validate
from facewright.media.search import find_files
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.points import LANDMARKS
from facewright.synth.heads.readers.formats import MESH_SUFFIXES
from facewright.synth.heads.sidecar import sidecar_path
from facewright.synth.heads.template import template

DROP = "drop"
TISSUE_NAMES = (*(tissue.name.lower() for tissue in Tissue), DROP)
TissueName: TypeAlias = Literal[TISSUE_NAMES]  # type: ignore[valid-type]


@dataclass(frozen=True)
class Preset:
    """Which files of a morphable model's folder hold what.

    Each file is a whole shape, and stands for its offset from the mean.

    Attributes:
        mean: The name of the mean shape's file, in or below the model's folder.
        identities: A pattern for the files beside the mean that are each one standard deviation from it.
        expressions: A pattern for each ARKit name. If several files match one, their offsets add up.
        landmarks: The 68 iBUG landmarks as vertex numbers from 0. Without them, the mean needs a sidecar.
        materials: One of `TISSUE_NAMES` for each material's name. The other materials are skin.
    """

    mean: str
    identities: str
    expressions: Mapping[str, str] = field(default_factory=dict)
    landmarks: tuple[int, ...] | None = None
    materials: Mapping[str, TissueName] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_fields(self)
        for pattern in (self.mean, self.identities, *self.expressions.values()):
            if not Path(pattern).name or Path(pattern).is_absolute():
                raise InputError(f"{pattern!r} must be a file's name or a pattern, within the model's folder")
        if self.landmarks is not None and len(self.landmarks) != LANDMARKS:
            raise InputError(f"landmarks must be a list of {LANDMARKS} vertex numbers")
        for name in self.expressions:
            if name not in (known := template().expression_names):  # nothing would ever move it
                advice = "".join(f"; did you mean {meant}?" for meant in get_close_matches(name, known, 1))
                raise InputError(f"the expression {name} is not one of ARKit's shapes{advice}")


@dataclass(frozen=True)
class Layout:
    """The files that a `preset` finds in one folder: the `mean`, the `identities`, and the `expressions` by name."""

    preset: Preset
    mean: Path
    identities: list[Path]
    expressions: dict[str, list[Path]]

    @classmethod
    def find(cls, folder: Path, preset: Preset) -> Self:
        """Find the files of the `preset` in or below `folder`, or raise an `InputError`."""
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
        """List every file but the mean's, with the identities first."""
        return [*self.identities, *(path for paths in self.expressions.values() for path in paths)]


def read_preset(name: str | Path) -> Preset:
    """Read the preset that comes with Facewright under this `name`, or else the YAML file at that path."""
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
        return validate(Preset, "", entries)
    except (yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {error}") from error
