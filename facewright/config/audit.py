"""From the `audit` keys to a dataset that changes one thing at a time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from facewright.config.messages import nearest_key
from facewright.core.errors import InputError
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.scene.audit import AuditScene, AuditSweep, Condition
from facewright.synth.scene.group import Group
from facewright.synth.scene.parameter import GridAxis
from facewright.synth.scene.scene import Scene

MOST_CONDITIONS = 10_000


def as_audit(dataset: RenderedDataset, written: Mapping[str, Any]) -> RenderedDataset:
    """Return the `dataset` under each condition that is `written` in the `audit` keys, or as it is if there is none."""
    if "only" not in written:  # the task's preset has been laid over a config that has no such keys of its own
        raise InputError("task=audit is for `facewright render`; test a model on its images with `facewright evaluate`")
    scene = dataset.scene
    levels = _levels(scene, written["factors"])
    crossed = _crossed(written["crossed"] or [], written["factors"] or {})
    if written["only"] is not None:
        kept = [str(key) for key in (written["only"] if isinstance(written["only"], list) else [written["only"]])]
        if unknown := [key for key in kept if key not in levels]:
            meant = nearest_key(unknown[0], list(levels))
            advice = f"did you mean {meant}?" if meant else f"add audit.factors.{unknown[0]}=[a,b]"
            raise InputError(f"audit.only: {unknown[0]} is no factor; {advice}")
        levels = {key: levels[key] for key in kept}
    if not levels:
        if written["factors"]:
            raise InputError("the audit has no factor left; add one, as in audit.factors.pose.yaw_deg=[0,30]")
        return dataset
    for name, group in scene.groups.items():
        for key, parameter in group.parameters.items():
            if isinstance(parameter, GridAxis) and len(parameter.values) > 1:
                raise InputError(f"{name}.{key}: an audit has no grid; give these steps as audit.factors.{name}.{key}")
    factors = [*((key,) for key in levels), *(pair for pair in crossed if levels.keys() >= set(pair))]
    if (count := sum(math.prod(len(levels[key]) for key in keys) for keys in factors)) > MOST_CONDITIONS:
        raise InputError(f"audit.factors: they have {count:,} levels in all, and the limit is {MOST_CONDITIONS:,}")
    changed = (Condition(keys, values) for keys in factors for values in product(*(levels[key] for key in keys)))
    conditions = (Condition(), *changed)
    sweep = AuditSweep(**vars(dataset.sweep), conditions=conditions)
    return replace(dataset, scene=AuditScene.of(scene, conditions), sweep=sweep)


def _levels(scene: Scene, factors: object) -> dict[str, tuple[Any, ...]]:
    """Each factor's values, by its dotted key."""
    advice = "give each factor as audit.factors.GROUP.KEY=[a,b]"
    if not isinstance(factors, Mapping | None):
        raise InputError(f"audit.factors={factors}: {advice}")
    levels = {}
    for name, keys in (factors or {}).items():
        if name not in scene.groups:
            raise InputError(f"audit.factors.{name}: a scene has no such group; it has {', '.join(scene.groups)}")
        if not isinstance(keys, Mapping | None):
            raise InputError(f"audit.factors.{name}={keys}: {advice}")
        given = {key: steps for key, steps in (keys or {}).items() if steps is not None}
        parameters = Group.parse(f"audit.factors.{name}", scene.groups[name].settings, given).parameters
        for key in given:
            if not isinstance(steps := parameters[key], GridAxis):
                raise InputError(f"audit.factors.{name}.{key}={given[key]}: write its levels as [a,b] or a..b/step")
            levels[f"{name}.{key}"] = tuple(dict.fromkeys(steps.values))
    return levels


def _crossed(written: object, factors: Mapping[str, Any]) -> Sequence[tuple[str, ...]]:
    """The pairs of keys that are also changed together. One pair needs no list around it."""
    pairs: list[Any] = (
        written if isinstance(written, list) and all(isinstance(each, list) for each in written) else [written]
    )
    keys = {f"{name}.{key}" for name, own in factors.items() for key in own or ()}
    for pair in pairs:
        if not isinstance(pair, list) or len(pair) != 2 or len(keys.intersection(map(str, pair))) != 2:
            raise InputError(f"audit.crossed={written}: expected pairs of factors, as in [[skin.tone,light.intensity]]")
    return list(dict.fromkeys(map(tuple, pairs)))
