"""Giving a head its body and clothes."""

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.body.figure import Figure
from facewright.synth.heads.appearance.body.trunk import Trunk
from facewright.synth.heads.appearance.body.wardrobe import Outfit
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look, Shape
from facewright.synth.heads.look.trait_names import numbered


def with_body(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the body and clothes of a `look`.

    A head whose shape did not come from the look gets an adult's body.
    """
    outfit = Outfit.of(look)
    trunk = Trunk.of(look.shape if "age" in head.traits else Shape(), anatomy, head.mesh.vertices)
    worn = outfit.garments
    return head.followed_by(Figure(anatomy, trunk, outfit)).having(
        **numbered(clothes=worn.kind), clothes_print=outfit.top is not None, scarf=worn.scarf, necklace=worn.necklace
    )
