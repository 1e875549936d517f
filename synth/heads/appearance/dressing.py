"""Giving a bare head its whole look."""

from facewright.core.frozen import replace
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.accessories.dress import with_accessories
from facewright.synth.heads.appearance.body.dress import with_body
from facewright.synth.heads.appearance.hair.dress import with_hair
from facewright.synth.heads.appearance.organs.dress import with_organs
from facewright.synth.heads.appearance.skin.dress import with_skin
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def dressed(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head`, whose mesh is one of the `anatomy`'s bare ones, with all the parts of a `look`."""
    head = replace(head, torso=anatomy.torso)
    for add_part in (with_skin, with_organs, with_body, with_hair, with_accessories):
        head = add_part(head, anatomy, look)
    return head
