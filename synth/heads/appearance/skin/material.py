"""The skin's material, with all that lies flat on it: lips, make-up and the roots of hair."""

from dataclasses import replace

import numpy as np

from facewright.core.lanes import WIDTH
from facewright.synth.heads.appearance.canvas import Canvas
from facewright.synth.heads.appearance.hair.paint import paint_hair
from facewright.synth.heads.appearance.regions import regions
from facewright.synth.heads.appearance.skin.complexion import RELIEF_MM, WAVER, complexion
from facewright.synth.heads.appearance.skin.creases import Creases
from facewright.synth.heads.appearance.skin.lips import paint_lips, paint_openings
from facewright.synth.heads.appearance.skin.makeup import Cosmetics
from facewright.synth.heads.appearance.skin.pigments import to_colors
from facewright.synth.heads.appearance.skin.spots import add_spots
from facewright.synth.heads.appearance.skin.surface import surface
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material

_WET_F0 = 0.06  # what the texture's fourth channel scales; dry skin mirrors 0.028, for its refractive index of 1.4
_SHINE = 0.45, 0.58  # the share of that on matte and on oily skin
_ROUGHNESS = 0.5, 0.39  # likewise, where it is wettest
_SHEEN = 0.15  # of the fine hair that covers skin
_KEPT_TEXELS = 1 << 19  # of strained materials: a dozen small ones, or one large one, as its strain seldom recurs
_FOUNDATION_COVER = 0.65  # the share of the skin's unevenness that a full layer hides


class SkinMaterials:
    """The materials of one person's skin under each strain of the face's muscles, each made when it is first needed.

    Args:
        look: The person.
        cosmetics: What they wear on it.

    Attributes:
        relaxed: The material of the face at rest.
    """

    def __init__(self, look: Look, cosmetics: Cosmetics) -> None:
        size = -(-look.detail_px // WIDTH) * WIDTH
        where, texels = regions(size), surface(size)
        planes = complexion(look, texels)
        add_spots(planes, look, texels)
        oily = look.skin.shine * (1 - 0.5 * cosmetics.foundation)
        shine, roughness = (matte + oily * (wet - matte) for matte, wet in (_SHINE, _ROUGHNESS))
        to_colors(planes[:4], look.skin, 1 - _FOUNDATION_COVER * cosmetics.foundation, shine)

        canvas = Canvas(planes[:4], where.parts, int(look.random("grain").integers(1 << 30)))
        paint_lips(canvas, where, look)
        cosmetics.paint(canvas, where, look)
        paint_openings(canvas, where, look)
        paint_hair(canvas, where, look)
        self._creases = Creases.of(look, texels, planes[WAVER].copy())
        texture, relief = self._creases.at_rest(canvas.texture(), planes[RELIEF_MM] * np.float32(0.001))
        self.relaxed = Material(
            texture, canvas.parts, _WET_F0, roughness, two_sided=False, relief=relief, scattering=1, sheen=_SHEEN
        )
        self._strained: dict[tuple[float, ...], Material] = {}

    def under(self, strain: tuple[float, ...]) -> Material:
        """Return the material under a `strain`, as `strains` gives it."""
        if (material := self._strained.get(strain)) is None:
            texture, relief = self._creases.deepened(self.relaxed.texture, np.asarray(self.relaxed.relief), strain)
            if len(self._strained) * relief.size >= _KEPT_TEXELS:
                self._strained.clear()
            material = self._strained[strain] = replace(self.relaxed, texture=texture, relief=relief)
        return material
