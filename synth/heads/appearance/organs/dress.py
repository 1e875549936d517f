"""Giving a head its eyes, its teeth and its own way of smiling."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.organs.arches import UPPER
from facewright.synth.heads.appearance.organs.eyeball import eye_materials, iris_darkness
from facewright.synth.heads.appearance.organs.lid_shadow import UPPER_LIDS, shade_eyeball
from facewright.synth.heads.appearance.organs.mouth import MOUTH, band_material, enamel_color, wet
from facewright.synth.heads.appearance.organs.teeth import Dentition
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.lips import lip_gaps_m
from facewright.synth.heads.look import Look

SEPARATE_TEETH_PX = 130  # the face's box from which an incisor is 7 pixels wide, and its shape shows
LID_SHADOW_PX = 24  # below this, an eye is less than 4 pixels wide

_PARTED_M = 0.0016  # lips whose landmarks are nearer than this still touch further in
_BITE_M = UPPER.place(0, 2, 0).astype(np.float32)
_SMILE_SPREAD = 0.14, 0.2, 0.1  # how much smiles differ between people, in width, lift and depth


def with_organs(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the eyes, the teeth and the smile of a `look`."""
    teeth, vertices, bands = look.teeth, head.mesh.vertices, anatomy.teeth_bands
    if bands is None:  # a model's own teeth are separate already
        enamel = wet(enamel_color(teeth.stain))
    else:
        enamel, vertices = band_material(teeth.stain, look.skin.tone, teeth.gap), _with_own_bite(vertices, bands, look)
    materials = head.mesh.materials[0], *eye_materials(look), enamel, MOUTH, *head.mesh.materials[5:]
    head = replace(head, mesh=replace(head.mesh, vertices=vertices, materials=materials))
    head = replace(head, expressions=_with_own_smile(head, look)).having(eye_color=iris_darkness(look))
    return head if head.landmarks is None else head.followed_by(partial(_in_view, anatomy, Dentition(look)))


def _with_own_bite(vertices: NDArray[np.float32], bands: NDArray[np.intp], look: Look) -> NDArray[np.float32]:
    """Size the teeth, and vary how low they hang and how far the upper row overlaps the lower."""
    tall, hang_m, overbite_m = look.random("bite").uniform((0.92, -0.0009, -0.0008), (1.06, 0.0009, 0.0008))
    size, rows, moved = 0.9 + 0.2 * look.teeth.size, vertices[bands], vertices.copy()
    bite = rows[0].mean(0) + _BITE_M - UPPER.band.mean((0, 1))
    moved[bands] = bite + (rows - bite) * (size, size * tall, 1) + [[(0, hang_m, 0)], [(0, hang_m + overbite_m, 0)]]
    return moved


def _with_own_smile(head: Head, look: Look) -> dict[str, NDArray[np.float32]]:
    """Some people smile wide and flat, and others high. A child's smile is as much smaller as its face."""
    gains = 1 + _SMILE_SPREAD * look.random("smile").standard_normal(3).clip(-1.6, 1.6)
    scale = np.diag(gains * min(0.74 + 0.016 * look.shape.age, 1)).astype(np.float32)
    smiles = {name: offsets @ scale for name, offsets in head.expressions.items() if name.startswith("mouthSmile")}
    return {**head.expressions, **smiles}


def _in_view(anatomy: Anatomy, dentition: Dentition, head: Head, stance: Stance) -> Head:
    """Shade the eyeballs under the lids, and give the mouth the teeth that this view needs: none, bands or separate."""
    mesh, landmarks, attire = head.mesh, head.landmarks, head.attire
    assert landmarks is not None and mesh.colors is not None and mesh.material_ids is not None
    colors, shown = mesh.colors, slice(None)
    if stance.box_px >= LID_SHADOW_PX:
        colors = colors.copy()
        for side, eyeball in head.eyeballs.items():
            shade_eyeball(colors, mesh.vertices, eyeball, landmarks.corners, landmarks.weights, UPPER_LIDS[side])
    if anatomy.teeth_bands is not None:
        if max(lip_gaps_m(mesh.vertices, landmarks)) < _PARTED_M:
            shown = slice(len(mesh.triangles) - anatomy.last_teeth)
        elif stance.box_px >= SEPARATE_TEETH_PX:
            shown = slice(len(mesh.triangles) - anatomy.last_teeth)
            attire = *attire, dentition.mesh(mesh.vertices[anatomy.teeth_bands])
    triangles, uvs, material_ids = mesh.triangles[shown], mesh.uvs[shown], mesh.material_ids[shown]
    mesh = replace(mesh, colors=colors, triangles=triangles, uvs=uvs, material_ids=material_ids)
    return replace(head, mesh=mesh, attire=attire)
