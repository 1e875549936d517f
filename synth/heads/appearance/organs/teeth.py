"""One person's separate teeth and their gums, for faces that are large enough to show them. Lengths are millimetres."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.organs.arches import ARCHES, Arch, in_shade, light_past_lips
from facewright.synth.heads.appearance.organs.mouth import WIDEST_GAP_MM, enamel_color, gum_color, wet
from facewright.synth.heads.appearance.sheet import sheet_topology
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Mesh

# A crown is rings from inside the gum to the middle of the biting surface. For each ring: its share of the crown's
# height, of its width and of its thickness, and how far its front lies behind the most bulging one's.
_RINGS = np.array(
    [(1.15, 0.55, 0.9, 1.6), (0.85, 0.84, 1, 0.35), (0.55, 0.99, 0.9, 0), (0.2, 1.03, 0.6, 0.1),
     (0.04, 0.97, 0.36, 0.35), (0, 0.8, 0.12, 0.7), (0, 0, 0, 1)]
)  # fmt: skip
# Around a ring: how far across the tooth each vertex is, and how far from its front to its back.
_ACROSS = np.array([0, -0.5, -0.86, -1, -0.6, 0.6, 1, 0.86, 0.5])
_BACK = np.array([0, 0.03, 0.12, 0.4, 1, 1, 0.4, 0.12, 0.03])
# For each kind of tooth, from the middle incisor to the first molar.
_THICKNESS = np.array([6, 5.5, 7.5, 8.5, 9, 10.5])
_BLUNTNESS = np.array([0, 0, 0.25, 0.8, 0.9, 0.95])  # 0 narrows to a blade, and 1 has a biting surface
_CUSP = np.array([0.35, 0.7, 2, 1.7, 1.4, 0.8])  # how far the edge's corners lie above its middle
_SHORTER = np.array([0, 0.7, -0.3, 0, 0, 0])
_YELLOWER = np.array([0, 0.1, 0.5, 0.35, 0.35, 0.4])
_DENTINE = np.array([0.1, 0.17, 0.3])  # the share of red, green and blue that it takes where it shows through
# The gum is a strip that the crowns rise through, which scallops it. Each row's height above the neck, and its inset.
_GUM = np.array([(7, 1.2), (2, 0.1), (0, 0.65), (-2.2, 1.15), (-4.6, 2.6), (-3, 7), (4, 11)])
_GUM_COLUMNS = 25


@dataclass(frozen=True, eq=False)
class Dentition:
    """The teeth of a `look`. They are modelled once, on the mean head, when they are first seen."""

    look: Look

    def mesh(self, bands: NDArray[np.float32], tint: NDArray[np.float32]) -> Mesh:
        """Return the teeth and gums in place of a head's (2, 68, 3) `bands`, dimmed by a linear `tint`."""
        rest = self._at_rest
        assert rest.colors is not None
        rows = rest.vertices.reshape(len(ARCHES), -1, 3)
        affine = _band_inverses() @ bands
        vertices = (rows @ affine[:, :3] + affine[:, 3:]).reshape(-1, 3)
        return replace(rest, vertices=vertices, colors=rest.colors * tint, canonical=rest.vertices)

    @cached_property
    def _at_rest(self) -> Mesh:
        teeth, rng = self.look.teeth, self.look.random("teeth")
        grids, tints, lights = [], [], []
        for arch, gap_mm in zip(ARCHES, (teeth.gap * WIDEST_GAP_MM, 0), strict=True):
            crowns, tint = _crowns(arch, gap_mm, teeth.crookedness, teeth.stain, rng)
            grids += [crowns.reshape(-1, 3), _gum(arch).reshape(-1, 3)]
            tints += [tint.reshape(-1, 3), np.ones_like(grids[-1])]
            lights += [arch.light * light_past_lips(grid) for grid in grids[-2:]]
        vertices, (triangles, material_ids) = np.concatenate(grids, dtype=np.float32), _topology()
        colors, openness = in_shade(np.concatenate(lights))
        colors *= np.concatenate(tints)
        materials = wet(enamel_color(teeth.stain)), wet(gum_color(self.look.skin.tone))
        return Mesh(
            vertices, triangles, np.zeros((len(triangles), 3, 2), np.float32), materials, material_ids, colors, openness
        )


def _crowns(
    arch: Arch, gap_mm: float, crookedness: float, stain: float, rng: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The (side, tooth, ring, vertex, 3) positions of one row's crowns, and the linear factors on their colour."""
    side, (height, width, thickness, front) = np.array([-1, 1]).reshape(2, 1, 1, 1), _RINGS.T[..., None]
    widths, crowns, thick, blunt, cusp, shorter, yellower = (
        np.reshape(each, (-1, 1, 1))
        for each in (arch.widths, arch.crowns, _THICKNESS, _BLUNTNESS, _CUSP, _SHORTER, _YELLOWER)
    )
    twist, tilt, sunk, worn, shade = rng.standard_normal((5, 2, len(widths), 1, 1)).clip(-2, 2)
    pointed, uneven = rng.uniform(0.5, 1.4), 0.12 + crookedness
    across = arch.rootward * _ACROSS * width
    along = (
        side * (gap_mm / 2 + widths.cumsum(0) - widths / 2) + across * widths / 2 + 0.4 * uneven * tilt * (0.6 - height)
    )
    edge = shorter + 0.45 * uneven * worn + pointed * cusp * np.abs(across) ** 1.8 + 1.2 * blunt * (width == 0)
    depth = thick * (thickness + blunt * (width > 0) * (1 - thickness))
    inset = (
        front
        + _BACK * depth
        + 0.4 * blunt * thick * (width == 0)
        + uneven * (0.6 * twist * across + 0.5 * sunk * (1.1 - height))
    )
    places = arch.place(along, height * crowns + edge * (1 - height), inset)

    dentine = (0.5 + 0.6 * stain) * (yellower + 0.9 * height**2 + 0.15 * shade)
    between = 1 - (0.3 + 0.25 * stain) * np.minimum(_BACK / 0.4, 1)  # little light gets between and behind teeth
    return places, (1 - dentine[..., None].clip(0, 1.5) * _DENTINE) * between[:, None]


@cache
def _gum(arch: Arch) -> NDArray[np.float64]:
    along = np.linspace(-1, 1, _GUM_COLUMNS) * sum(arch.widths)
    necks = np.interp(np.abs(along), np.cumsum(arch.widths) - np.divide(arch.widths, 2), arch.crowns)
    return arch.place(arch.rootward * along, necks + _GUM[:, :1], _GUM[:, 1:])


@cache
def _topology() -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The triangles of each row's crowns and gum in turn, and their materials."""
    crown, strip = (
        sheet_topology(len(_RINGS), len(_ACROSS))[0],
        sheet_topology(len(_GUM), _GUM_COLUMNS, closed=False)[0],
    )
    count, size = 2 * len(_THICKNESS), len(_RINGS) * len(_ACROSS)
    row = np.concatenate([*(crown[:, ::-1] + size * tooth for tooth in range(count)), strip + size * count])
    is_gum = np.arange(len(row)) >= count * len(crown)
    return np.concatenate([row, row + row.max() + 1], dtype=np.int32), np.tile(is_gum, 2).astype(np.int32)


@cache
def _band_inverses() -> NDArray[np.float32]:
    """For each row, the (4, 68) matrix that takes a moved band to the affine map which moves it so."""
    bands = np.array([arch.band.reshape(-1, 3) for arch in ARCHES])
    return np.linalg.pinv(np.concatenate([bands, np.ones_like(bands[..., :1])], -1)).astype(np.float32)
