"""Giving a head its accessories."""

from functools import partial

import numpy as np

from facewright.core.frozen import replace
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.accessories import choice, hats, helmets, hoods, wraps
from facewright.synth.heads.appearance.accessories.cover import cover_of
from facewright.synth.heads.appearance.accessories.ears import earrings, headphones
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.accessories.glasses import glasses
from facewright.synth.heads.appearance.accessories.jaw_follower import JawFollower
from facewright.synth.heads.appearance.accessories.masks import Mask
from facewright.synth.heads.appearance.accessories.shade import shaded_by
from facewright.synth.heads.appearance.body.panel import Fabric
from facewright.synth.heads.appearance.body.wardrobe import Outfit
from facewright.synth.heads.appearance.shapes import joined
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.look import Look
from facewright.synth.heads.look.trait_names import numbered
from facewright.synth.render.mesh import Mesh

_HEADWEAR = {
    "cap": hats.cap,
    "beanie": hats.beanie,
    "brimmed": hats.brimmed,
    "sun_hat": hats.sun_hat,
    "peaked_cap": hats.peaked_cap,
    "hard_hat": helmets.hard_hat,
    "cycling_helmet": helmets.cycling_helmet,
    "sports_helmet": helmets.sports_helmet,
    "military_helmet": helmets.military_helmet,
    "headscarf": hoods.headscarf,
    "turban": wraps.turban,
    "headband": wraps.headband,
    "bandana": wraps.bandana,
}
_LENSES_FROM_PX = 28  # on a smaller face clear lenses do not show, and they are slow to draw


def with_accessories(head: Head, anatomy: Anatomy, look: Look, is_partial: bool = False) -> Head:
    """Return a `head` of this `anatomy` with the accessories of a `look`. If it `is_partial`, it may lack a back."""
    wearer, under = Wearer(anatomy, head.mesh.vertices, look.detail_px, is_partial), np.empty((0, 3), np.float32)
    if (hat := choice.hat_of(look)) and (cover := cover_of(look)):
        rng = look.random("hat", "hats")
        if hat == "hood":  # it is part of the top
            mesh = joined(hoods.hood(wearer, cover, rng, Outfit.of(look).colors[Fabric.TOP]))
        else:
            mesh = joined(_HEADWEAR[hat](wearer, cover, rng))
        if cover.headwear.shades_face:
            head = replace(head, mesh=shaded_by(head.mesh, mesh))
        if cover.headwear.follows_jaw:
            head = head.followed_by(JawFollower.of(mesh, head, wearer))
        else:
            head, under = head.wearing(mesh), mesh.vertices
    dark = choice.wears_sunglasses(look)
    if frame := choice.glasses_of(look):
        rims, lenses = glasses(wearer, frame, dark, look.random("glasses", "glasses"))
        head = head.wearing(rims, lenses) if dark else head.wearing(rims).followed_by(partial(_with_clear, lenses))
    if mask := choice.mask_of(look):
        lowered = look.share("masks.lowered") < look.masks.lowered
        head = head.followed_by(Mask.of(wearer, mask, lowered, look.random("mask", "masks")))
    if phones := choice.headphones_of(look):
        rng, has_hair = look.random("headphones", "headphones"), bool(head.traits.get("hair"))
        head = head.wearing(joined(headphones(wearer, phones, rng, under, has_hair)))
    if rings := choice.earrings_of(look):
        head = head.wearing(joined(earrings(wearer, rings, look.random("earrings", "earrings"))))
    worn = {"glasses": frame, "sunglasses": frame and dark, "hat": hat, "mask": mask, "headphones": phones}
    kinds = numbered(hat_kind=hat, glasses_kind=frame, mask_kind=mask, headphones_kind=phones, earrings_kind=rings)
    return head.having(**kinds, **{name: bool(kind) for name, kind in worn.items()}, earrings=bool(rings))


def _with_clear(lenses: Mesh, head: Head, stance: Stance) -> Head:
    return head.wearing(lenses) if stance.box_px >= _LENSES_FROM_PX else head
