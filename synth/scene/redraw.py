"""The parts of a person's look that are drawn again from image to image."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from facewright.core.errors import InputError
from facewright.core.streams import HashedUniforms
from facewright.synth.heads.look import LOOK_GROUPS, Look
from facewright.synth.heads.look.shape import MOST_AGE
from facewright.synth.scene.parameter import split_chance

_KEYS = {name: [f"{name}.{key.name}" for key in fields(kind)] for name, kind in LOOK_GROUPS.items()}
_GROWN_YEARS = 30  # the age of a younger person wanders less, in proportion
_CHANGE_YEARS = 5  # in which a person's look wanders by its typical amount, and by no more in a longer time
# The standard deviations by which keys wander.
_WANDERING = {"shape": {"build": 0.1}, "skin": {"tone": 0.05, "redness": 0.2, "undertone": 0.2, "blemishes": 0.2}}


@dataclass(frozen=True)
class Redraw:
    """What changes between one outfit of a person and the next.

    Attributes:
        chances: For each key that changes, such as `hair.length`, the share of outfits in which it does. A group's
            name stands for the details that have no key, such as the cut of the hair.
        every: How many images of a person share one outfit.
        age_years: The most by which an outfit's age differs from the person's. Over those years their weight,
            tan, flesh and brows wander too.
    """

    chances: Mapping[str, float] = field(default_factory=dict)
    every: int = 1
    age_years: float = 0.0

    @classmethod
    def parse(cls, look: Sequence[str], every: int, age_years: float) -> Self:
        """Read the keys `look`, `every` and `age_years` of `redraw`. In `look`, a single key wins over its group."""
        chances: dict[str, float] = {}
        for written in sorted(look, key=lambda entry: "." in entry.partition("@")[0]):
            try:
                name, chance = split_chance(written)
            except ValueError as error:
                raise InputError(f"redraw.look: {written}: {error}") from None
            group = name.partition(".")[0]
            if group not in _KEYS or name not in (group, *_KEYS[group]):
                known = _KEYS.get(group) or _KEYS
                raise InputError(f"redraw.look: {name} is no part of a head's look; choose from {', '.join(known)}")
            chances |= dict.fromkeys([name, *_KEYS.get(name, ())], chance)
        return cls(chances, every, age_years)

    def __bool__(self) -> bool:
        return bool(self.chances or self.age_years)

    def apply(self, look: Look, fresh: Mapping[str, Any], outfit: tuple[int, ...]) -> Look:
        """Return a person's `look` in the outfit whose seed is `outfit`, given a `fresh` draw of each group."""
        shares = HashedUniforms("redraw", *look.seed, *outfit)
        redrawn = frozenset(name for name, chance in self.chances.items() if chance == 1 or shares[name] < chance)
        groups = {}
        for name, settings in fresh.items():
            values = {key: value for key, value in vars(settings).items() if f"{name}.{key}" in redrawn}
            groups[name] = replace(getattr(look, name), **values)
        age = groups["shape"].age
        age += (2 * shares["age"] - 1) * self.age_years * min(age / _GROWN_YEARS, 1)
        groups["shape"] = replace(groups["shape"], age=float(min(max(age, 1), MOST_AGE)))
        change = min(self.age_years / _CHANGE_YEARS, 1)
        look = replace(look, outfit=outfit, redrawn=redrawn, brow_color=look.hair.color, change=change)
        for name, spreads in _WANDERING.items() if change else ():
            steps = zip(spreads.items(), look.wandering(name, len(spreads)).tolist(), strict=True)
            values = {key: min(max(getattr(groups[name], key) + spread * step, 0), 1) for (key, spread), step in steps}
            groups[name] = replace(groups[name], **values)
        return replace(look, **groups)
