"""Giving a head its skin."""

from functools import partial

from facewright.core.frozen import replace
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.skin.creases import strains
from facewright.synth.heads.appearance.skin.makeup import Cosmetics
from facewright.synth.heads.appearance.skin.material import SkinMaterials
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material

_LEAST_BOX_PX = 32  # a smaller face does not show the creases of its expression
_FINE_BOX_PX = 120
_COARSE_STEP, _FINE_STEP = 0.9, 1 / 3  # by which creases deepen below and above that; each costs a material


def with_skin(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the skin of a `look`, which creases as the expression changes."""
    cosmetics = Cosmetics.of(look)
    materials = SkinMaterials(look, cosmetics)
    head = _in_skin(head, materials.relaxed).having(skin_tone=look.skin.tone, makeup=cosmetics.strength)
    return head.followed_by(partial(_creased, materials)) if head.expressions else head


def _creased(materials: SkinMaterials, head: Head, stance: Stance) -> Head:
    if stance.box_px < _LEAST_BOX_PX:
        return head
    step = _FINE_STEP if stance.box_px > _FINE_BOX_PX else _COARSE_STEP
    strain = strains(stance.expression, step)
    return _in_skin(head, materials.under(strain)) if any(strain) else head


def _in_skin(head: Head, material: Material) -> Head:
    return replace(head, mesh=replace(head.mesh, materials=(material, *head.mesh.materials[1:])))
