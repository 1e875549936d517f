"""From the `renderer` key to a back end."""

from collections.abc import Mapping

from facewright.config.targets import builtin_target, instantiate
from facewright.synth.render.interface import Backend


def build_backend(written: object) -> Backend:
    """Return the back end for what is `written` at `renderer`: a built-in one's name, or a group with a `_target_`."""
    option = written if isinstance(written, Mapping) else builtin_target("renderer", "renderer", written)
    return instantiate("renderer", option, "create_renderer")
