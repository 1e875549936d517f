"""From the `hooks` keys to the user's functions."""

from collections.abc import Collection, Mapping
from typing import Any

import orjson

from facewright.core.errors import InputError
from facewright.synth.dataset.hooks import TAKEN_BY_FACES, TAKEN_BY_IMAGES, Hook, Hooks
from facewright.synth.dataset.user_function import UserFunction

_AS_JSON = orjson.OPT_NON_STR_KEYS | orjson.OPT_SORT_KEYS


def build_hooks(written: Mapping[str, Any]) -> Hooks:
    """Check what is `written` for `hooks`, and load the functions that it names."""
    if not isinstance(written, Mapping):
        raise InputError(f"hooks={written}: add each function as hooks.labels.NAME=FILE.py:FUNCTION")
    return Hooks(
        _hooks("hooks.effects", written["effects"], ()),
        _hooks("hooks.face_labels", written["face_labels"], TAKEN_BY_FACES),
        _hooks("hooks.labels", written["labels"], TAKEN_BY_IMAGES),
    )


def _hooks(group: str, written: object, taken: Collection[str]) -> tuple[Hook, ...]:
    if not isinstance(written, Mapping):
        raise InputError(f"{group}={written}: add each function as {group}.NAME=FILE.py:FUNCTION")
    hooks = []
    for name, keys in written.items():
        key, arguments = f"{group}.{name}", dict(keys) if isinstance(keys, Mapping) else {"function": keys}
        if "function" not in arguments:
            raise InputError(f"{key}.function is missing; give it as FILE.py:FUNCTION")
        if (function := arguments.pop("function")) is None:
            continue
        if not str(name).isidentifier():
            raise InputError(f"{key}: a hook's name has only letters, digits and underscores")
        if taken and (name in taken or name.endswith("file_name")):
            raise InputError(f"{key}: Facewright or an export has a label of that name; choose another")
        try:
            hook = Hook(key, UserFunction.find(str(function)), orjson.dumps(arguments, option=_AS_JSON))
            hook.function.load()
        except InputError as error:
            raise InputError(f"{key}: {error}") from error.__cause__
        hook.check()
        hooks.append(hook)
    return tuple(hooks)
