"""A config group: parameters from which one settings object at a time is drawn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self, TypeVar, get_type_hints

from facewright.core.errors import InputError
from facewright.core.frozen import replace
from facewright.core.streams import HashedUniforms
from facewright.synth.scene.parameter import GridAxis, Parameter, parse_parameter, value_at

Settings = TypeVar("Settings")
_RAREST = 1e-12  # the share of a parameter's draws that may lie beyond each of its extremes


@dataclass(frozen=True, eq=False)
class Group(Generic[Settings]):
    """A config group's `name`, the dataclass of its `settings`, and its `parameters` in the order of the fields."""

    name: str
    settings: type[Settings]
    parameters: dict[str, Parameter]

    @classmethod
    def parse(cls, name: str, settings: type[Settings], written: Mapping[str, object]) -> Self:
        """Read what is `written` for the group `name`, whose keys are the fields of `settings`."""
        kinds = get_type_hints(settings, include_extras=True)
        if not isinstance(written, Mapping):
            raise InputError(f"{name}={written}: set its keys one by one, as in {name}.{next(iter(kinds))}=...")
        if unknown := written.keys() - kinds.keys():
            raise InputError(f"{name}.{min(unknown)} is not a setting; {name} has {', '.join(kinds)}")
        parameters = {
            key: parse_parameter(f"{name}.{key}", written[key], kind) for key, kind in kinds.items() if key in written
        }
        return cls(name, settings, parameters)

    @property
    def cells(self) -> int:
        """The size of this group's share of the grid."""
        return math.prod(len(p.values) for p in self.parameters.values() if isinstance(p, GridAxis))

    def high(self, key: str, share: float = 0.9) -> float:
        """The largest step of the parameter `key`, or a value that a `share` of its draws do not pass."""
        return value_at(self._parameter(key), share)

    def extremes(self, key: str) -> tuple[Any, Any]:
        """The smallest and the largest value that the parameter `key` takes."""
        parameter = self._parameter(key)
        lowest = min(parameter.values) if isinstance(parameter, GridAxis) else parameter.quantile(_RAREST)
        return lowest, value_at(parameter, 1 - _RAREST)

    def vary(self, drawn: Settings, key: str, share: float) -> Any:
        """Return another value of `key` for the grid cell of `drawn`: its quantile at `share`, if it is random."""
        parameter = self.parameters.get(key)
        return getattr(drawn, key) if isinstance(parameter, GridAxis | None) else parameter.quantile(share)

    def draw(self, cell: int, *keys: int) -> Settings:
        """Draw the settings for a `cell` of this group's grid, seeded by `keys`.

        Each parameter has a random number of its own, so that adding or changing one leaves the others' alone.
        """
        constants, varied = self._by_kind
        if not varied:
            return constants
        values: dict[str, Any] = {}
        shares = HashedUniforms(self.name, *keys)
        for key, parameter in varied:
            if isinstance(parameter, GridAxis):
                cell, step = divmod(cell, len(parameter.values))
                values[key] = parameter.values[step]
            else:
                values[key] = parameter.quantile(shares[key])
        return replace(constants, **values)  # type: ignore[type-var]

    def _parameter(self, key: str) -> Parameter:
        return self.parameters.get(key) or GridAxis((getattr(self.settings, key),))

    @cached_property
    def _by_kind(self) -> tuple[Settings, list[tuple[str, Parameter]]]:
        """The settings with only the constants, and the other parameters from the last to the first."""
        fixed = {key: p.values[0] for key, p in self.parameters.items() if isinstance(p, GridAxis) and not p.values[1:]}
        return self.settings(**fixed), [(key, p) for key, p in reversed(self.parameters.items()) if key not in fixed]
