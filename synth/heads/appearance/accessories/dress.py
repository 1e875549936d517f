"""Giving a head its accessories."""

from dataclasses import replace

import numpy as np

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.accessories.glasses import FITTING_POINTS_M, glasses_meshes
from facewright.synth.heads.appearance.accessories.hats import hat_mesh
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def with_accessories(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the accessories of a `look`."""
    style, vertices = Style.of(look), head.mesh.vertices
    if style.hat:
        hat = hat_mesh(look)
        head = head.wearing(replace(hat, vertices=anatomy.carry(hat.vertices, vertices)))
    if style.glasses:
        fitting = anatomy.carry(FITTING_POINTS_M.astype(np.float32), vertices)
        head = head.wearing(*glasses_meshes(look, style.sunglasses, fitting))
    return head.having(glasses=style.glasses, sunglasses=style.sunglasses, hat=style.hat)
