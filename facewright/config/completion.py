"""The keys whose values follow from what the user chose. The config notes them, so that a dataset records them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_args

from facewright.core.errors import InputError

# A driver's glances would be added to these, so whoever sets one gets no glances.
_AIMING_KEYS = (
    *(f"pose.{angle}_deg" for angle in ("yaw", "extra_yaw", "pitch", "roll")),
    *(f"expression.{key}" for key in ("gaze_yaw_deg", "gaze_pitch_deg", "eye_contact")),
)

Chosen = Callable[[], Mapping[str, Any]]


def complete(config: dict[str, Any], chosen: Chosen, folder: Path | None) -> None:
    """Fill in each scene of a `config`.

    Args:
        config: What Hydra composed.
        chosen: Gives the values that the user set, by dotted key. It is slow, and is called only where that matters.
        folder: The user's config folder, if there is one.
    """
    for prefix, scene in (("", config), ("test.", config.get("test"))):
        if isinstance(scene, dict):
            groups = {name: keys for name, keys in scene.items() if isinstance(keys, dict)}
            own = _within(prefix, chosen)
            _dress_scans(groups.get("heads", {}), own)
            _read_calibration(groups.get("camera", {}), own)
            _stop_glances(groups.get("driver", {}), own)
            if folder is not None:
                _find_hooks(groups.get("hooks", {}), folder)


def _within(prefix: str, chosen: Chosen) -> Chosen:
    return lambda: {key.removeprefix(prefix): value for key, value in chosen().items() if key.startswith(prefix)}


def _dress_scans(heads: dict[str, Any], chosen: Chosen) -> None:
    """Scans wear only the accessories whose chance the user set."""
    if heads.get("kind") == "meshes" and heads.get("wear") is None:
        from facewright.synth.heads.look.accessories import AccessoryGroup

        values = chosen()
        heads["wear"] = [name for name in get_args(AccessoryGroup) if values.get(f"{name}.chance")] or None


def _read_calibration(camera: dict[str, Any], chosen: Chosen) -> None:
    if camera.get("calibration") is not None:
        from facewright.config.cameras import keys_from_file

        camera |= keys_from_file(camera, [key.removeprefix("camera.") for key in chosen() if key.startswith("camera.")])


def _stop_glances(driver: dict[str, Any], chosen: Chosen) -> None:
    if driver.get("seated") and driver["glance"] == "auto":
        keys = chosen().keys()
        if "driver.glance" not in keys and not keys.isdisjoint(_AIMING_KEYS):
            driver["glance"] = "none"


def _find_hooks(hooks: dict[str, Any], folder: Path) -> None:
    """A hook's file may lie in the config `folder`, or in that of one of its groups."""
    for named in (named for named in hooks.values() if isinstance(named, dict)):
        for name, written in named.items():
            keys = written if isinstance(written, dict) else {"function": written}
            file, _, function = str(keys.get("function")).rpartition(":")
            if not file.endswith(".py"):
                continue
            places = (place / file for place in (Path.cwd(), folder, *sorted(folder.iterdir())))
            found = list(dict.fromkeys(path.resolve() for path in places if path.is_file()))
            if found[1:]:
                raise InputError(f"{file}:{function}: it could be {found[0]} or {found[1]}; give its whole path")
            if found:
                named[name] = keys | {"function": f"{found[0]}:{function}"}
