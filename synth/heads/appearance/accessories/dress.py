"""Giving a head its accessories."""

from dataclasses import replace

import numpy as np

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.accessories.choice import glasses_of, hat_of, wears_sunglasses
from facewright.synth.heads.appearance.accessories.glasses import FITTING_POINTS_M, glasses_meshes
from facewright.synth.heads.appearance.accessories.hats import hat_mesh
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def with_accessories(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the accessories of a `look`."""
    vertices = head.mesh.vertices
    if bool(hat_of(look)):
        hat = hat_mesh(look)
        head = head.wearing(replace(hat, vertices=anatomy.carry(hat.vertices, vertices)))
    if bool(glasses_of(look)):
        fitting = anatomy.carry(FITTING_POINTS_M.astype(np.float32), vertices)
        head = head.wearing(*glasses_meshes(look, bool(glasses_of(look)) and wears_sunglasses(look), fitting))
    return head.having(glasses=bool(glasses_of(look)), sunglasses=bool(glasses_of(look)) and wears_sunglasses(look), hat=bool(hat_of(look)))
