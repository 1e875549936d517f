"""The built-in head sources. Each is named by the `_target_` of a file in `conf/heads/`."""

from dataclasses import dataclass
from pathlib import Path

from facewright.core.errors import InputError
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look.accessories import AccessoryGroup
from facewright.synth.heads.population import Population
from facewright.train.annotation.sidecars import find_sidecar


@dataclass(frozen=True)
class BuiltinHeads:
    """An endless supply of heads from the model that comes with Facewright."""

    def population(self) -> Population:
        """Return the people."""
        return BuiltinPopulation()


@dataclass(frozen=True)
class MeshHeads:
    """One head for each mesh file at or below `path`. They get accessories only from the groups that they `wear`."""

    path: Path | None
    wear: tuple[AccessoryGroup, ...] | None = None

    def population(self) -> Population:
        """Find the files, and return their people."""
        from facewright.synth.heads.scans import MeshPopulation  # the mesh readers are slow to import

        return MeshPopulation(_required(self.path, "meshes"), find_sidecar, self.wear or ())


@dataclass(frozen=True)
class MorphableHeads:
    """Heads drawn from the morphable model at `path`. A `preset`, by name or file, says how its folder is laid out."""

    path: Path | None
    preset: str | None = None

    def population(self) -> Population:
        """Find the model's files, and return its people."""
        from facewright.synth.heads.model_preset import read_preset
        from facewright.synth.heads.morphable import MorphablePopulation  # the mesh readers are slow to import

        path = _required(self.path, "morphable")
        return MorphablePopulation(path, None if self.preset is None else read_preset(self.preset), find_sidecar)


def _required(path: Path | None, kind: str) -> Path:
    if path is None:
        raise InputError(f"`{kind}` needs a path, as in heads.path=DIR")
    return path
