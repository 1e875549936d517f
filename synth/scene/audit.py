"""The scenes of an audit: the same people in the same places, with one thing changed at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from facewright.synth.scene.group import Group
from facewright.synth.scene.parameter import GridAxis
from facewright.synth.scene.scene import GROUPS, Level, Scene
from facewright.synth.scene.sweep import Sweep, SweepPosition

BASELINE = "baseline"  # the factor of a scene in which nothing is changed
AUDIT_PEOPLE = 40  # when neither the heads nor the settings give a number


@dataclass(frozen=True)
class Condition:
    """One way to show a scene: the `values` that some dotted `keys` take, in place of what was drawn for them."""

    keys: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()

    @property
    def factor(self) -> str:
        """The keys as labels give them, with commas between several."""
        return ",".join(self.keys) or BASELINE

    @property
    def level(self) -> str:
        """The values in the same form. They are text, so that the labels of all factors have one type."""
        return ",".join(f"{value:.10g}" if type(value) is float else str(value).lower() for value in self.values)

    def changes(self, level: Level) -> tuple[tuple[str, Any], ...]:
        """Those of the keys that are drawn at this `level`, each with its value."""
        pairs = zip(self.keys, self.values, strict=True)
        return tuple((key, value) for key, value in pairs if key.partition(".")[0] in GROUPS[level])

    def applied_to(self, scene: Scene) -> Scene:
        """Return the `scene` with these values as constants."""
        for key, value in zip(self.keys, self.values, strict=True):
            group, _, name = key.partition(".")
            scene = scene.having(group, name, GridAxis((value,)))
        return scene


@dataclass(frozen=True, eq=False)
class AuditScene(Scene):
    """A scene whose cells, at each level, are its `variants`: one for each condition.

    Its own groups hold every step of a key that is constant in the baseline. So what is sized by the largest value,
    such as the skin's texture, is the same under all conditions, and is enough for each.
    """

    variants: tuple[Scene, ...] = ()

    @classmethod
    def of(cls, baseline: Scene, conditions: Sequence[Condition]) -> Self:
        """The `baseline`, which has no axis, under each of the `conditions`."""
        widest = baseline
        for key, value in (pair for each in conditions for pair in zip(each.keys, each.values, strict=True)):
            group, _, name = key.partition(".")
            if isinstance(steps := widest.groups[group].parameters.get(name), GridAxis):
                widest = widest.having(group, name, GridAxis((*steps.values, value)))
        variants = tuple(each.applied_to(baseline) for each in conditions)
        return cls(widest.groups, baseline.redraw, baseline.calibration, variants)

    def group_in(self, name: str, cell: int) -> Group:
        """See `Scene.group_in`."""
        return self.variants[cell].groups[name]

    def draw(self, level: Level, cell: int, *keys: int) -> dict[str, Any]:
        """See `Scene.draw`."""
        return self.variants[cell].draw(level, 0, *keys)


@dataclass(frozen=True)
class AuditSweep(Sweep):
    """Scene after scene, each under all the `conditions`, of which the first is the baseline.

    Each person has `images_per_head` scenes in a row. A count beyond the last person's goes on with new scenes.
    """

    conditions: tuple[Condition, ...] = ()

    @property
    def _whole(self) -> int:
        return (self.people or AUDIT_PEOPLE) * self.images_per_head * len(self.conditions)

    def _position(self, index: int) -> SweepPosition:
        """Its `view` is the number of its scene."""
        scene, condition = divmod(index, len(self.conditions))
        person, appearance = divmod(scene, self.images_per_head)
        if self.people:
            lap, person = divmod(person, self.people)
            appearance += lap * self.images_per_head
        look_cell, view_cell, image_cell = self._cells[condition]
        return SweepPosition(person, look_cell, view_cell, image_cell, scene, appearance, paired=True)

    def labels(self, index: int) -> dict[str, Any]:
        """Return the scene, the factor and the level of sample `index` as `audit`. Each frame is a scene of its own."""
        scene, number = divmod(index // self.frames, len(self.conditions))
        scene, condition = scene * self.frames + index % self.frames, self.conditions[number]
        return {"audit": {"scene": scene, "factor": condition.factor, "level": condition.level}} | super().labels(index)

    @cached_property
    def _cells(self) -> list[list[int]]:
        """At each level a condition takes the cell of the first that is alike there, whose head or view is reused."""
        firsts: dict[tuple, int] = {}
        return [
            [firsts.setdefault(each.changes(level), number) for level in GROUPS]
            for number, each in enumerate(self.conditions)
        ]
