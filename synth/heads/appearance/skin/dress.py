"""Giving a head its skin."""

from dataclasses import replace
from functools import partial

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.skin.creases import strains
from facewright.synth.heads.appearance.skin.makeup import Cosmetics
from facewright.synth.heads.appearance.skin.material import SkinMaterials
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material

_LEAST_BOX_PX = 20  # a smaller face shows no crease
_FINE_BOX_PX = 120  # on a larger face, creases deepen in more steps


def with_skin(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the skin of a `look`, which creases as the expression changes."""
    cosmetics = Cosmetics.of(look)
    materials = SkinMaterials(look, cosmetics)
    head = _in_skin(head, materials.under(strains({}, 1))).having(skin_tone=look.skin.tone, makeup=cosmetics.strength)
    return head.followed_by(partial(_creased, materials)) if head.expressions else head


def _creased(materials: SkinMaterials, head: Head, stance: Stance) -> Head:
    strain = strains(stance.expression, 4 if stance.box_px > _FINE_BOX_PX else 2)
    return _in_skin(head, materials.under(strain)) if any(strain) and stance.box_px >= _LEAST_BOX_PX else head


def _in_skin(head: Head, material: Material) -> Head:
    return replace(head, mesh=replace(head.mesh, materials=(material, *head.mesh.materials[1:])))
