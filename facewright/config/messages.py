"""Saying what is wrong with a config, in the user's terms."""

import difflib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from facewright.core.errors import InputError

_EXTRAS = ("joblib", "submitit", "optuna")
_OPTIONAL = ("people.look", "study")  # groups that null switches off


@contextmanager
def explaining(overrides: Sequence[str], defaults: Callable[[], Mapping[str, Any]]) -> Iterator[None]:
    """Turn Hydra's errors about the `overrides` into messages. `defaults` gives the keys that may have been meant."""
    from hydra.errors import HydraException, MissingConfigException
    from omegaconf.errors import OmegaConfBaseException

    try:
        yield
    except InputError:
        raise
    except MissingConfigException as error:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        extra, options = option.partition("_")[0], error.options or ()
        if group.startswith("hydra/") and extra in _EXTRAS and not any(extra in other for other in options):
            raise InputError(f"{group}={option} needs an extra: install facewright[{extra}]") from None
        advice = f"{group}={option}: choose from {', '.join(options)}"
        raise InputError(advice if options else str(error).splitlines()[0]) from None
    except (HydraException, OmegaConfBaseException, ValueError) as error:
        raise InputError(_explained(overrides, str(error) or str(error.__cause__), defaults)) from None


def unknown_key(key: str, config: Mapping[str, Any]) -> str:
    """Return the message for a `key` that the `config` lacks, with the nearest key that it has."""
    meant = nearest_key(key, [name for name, _ in flattened(config)])
    return f"{key} is not a setting" + (f"; did you mean {meant}?" if meant else "; --config lists them all")


def nearest_key(key: str, known: Sequence[str]) -> str | None:
    """Return the `known` key that a mistyped `key` may stand for, if any. Sharing a group does not make two alike."""
    group, _, last = key.rpartition(".")
    for name in difflib.get_close_matches(key, known):
        own_group, _, own_last = name.rpartition(".")
        if own_group != group or difflib.get_close_matches(last, [own_last]):
            return name
    return next((name for name in known if name.endswith(f".{key}")), None)


def replaced_groups(config: Mapping[str, Any], defaults: Mapping[str, Any]) -> Iterator[tuple[str, Any, list[str]]]:
    """Yield each key at which `config` has a value but `defaults` has a group, with the value and the group's keys."""
    known = dict(flattened(defaults))
    for key, value in flattened(config):
        is_off = value is None and key in _OPTIONAL
        if isinstance(group := known.get(key), Mapping) and not isinstance(value, Mapping) and not is_off:
            yield key, value, list(group) or ["NAME"]


def flattened(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each group and each value of a `config` with its dotted key, which starts with `prefix`."""
    for key, value in config.items():
        yield f"{prefix}{key}", value
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")


def _explained(overrides: Sequence[str], error: str, defaults: Callable[[], Mapping[str, Any]]) -> str:
    """Hydra's own advice, to add an unknown key with `+`, would only hide a typing mistake."""
    for override in overrides:
        key = override.partition("=")[0]
        if f"Could not override '{key}'" in error:
            return unknown_key(key, defaults())
        if f"Ambiguous value for argument '{override}'" in error:
            return f"{override}: write a list as [a,b], or add -m for one run with each value"
    return f"cannot read the settings {' '.join(overrides)}: {error.strip().splitlines()[0]}"
