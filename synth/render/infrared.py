"""Surfaces in the near infrared, where most pigments and dyes absorb little."""

from typing import NamedTuple

import numpy as np

from facewright.core.lanes import WIDTH
from facewright.synth.render.fragments import BLUE, GREEN, RED, SLOPE_X, SLOPE_Y, Fragments
from facewright.synth.render.interface import World

_LIGHTEST = 0.85  # the albedo that nothing passes


class Response(NamedTuple):
    """A material's albedo in the near infrared is `gain` × its red albedo ^ `power`. A share of its `relief` shows."""

    gain: float
    power: float
    relief: float = 1.0


def apply_infrared(fragments: Fragments, world: World) -> None:
    """Give the `fragments` the near-infrared look of their materials, if the meshes of the `world` have one."""
    if not (world.meshes and world.meshes[0].infrared):
        return
    responses = np.array([response for placed in world.meshes for response in placed.infrared], np.float32)
    gains, powers, reliefs = (each.take(fragments.surfaces).reshape(-1, WIDTH) for each in responses.T)
    packets = fragments.packets
    albedos = np.minimum(gains * np.maximum(packets[:, RED : RED + WIDTH], 1e-6) ** powers, _LIGHTEST)
    for channel in (RED, GREEN, BLUE):
        packets[:, channel : channel + WIDTH] = albedos
    for slope in (SLOPE_X, SLOPE_Y):
        packets[:, slope : slope + WIDTH] *= reliefs
