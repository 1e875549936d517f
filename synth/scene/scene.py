"""Every group of scene parameters, and how often each is drawn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from facewright.synth.heads.look import LOOK_GROUPS
from facewright.synth.scene.background import Background
from facewright.synth.scene.calibration import CameraCalibration
from facewright.synth.scene.crowd import Crowd
from facewright.synth.scene.driver import Driver
from facewright.synth.scene.effects import Effects
from facewright.synth.scene.expression import Expression
from facewright.synth.scene.framing import Framing
from facewright.synth.scene.group import Group
from facewright.synth.scene.hands import Hands
from facewright.synth.scene.lighting import Lighting
from facewright.synth.scene.motion import Motion
from facewright.synth.scene.occluders import Occluders
from facewright.synth.scene.parameter import Parameter
from facewright.synth.scene.pose import Pose
from facewright.synth.scene.redraw import Redraw

Level = Literal["head", "view", "image"]

GROUPS: dict[Level, dict[str, type]] = {
    "head": LOOK_GROUPS,
    "view": {
        "expression": Expression,
        "crowd": Crowd,
        "camera": Framing,
        "occluders": Occluders,
        "hands": Hands,
        "background": Background,
        "pose": Pose,
        "driver": Driver,
        "sequence": Motion,
    },
    "image": {"light": Lighting, "effects": Effects},
}


@dataclass(frozen=True, eq=False)
class Scene:
    """The parameters of a dataset: its `groups` by name, what to `redraw` between images, and any `calibration`."""

    groups: Mapping[str, Group]
    redraw: Redraw = Redraw()
    calibration: CameraCalibration = CameraCalibration()

    @classmethod
    def parse(cls, written: Mapping[str, Mapping[str, object]]) -> Self:
        """Read what is `written` for each group. A key that is left out keeps its dataclass's default."""
        kinds = {name: kind for level in GROUPS.values() for name, kind in level.items()}
        return cls({name: Group.parse(name, kind, written.get(name, {})) for name, kind in kinds.items()})

    def having(self, group: str, key: str, parameter: Parameter) -> Self:
        """Return this scene with another `parameter` for one `key` of a `group`."""
        changed = replace(self.groups[group], parameters=self.groups[group].parameters | {key: parameter})
        return replace(self, groups={**self.groups, group: changed})

    @cached_property
    def _cells(self) -> dict[str, int]:
        return {name: group.cells for name, group in self.groups.items()}

    @cached_property
    def most_faces(self) -> int:
        """The size that hardly any crowd exceeds."""
        return int(self.groups["crowd"].high("faces", 0.999))

    def cells(self, level: Level) -> int:
        """Return the number of cells in the grid that the groups of a `level` span."""
        return math.prod(self._cells[name] for name in GROUPS[level])

    def group_in(self, name: str, cell: int) -> Group:
        """Return the group of this `name`, from which a `cell` is drawn. Only an audit's cells differ in that."""
        return self.groups[name]

    def draw(self, level: Level, cell: int, *keys: int) -> dict[str, Any]:
        """Draw the settings of each group of a `level`, by name, for a `cell` of its grid and seeded by `keys`.

        Later groups vary faster along the grid.
        """
        settings = {}
        for name in reversed(GROUPS[level]):
            cell, own = divmod(cell, self._cells[name])
            settings[name] = self.groups[name].draw(own, *keys)
        return settings
