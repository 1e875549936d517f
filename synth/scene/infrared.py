"""How people and things look to a near-infrared camera, at about 850 to 940 nm.

Melanin and most dyes absorb little there. The red albedo is the nearest that a material has, so each part's is
flattened by a power and raised by a gain. The numbers are chosen by eye, and are not measured spectra.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from facewright.core.streams import HashedUniforms
from facewright.synth.heads.appearance.organs.eyeball import eye_materials
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.render.infrared import Response
from facewright.synth.render.interface import PlacedMesh
from facewright.synth.render.mesh import Material, Part
from facewright.synth.scene.hands import skin_of

CLEAR_SUNGLASSES = 0.7  # the share of them that let the near infrared through

_FAIR_SKIN, _SKIN_BY_RED = 0.62, 0.12  # so the darkest skin sends back about three quarters of what the fairest does
_SKIN_POWER, _SKIN_RELIEF = 0.5, 0.45  # the light goes millimetres deep, which hides marks and pores
_HAIR = Response(0.5, 0.33)
_CLOTH, _CARBON_BLACK, _CARBON_SHARE = Response(0.6, 0.12), Response(0.6, 0.65), 0.15
_EYE = Response(0.66, 0.62)  # the white is darker than the skin
_GREY_IRIS = 0.14  # the `eyes.color` whose brightness all irises have
_GLINT = {"specular": 0.07, "roughness": 0.08}  # the lamp's image saturates the sensor
_RESPONSES: dict[int, Response] = {
    Part.RIGHT_EYE: _EYE,
    Part.LEFT_EYE: _EYE,
    Part.MOUTH: Response(0.9, 0.9),
    Part.TEETH: Response(0.6, 0.8),
    Part.HAIR: _HAIR,
    Part.FACIAL_HAIR: _HAIR,
    Part.GLASSES: Response(0.7, 0.8),
    Part.HEADPHONES: Response(0.7, 0.8),
    Part.EARRING: Response(1, 1),
}
_ANYTHING = Response(0.7, 0.45)
_CLOTHS = Part.CLOTHES, Part.HAT, Part.MASK


@dataclass(frozen=True, eq=False)
class InfraredPerson:
    """A `head` with the eyes and the lenses that the near infrared shows, and how its `skin` and `cloth` respond."""

    head: Head
    skin: Response
    cloth: Response

    def seen(self, placed: PlacedMesh) -> PlacedMesh:
        """Return a `placed` mesh of this person, or of what is put before them, with its near-infrared look."""
        mesh = placed.mesh
        if mesh.strands:
            lighter = (
                replace(each, colors=np.repeat(_HAIR.gain * each.colors[:1].clip(0) ** _HAIR.power, 3, axis=0))
                for each in mesh.strands
            )
            mesh = replace(mesh, strands=tuple(lighter))
        return replace(placed, mesh=mesh, infrared=tuple(map(self._response, mesh.materials)))

    def _response(self, material: Material) -> Response:
        if material.is_skin:
            return self.skin
        part = material.part.item() if isinstance(material.part, np.ndarray) else material.part  # an attachment's
        if part in _RESPONSES:
            return _RESPONSES[part]
        if material.scattering:  # a stranger's hand has a tone of its own
            return Response(0.66, _SKIN_BY_RED, _SKIN_RELIEF) if part == Part.OCCLUDER else self.skin
        return self.cloth if part in _CLOTHS else _ANYTHING


@lru_cache(8)
def infrared_person(head: Head, look: Look) -> InfraredPerson:
    """Return the person who has this neutral `head`, which was built from a `look`."""
    shares, red = HashedUniforms("infrared", *look.seed, *look.outfit), max(float(skin_of(head.mesh)[0]), 0.01)
    if "eye_color" in head.traits:
        fair = replace(look, skin=replace(look.skin, tone=0), eyes=replace(look.eyes, color=_GREY_IRIS, redness=0))
        eyes = {material.part: replace(material, **_GLINT) for material in eye_materials(fair)}  # type: ignore[arg-type]
        materials = (each if each.is_skin else eyes.get(each.part, each) for each in head.mesh.materials)
        head = replace(head, mesh=replace(head.mesh, materials=tuple(materials)))
    if head.traits.get("sunglasses") and shares["lenses"] < CLEAR_SUNGLASSES:
        lenses = [mesh for mesh in head.attire if mesh.materials[0].part is Part.GLASSES][-1]
        clear = replace(lenses.materials[0], opacity=0.1 + 0.3 * shares["tint"], metallic=0)
        attire = (replace(mesh, materials=(clear,)) if mesh is lenses else mesh for mesh in head.attire)
        head = replace(head, attire=tuple(attire))
    skin = Response(_FAIR_SKIN * (red / 0.6) ** _SKIN_BY_RED / red**_SKIN_POWER, _SKIN_POWER, _SKIN_RELIEF)
    cloth = _CARBON_BLACK if shares["dye"] < _CARBON_SHARE else _CLOTH._replace(gain=0.35 + 0.35 * shares["weave"])
    return InfraredPerson(head, skin, cloth)
