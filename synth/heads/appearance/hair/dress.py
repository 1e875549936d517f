"""Giving a head its hair."""

from dataclasses import replace

from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.appearance.hair.lashes import lash_lines, lash_shades
from facewright.synth.heads.appearance.hair.shell import hair_mesh
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def with_hair(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the hair of a `look`."""
    style = Style.of(look)
    lines = lash_lines(anatomy.canonical) * anatomy.vertices_of(Tissue.SKIN)
    head = replace(head, mesh=replace(head.mesh, colors=head.mesh.colors * lash_shades(lines, look, style)))
    if style.hair_has_body:
        shell = hair_mesh(look, style)
        head = head.wearing(replace(shell, vertices=anatomy.carry(shell.vertices, head.mesh.vertices)))
    return head.having(hair=style.hair, facial_hair=style.facial_hair)
