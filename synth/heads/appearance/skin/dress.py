"""Giving a head its skin."""

from dataclasses import replace

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.skin.material import skin_material
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def with_skin(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the skin of a `look`."""
    style = Style.of(look)
    mesh = replace(head.mesh, materials=(skin_material(look, style), *head.mesh.materials[1:]))
    return replace(head, mesh=mesh).having(skin_tone=look.skin.tone, makeup=style.makeup)
