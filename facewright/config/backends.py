"""From the `renderer` key to a back end."""

from facewright.core.errors import InputError
from facewright.synth.render.backends import NAMES


def build_backend(written: object) -> str:
    if written not in NAMES:
        raise InputError(f"renderer={written}: choose from {', '.join(NAMES)}")
    return str(written)
