"""Every group of scene parameters, and how often each is drawn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from facewright.synth.heads import look
from facewright.synth.scene.background import Background
from facewright.synth.scene.effects import Effects
from facewright.synth.scene.expression import Expression
from facewright.synth.scene.framing import Crowd, Framing
from facewright.synth.scene.group import Group
from facewright.synth.scene.lighting import Lighting
from facewright.synth.scene.occluders import Occluders
from facewright.synth.scene.parameter import Parameter
from facewright.synth.scene.pose import Pose

Level = Literal["head", "view", "image"]

GROUPS: dict[Level, dict[str, type]] = {
    "head": {
        "shape": look.Shape,
        "skin": look.Skin,
        "makeup": look.Makeup,
        "hair": look.Hair,
        "facial_hair": look.FacialHair,
        "glasses": look.Glasses,
        "hats": look.Hats,
    },
    "view": {
        "expression": Expression,
        "crowd": Crowd,
        "camera": Framing,
        "occluders": Occluders,
        "background": Background,
        "pose": Pose,
    },
    "image": {"light": Lighting, "effects": Effects},
}


@dataclass(frozen=True, eq=False)
class Scene:
    groups: Mapping[str, Group]

    @classmethod
    def parse(cls, written: Mapping[str, Mapping[str, object]]) -> Self:
        """From each group's values in the notation of `parameter`. What is left out keeps its dataclass's default."""
        kinds = {name: kind for level in GROUPS.values() for name, kind in level.items()}
        return cls({name: Group.parse(name, kind, written.get(name, {})) for name, kind in kinds.items()})

    def having(self, group: str, key: str, parameter: Parameter) -> Self:
        """This scene with one parameter replaced."""
        changed = replace(self.groups[group], parameters=self.groups[group].parameters | {key: parameter})
        return type(self)({**self.groups, group: changed})

    @cached_property
    def _cells(self) -> dict[str, int]:
        return {name: group.cells for name, group in self.groups.items()}

    def cells(self, level: Level) -> int:
        return math.prod(self._cells[name] for name in GROUPS[level])

    def draw(self, level: Level, cell: int, *keys: int) -> dict[str, Any]:
        """The settings of each group of a level, by name. Later groups vary faster along the grid."""
        settings = {}
        for name in reversed(GROUPS[level]):
            cell, own = divmod(cell, self._cells[name])
            settings[name] = self.groups[name].draw(own, *keys)
        return settings
