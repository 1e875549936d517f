"""The skin's material, with all that lies flat on it: lips, make-up and the roots of hair."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facewright.core.lanes import WIDTH
from facewright.synth.heads.appearance.canvas import Canvas
from facewright.synth.heads.appearance.hair.paint import paint_hair
from facewright.synth.heads.appearance.regions import regions
from facewright.synth.heads.appearance.skin.complexion import RELIEF_MM, WAVER, complexion
from facewright.synth.heads.appearance.skin.creases import RELAXED, Creases
from facewright.synth.heads.appearance.skin.lips import paint_lips, paint_openings
from facewright.synth.heads.appearance.skin.makeup import Cosmetics
from facewright.synth.heads.appearance.skin.pigments import to_colors
from facewright.synth.heads.appearance.skin.spots import add_spots
from facewright.synth.heads.appearance.skin.surface import surface
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material
from facewright.synth.render.mipmap import Mipmap

_WET_F0 = 0.06  # what the texture's fourth channel scales; dry skin mirrors 0.028, for its refractive index of 1.4
_SHINE = 0.45, 0.58  # the share of that on matte and on oily skin
_ROUGHNESS = 0.5, 0.39  # likewise, where it is wettest
_FINE_PX = 256  # on a smaller texture an expression changes only the creases' shade, and not their relief
_FOUNDATION_COVER = 0.65  # the share of the skin's unevenness that a full layer hides


@dataclass(frozen=True, eq=False)
class _Reshaded(Material):
    """A material with the relief of another, whose slopes it borrows and need not work out again."""

    other: Material | None = None

    @property
    def slopes(self) -> tuple[Mipmap, float] | None:
        return self.other and self.other.slopes


class SkinMaterials:
    """The materials of one person's skin under each strain of the face's muscles, each made when it is first needed.

    Args:
        look: The person.
        cosmetics: What they wear on it.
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
        self._smooth = Material(
            canvas.texture(), canvas.parts, _WET_F0, roughness, two_sided=False, scattering=1, sheen=0.15
        )
        self._relief_mm, waver = np.array(planes[RELIEF_MM : WAVER + 1])  # a copy, so that the others are let go
        self._creases, self._made = Creases.of(look, texels, waver), dict[tuple[float, ...], Material]()

    @cached_property
    def relaxed(self) -> Material:
        """The material of a face at rest."""
        texture, relief = self._creases.laid_on(self._smooth.texture, self._relief_mm, RELAXED)
        return replace(self._smooth, texture=texture, relief=relief)

    @cached_property
    def flat(self) -> Material:
        """The same without relief, for faces so small that creases show by their shade alone."""
        return replace(self.relaxed, relief=None)

    def under(self, strain: tuple[float, ...]) -> Material:
        """Return the material under a `strain`, as `strains` gives it."""
        if strain not in self._made:
            texture, relief = self._creases.laid_on(self._smooth.texture, self._relief_mm, strain)
            strained = replace(self._smooth, texture=texture, relief=relief)
            if len(relief) < _FINE_PX:
                strained = _Reshaded(**vars(strained) | {"relief": self.relaxed.relief}, other=self.relaxed)
            self._made[strain] = strained
        return self._made[strain]
