"""Giving a head its eyes and teeth."""

from dataclasses import replace

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.organs.materials import MOUTH, eye_materials, teeth_material
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def with_organs(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the eyes and teeth of a `look`."""
    teeth = teeth_material(int(look.random("teeth").integers(4)))
    return replace(
        head, mesh=replace(head.mesh, materials=(head.mesh.materials[0], *eye_materials(look), teeth, MOUTH))
    )
