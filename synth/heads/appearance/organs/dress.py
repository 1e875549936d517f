"""Giving a head its eyes, its teeth and its own way of smiling."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.organs.arches import UPPER
from facewright.synth.heads.appearance.organs.eyeball import eye_materials, iris_darkness
from facewright.synth.heads.appearance.organs.mouth import MOUTH, band_material, enamel_color, wet
from facewright.synth.heads.appearance.organs.shade import UPPER_LIDS, dim, shade_under_lid
from facewright.synth.heads.appearance.organs.socket import push_out
from facewright.synth.heads.appearance.organs.teeth import Dentition
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.lips import lip_gaps_m
from facewright.synth.heads.look import Look

SEPARATE_TEETH_PX = 130  # the face's box from which an incisor is 7 pixels wide, and its shape shows
DETAILED_EYES_PX = 24  # below this, an eye is less than 4 pixels wide

_PARTED_M = 0.0016  # lips whose landmarks are nearer than this still touch further in
_FULL_LIGHT_M, _LEAST_LIGHT = 0.0055, 0.12  # lips that are less far apart let less light in
_WARM_SHADE = np.array([1, 1.25, 1.35], np.float32)  # powers of the light's share, for red, green and blue
_BITE_M = UPPER.place(0, 2, 0) - UPPER.band.mean((0, 1))  # where the incisors meet, from the upper band's middle
_SMILE_SPREAD = np.array([0.13, 0.15, 0.1])  # how much smiles differ between people, in width, lift and depth
# The least and the most of each shape that a person makes: some bare their gums, and some their lower teeth.
_REACHES = {"mouthUpperUp": (0.7, 1.2), "mouthLowerDown": (0.55, 1.2), "cheekSquint": (0.6, 1.1)}
_MOST_LEAN = 0.15  # by which one side of a person's mouth moves further than both do on average


def with_organs(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the eyes, the teeth and the smile of a `look`."""
    teeth, vertices, bands = look.teeth, head.mesh.vertices, anatomy.teeth_bands
    if bands is None:  # a model's own teeth are separate already
        enamel = wet(enamel_color(teeth.stain))
    else:
        enamel, vertices = band_material(teeth.stain, look.skin.tone, teeth.gap), _with_own_bite(vertices, bands, look)
    materials = head.mesh.materials[0], *eye_materials(look), enamel, MOUTH
    head = replace(head, mesh=replace(head.mesh, vertices=vertices, materials=materials))
    head = replace(head, expressions=_with_own_smile(head, look)).having(eye_color=iris_darkness(look))
    return head if head.landmarks is None else head.followed_by(partial(_in_view, anatomy, Dentition(look)))


def _with_own_bite(vertices: NDArray[np.float32], bands: NDArray[np.intp], look: Look) -> NDArray[np.float32]:
    """Size the teeth, and vary how low they hang and how far the upper row overlaps the lower."""
    tall, hang_m, overbite_m = look.random("bite").uniform((0.92, -0.0009, -0.0008), (1.06, 0.0009, 0.0008))
    size, rows, moved = (0.9 + 0.2 * look.teeth.size) * _grown(look) ** 0.5, vertices[bands], vertices.copy()
    bite = rows[0].mean(0) + _BITE_M
    moved[bands] = bite + (rows - bite) * (size, size * tall, 1) + [[(0, hang_m, 0)], [(0, hang_m + overbite_m, 0)]]
    return moved


def _with_own_smile(head: Head, look: Look) -> dict[str, NDArray[np.float32]]:
    """Some people smile wide and flat, and others high or askew. A child's smile is as much smaller as its face."""
    rng, shapes, size = look.random("smile"), dict(head.expressions), _grown(look)
    gains = 1 + _SMILE_SPREAD * rng.standard_normal(3).clip(-1.6, 1.6)
    lean, *shares = rng.random(1 + len(_REACHES)).tolist()
    lean = _MOST_LEAN * min(look.shape.asymmetry, 1) * (2 * lean - 1) ** 3
    for side, scale in (("Left", size * (1 + lean)), ("Right", size * (1 - lean))):
        if (name := f"mouthSmile{side}") in shapes:
            shapes[name] = shapes[name] @ np.diag(gains * scale).astype(np.float32)
        for (stem, (least, most)), share in zip(_REACHES.items(), shares, strict=True):
            if (name := stem + side) in shapes:
                shapes[name] = shapes[name] * np.float32(scale * (least + share * (most - least)))
    if size < 1 and "jawOpen" in shapes:
        shapes["jawOpen"] = shapes["jawOpen"] * np.float32(size)
    return shapes


def _grown(look: Look) -> float:
    """The size of a child's mouth, as a share of an adult's."""
    return min(0.66 + 0.021 * look.shape.age, 1)


def _in_view(anatomy: Anatomy, dentition: Dentition, head: Head, stance: Stance) -> Head:
    """Fit and shade the lids, and give the mouth the teeth that this view needs: none, bands or separate ones."""
    mesh, landmarks, attire = head.mesh, head.landmarks, head.attire
    assert landmarks is not None and mesh.colors is not None and mesh.material_ids is not None
    colors, count, gap_m = mesh.colors.copy(), len(mesh.triangles), max(lip_gaps_m(mesh.vertices, landmarks))
    vertices = mesh.vertices
    if stance.box_px >= DETAILED_EYES_PX:
        vertices = vertices.copy()
        for side, shaded in anatomy.under_lids.items():
            push_out(vertices, *anatomy.sockets[side])
            shade_under_lid(colors, vertices, shaded, landmarks.corners, landmarks.weights, UPPER_LIDS[side])
    tint = min(max(gap_m / _FULL_LIGHT_M, _LEAST_LIGHT), 1) ** _WARM_SHADE
    dim(colors, anatomy.behind_lips, tint)
    if anatomy.teeth_bands is not None and (gap_m < _PARTED_M or stance.box_px >= SEPARATE_TEETH_PX):
        count -= anatomy.last_teeth
        if gap_m >= _PARTED_M:
            attire = *attire, dentition.mesh(mesh.vertices[anatomy.teeth_bands], tint)
    triangles, uvs, material_ids = mesh.triangles[:count], mesh.uvs[:count], mesh.material_ids[:count]
    mesh = replace(mesh, vertices=vertices, colors=colors, triangles=triangles, uvs=uvs, material_ids=material_ids)
    return replace(head, mesh=mesh, attire=attire)
