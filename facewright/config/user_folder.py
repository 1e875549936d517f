"""The user's own config folder, as a source that Hydra searches after the built-in one."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import yaml
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import DictConfig, ListConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from facewright.config.messages import flattened, replaced_groups, unknown_key
from facewright.config.overrides import PRESETS, SUFFIXES, builtin_groups, builtin_option, option_file, quoted
from facewright.config.targets import TARGET
from facewright.core.errors import InputError

MOST_BYTES, MOST_VALUES = 100_000, 20_000
FROM_USER = "<from the user's file>"
_OPEN_KEY = re.compile(  # any key may stand below these
    r"((test\.)?(heads\.(points|attachments)|hooks\.(effects|face_labels|labels))|people\.(points|look)|audit\.factors)\."
)


class UserSource(ConfigSource):
    """A Hydra `ConfigSource` for the user's folder.

    Unlike Hydra's own, it reads a file's `# @package` line after a byte order mark, and its errors name the file.
    """

    @staticmethod
    def scheme() -> str:
        return "user"

    def load_config(self, config_path: str) -> ConfigResult:
        path, group = option_file(Path(self.path), config_path), config_path.rpartition("/")[0]
        assert path is not None
        header, config = _read(path)
        is_new_group = group.split("/")[0] not in {*builtin_groups(), "hydra"}
        if header["package"] is None and (group == "experiment" or is_new_group):
            header["package"] = "_global_"
        bases = [option for option in ("default", "builtin") if builtin_option(f"{group}/{option}")]
        if bases and "defaults" not in config:
            config["defaults"] = [bases[0], "_self_"]  # so that an option need only say what it changes
        if group == "experiment" and isinstance(config.get("defaults"), ListConfig):
            config["defaults"] = _with_choices_included(list(config["defaults"]))
        return ConfigResult(self.provider, self.full_path(), config, header)

    def available(self) -> bool:
        return self.is_group("")

    def is_group(self, config_path: str) -> bool:
        return Path(self.path, config_path).is_dir()

    def is_config(self, config_path: str) -> bool:
        return option_file(Path(self.path), config_path) is not None

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        entries = [entry for entry in Path(self.path, config_path).iterdir() if not entry.name.startswith(".")]
        groups = [entry.name for entry in entries if entry.is_dir() and results_filter != ObjectType.CONFIG]
        options = [entry.stem for entry in entries if entry.suffix in SUFFIXES and results_filter != ObjectType.GROUP]
        return sorted(groups + options)


class OutlineSource(UserSource):
    """The same files with only their choices of other files, which shows what keys the built-in ones have."""

    @staticmethod
    def scheme() -> str:
        return "outline"

    def load_config(self, config_path: str) -> ConfigResult:
        result = super().load_config(config_path)
        assert isinstance(result.config, DictConfig)
        result.config = OmegaConf.masked_copy(result.config, ["defaults"])
        return result


class OriginSource(UserSource):
    """The same files with `FROM_USER` in place of each value but null, which shows what keys they end up setting."""

    @staticmethod
    def scheme() -> str:
        return "origin"

    def load_config(self, config_path: str) -> ConfigResult:
        result = super().load_config(config_path)
        written = cast(dict[str, Any], OmegaConf.to_container(result.config))
        for_hydra = {key: written.pop(key) for key in ("defaults", "hydra") if key in written}
        result.config = OmegaConf.create(for_hydra | _from_user(written))
        return result


def searching(folder: Path | None, source: type[UserSource] = UserSource) -> list[str]:
    """Return the overrides that make Hydra search the `folder`, if any, through the class `source`."""
    if folder is None:
        return []
    Plugins.instance().register(source)
    return [f"hydra.searchpath=[{quoted(f'{source.scheme()}://{folder}')}]"]


def check_files(folder: Path, choices: list[str], config: Mapping[str, Any], outline: Mapping[str, Any]) -> None:
    """Refuse what Hydra passes over in silence: a file with a built-in option's name, and a mistyped key.

    Args:
        folder: The user's config folder.
        choices: The options that were chosen, as in `light/dusk`.
        config: What was composed from them.
        outline: The same through `OutlineSource`, which has only the keys of the built-in files.
    """
    paths = {choice: path for choice in choices if (path := option_file(folder, choice))}
    for choice, path in paths.items():
        if (builtin := builtin_option(choice)) and path.read_bytes() != builtin.read_bytes():
            raise InputError(f"{path}: Facewright has its own {choice}; rename the file")
    known = dict(flattened(outline))
    replaced = {key for key, _, _ in replaced_groups(config, outline)}
    # The keys of a group with the user's own `_target_` are checked later, against the fields of that class.
    targets = (key for key, value in flattened(config) if key.endswith(f".{TARGET}") and value != known.get(key))
    own_groups = tuple(key.removesuffix(TARGET) for key in targets)
    for key, _ in flattened(config):
        if key not in known and not _OPEN_KEY.match(key) and not key.startswith(own_groups):
            problem = unknown_key(key, outline)
        elif key in replaced:
            problem = f"{key} is a group of settings; its keys go below it, indented"
        else:
            continue
        raise InputError(f"{next((path for path in paths.values() if _sets(path, key)), folder)}: {problem}")


def _from_user(written: Any) -> Any:
    if isinstance(written, dict):
        return {key: _from_user(value) for key, value in written.items()}
    return None if written is None else FROM_USER


def _with_choices_included(defaults: list[Any]) -> list[Any]:
    """`override /hair: none` as `/hair/none@hair`.

    Hydra overrides only what comes before, and the scene's groups come after, so that the command line wins.
    """
    late = {"sequence", "splits", *re.findall(r"- (\w+)", cast(Path, builtin_option("choices")).read_text("utf-8"))}
    included, others = [], []
    for entry in defaults:
        key, option = next(iter(entry.items()), ("", None)) if isinstance(entry, DictConfig) else ("", None)
        match = re.fullmatch(r"override /(\w+)(?:@(.+))?", str(key))
        if match and match[1] in late and option is not None:
            included.append(f"/{match[1]}/{option}@{match[2] or ('_global_' if match[1] in PRESETS else match[1])}")
        else:
            others.append(entry)
    last = (n for n, entry in enumerate(others) if entry == "_self_" or "'override " in str(entry))
    place = next(last, len(others))
    return others[:place] + included + others[place:]


def _sets(path: Path, key: str) -> bool:
    written = cast(dict[str, Any], OmegaConf.to_container(_read(path)[1]))
    return any(f".{key}".endswith(f".{name}") for name, _ in flattened(written))


def _read(path: Path) -> tuple[dict[str, str | None], DictConfig]:
    """Return a file's header and its settings."""
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: a config file may hold {MOST_BYTES:,} bytes at most")
    if not (raw := path.read_bytes()):
        raise InputError(f"{path}: the file is empty")
    try:
        text = raw.decode(json.detect_encoding(raw))
        if _count_values(yaml.compose(text, yaml.SafeLoader)) > MOST_VALUES:
            raise ValueError(f"with its aliases written out, it holds over {MOST_VALUES:,} values")
        header, config = ConfigSource._get_header_dict(text), OmegaConf.load(io.StringIO(text))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}, line {raw.count(10, 0, error.start) + 1}: not UTF-8; save it as such") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, OmegaConfBaseException, ValueError, OSError, AssertionError, RecursionError) as error:
        raise InputError(f"{path}: cannot be read: {str(error).partition(chr(10))[0]}") from None
    if not isinstance(config, DictConfig):
        raise InputError(f"{path}: expected lines of `key: value`")
    return header, config


def _count_values(root: yaml.Node | None) -> int:
    """Count a YAML document's values, stopping past the limit, as a few lines of aliases can stand for billions."""
    count, waiting = 0, [root]
    while waiting and count <= MOST_VALUES:
        node, count = waiting.pop(), count + 1
        if isinstance(node, yaml.CollectionNode):
            waiting += [item[1] if isinstance(node, yaml.MappingNode) else item for item in node.value]
    return count
