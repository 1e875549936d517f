"""Composing a command's config with Hydra, from overrides to a plain dictionary."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from facewright.config.completion import complete
from facewright.config.messages import explaining, flattened, replaced_groups
from facewright.config.overrides import builtin_option, for_hydra
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from hydra._internal.hydra import Hydra
    from omegaconf import DictConfig

Config = dict[str, Any]

_HYDRA_LOCK = threading.RLock()


class Composed(Config):
    """A config that remembers the `name` of its command, its `overrides`, and any config `folder` of the user's."""

    name: str
    overrides: list[str]
    folder: Path | None


def compose(name: str, overrides: Sequence[str] = ()) -> Config:
    """Return `conf/<name>.yaml` with the `overrides` applied, which are written as on the command line."""
    return compose_run(name, *for_hydra(overrides))


def compose_run(name: str, overrides: list[str], folder: Path | None) -> Config:
    """Do as `compose` does for the command `name`, with the `overrides` and the `folder` that `for_hydra` returns."""
    return completed(_as_written(name, overrides, folder), name, overrides, folder)


def _as_written(name: str, overrides: list[str], folder: Path | None) -> Config:
    from hydra.types import RunMode

    from facewright.config.user_folder import OutlineSource, check_files, searching

    with own_hydra() as hydra, explaining(overrides, lambda: _defaults(name, overrides)):
        composed = hydra.compose_config(name, overrides + searching(folder), RunMode.RUN)
        choices = {key.partition("@")[0] + f"/{option}" for key, option in composed.hydra.runtime.choices.items()}
        for choice in choices:
            if not name.startswith("train") and choice.startswith("experiment/") and builtin_option(choice):
                raise InputError(f"{choice.replace('/', '=')} is for `facewright train`")
        if folder is not None or (overrides and name != "render"):  # each of render's groups takes an option's name
            groups = {choice.rpartition("/")[0] for choice in choices}
            chosen = [word for word in overrides if word.lstrip("+").partition("=")[0].partition("@")[0] in groups]
            outline = hydra.compose_config(name, chosen + searching(folder, OutlineSource), RunMode.RUN)
            written, known = plain(composed, resolve=False), plain(outline, resolve=False)
            if folder is not None:
                check_files(folder, sorted(choices), written, known)
            for key, value, keys in replaced_groups(written, known):
                raise InputError(f"{key}={value}: this is a group of settings; did you mean {key}.{keys[0]}={value}?")
        return plain(composed)


def completed(config: Config, name: str, overrides: list[str], folder: Path | None) -> Config:
    """Return a plain `config` with the keys filled in that follow from others. The rest is as for `compose_run`."""
    config = Composed(config)
    config.name, config.overrides, config.folder = name, overrides, folder
    complete(config, cache(lambda: chosen_by_user(config)), folder)
    return config


def chosen_by_user(config: Composed) -> dict[str, Any]:
    """Return what `changed_by_user` does, and also the values that the user's own files set to the default.

    A null in a file chooses nothing, since it asks for the value to be worked out.
    """
    chosen = changed_by_user(config)
    if config.folder is None:
        return chosen
    from hydra.types import RunMode

    from facewright.config.user_folder import FROM_USER, OriginSource, searching

    with own_hydra() as hydra:
        origins = hydra.compose_config(
            config.name, config.overrides + searching(config.folder, OriginSource), RunMode.RUN
        )
    from_files = {key for key, origin in flattened(plain(origins, resolve=False)) if origin == FROM_USER}
    return chosen | {key: value for key, value in flattened(config) if key in from_files}


def changed_by_user(config: Config) -> dict[str, Any]:
    """Return, by dotted key, the values of a `config` that the user typed or changed through an option or a file.

    What a built-in task, sweep or experiment sets is not among them.
    """
    if not (isinstance(config, Composed) and config.overrides):
        return {}
    typed = {word.lstrip("+").partition("=")[0] for word in config.overrides}
    defaults = dict(flattened(_defaults(config.name, config.overrides, "network|task|sweep|experiment")))
    values = {key: value for key, value in flattened(config) if not isinstance(value, dict)}
    return {key: value for key, value in values.items() if key in typed or value != defaults.get(key)}


def may_have_changed(config: Config, keys: Iterable[str]) -> bool:
    """Whether an override or a user's file can reach one of the dotted `keys` of a `config`, or a key below one.

    It is a quick test to make before `changed_by_user`, which composes a second config.
    """
    if not isinstance(config, Composed):
        return False
    typed = [word.lstrip("+").partition("=")[0].rpartition("@")[2] + "." for word in config.overrides]
    return any(
        config.folder is not None or word.startswith(f"{key}.") or f"{key}.".startswith(word)
        for key in keys
        for word in typed
    )


def defaults_of(config: Composed) -> Config:
    """Return the config that the command of `config` has without the user's overrides. Each network has its own."""
    return _defaults(config.name, config.overrides)


def _defaults(name: str, overrides: Sequence[str], groups: str = "network") -> Config:
    """The config with only those `overrides` that choose a built-in option of one of the `groups`."""
    choices = (re.fullmatch(rf"({groups})(@[\w.]+)?=(\w+)", word) for word in overrides)
    return _composed_once(name, tuple(each[0] for each in choices if each and builtin_option(f"{each[1]}/{each[3]}")))


@cache
def _composed_once(name: str, overrides: tuple[str, ...]) -> Config:
    return _as_written(name, list(overrides), None)


def plain(composed: "DictConfig", *, resolve: bool = True) -> Config:
    """Return a `composed` config as dictionaries, less Hydra's own settings. With `resolve`, `${...}` is filled in."""
    from omegaconf import OmegaConf

    from facewright.config.targets import with_builtin_names

    ours = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
    return with_builtin_names(cast(Config, OmegaConf.to_container(ours, resolve=resolve)))


@contextmanager
def own_hydra() -> Iterator["Hydra"]:
    """Yield a Hydra for Facewright's configs, and then restore its global state, which the user's program may use."""
    import hydra
    from hydra.core.global_hydra import GlobalHydra

    with _HYDRA_LOCK:
        theirs = GlobalHydra.instance().hydra
        GlobalHydra.instance().clear()
        try:
            with hydra.initialize_config_module("facewright.conf", "facewright", version_base="1.3"):
                yield cast("Hydra", GlobalHydra.instance().hydra)
        finally:
            GlobalHydra.instance().hydra = theirs
