"""The pieces that a dressed body is made of, and how they are joined into one mesh that fits anybody."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.heads.appearance.body.trunk import AZIMUTHS, GRID, LEVELS_M, mean_grid
from facewright.synth.heads.appearance.sheet import sheet_topology

TILE_M = 0.44  # the side of the cloth that one texture covers
TRUNK = -1  # in place of a limb's number
_TILE_TOP_M = -0.12


class Fabric(IntEnum):
    """What a panel is made of. A person has a colour for each."""

    TOP = 0
    TRIM = 1
    SHIRT = 2  # worn under the top
    ACCENT = 3  # a tie or a scarf
    FASTENING = 4  # buttons, cords and chains
    TROUSERS = 5
    SHOES = 6
    CHEST = 7  # bare skin
    ARM = 8  # likewise
    LEG = 9  # likewise


@dataclass(frozen=True, eq=False)
class Panel:
    """A grid of points in one `fabric`.

    Attributes:
        places: (rows, columns, 4). On the trunk: the row and the column in its grid, the height over the skin, and
            `TRUNK`. On a limb: the way along it in bones, two distances from its axis, and its number.
        uvs: The (rows, columns, 2) texture coordinates.
        shades: The (rows, columns) factors on the colour, for seams and the depths of folds.
        fabric: What it is made of.
        is_ring: Whether the last column is the first again.
    """

    places: NDArray[np.floating]
    uvs: NDArray[np.floating]
    shades: NDArray[np.floating]
    fabric: Fabric
    is_ring: bool


def on_trunk(
    fabric: Fabric, azimuths: ArrayLike, levels: ArrayLike, heights: ArrayLike, shades: ArrayLike = 1
) -> Panel:
    """Return a panel of a `fabric`, whose `azimuths`, `levels`, `heights` and `shades` broadcast to a grid."""
    grids = np.stack(np.broadcast_arrays(azimuths, levels, heights, shades))
    (right, down), (right_next, down_next) = (np.diff(grids[:2], axis=axis) for axis in (2, 1))
    if (right[1:] * down_next[:, 1:] - down[1:] * right_next[:, 1:]).sum() < 0:
        grids = grids[:, :, ::-1]  # so that it faces outwards
    turned = (grids[0] + np.pi) % (2 * np.pi) - np.pi
    rows, columns = np.interp(grids[1], LEVELS_M, range(GRID[0])), np.interp(turned, AZIMUTHS, range(GRID[1]))
    rows, columns = np.minimum(rows, GRID[0] - 1.001), np.minimum(columns, GRID[1] - 1.001)
    (row, lower), (column, beside) = divmod(rows[..., None], 1), divmod(columns[..., None], 1)
    corners = [mean_grid()[row[..., 0].astype(int) + i, column[..., 0].astype(int) + j] for i in (0, 1) for j in (0, 1)]
    near, far = (first + beside * (second - first) for first, second in (corners[:2], corners[2:]))
    x, y, z = np.moveaxis(near + lower * (far - near), -1, 0)
    over_shoulder = 0.5 * np.clip(z + 0.05, -0.06, 0) * np.interp(y, (-0.26, -0.2), (0, 1))
    uvs = np.stack([0.5 + x / TILE_M, (_TILE_TOP_M - y + over_shoulder) / TILE_M], -1)
    places = np.stack([rows, columns, grids[2], np.full_like(rows, TRUNK)], -1)
    return Panel(places, uvs, grids[3], fabric, bool(np.allclose(np.ptp(grids[0], axis=1), 2 * np.pi)))


def azimuths_at(across_m: ArrayLike, levels: ArrayLike) -> NDArray[np.floating]:
    """Return the (rows, columns) azimuths that lie `across_m` from the front's midline, at each row's of `levels`."""
    front = slice(GRID[1] // 4, 3 * GRID[1] // 4 + 1)
    rings = np.array([np.interp(np.ravel(levels), LEVELS_M, column) for column in mean_grid()[:, front, 0].T]).T
    wanted = np.broadcast_to(across_m, (len(rings), np.shape(across_m)[-1]))
    return np.array([np.interp(row, ring, AZIMUTHS[front]) for row, ring in zip(wanted, rings, strict=True)])


@dataclass(frozen=True, eq=False)
class Pattern:
    """Joined panels.

    Attributes:
        places, fabrics, shades: Those of each vertex, as in a `Panel`.
        triangles, uvs: The (T, 3) triangles and their corners' texture coordinates.
        material_ids: For each triangle, an index into `material_fabrics`.
        material_fabrics: The fabric of each of the mesh's materials.
    """

    places: NDArray[np.float32]
    fabrics: NDArray[np.intp]
    shades: NDArray[np.float32]
    triangles: NDArray[np.int32]
    uvs: NDArray[np.float32]
    material_ids: NDArray[np.int32]
    material_fabrics: list[Fabric]

    @cached_property
    def uvs_for_text(self) -> NDArray[np.float32]:
        """The `uvs`, which are projected from the front, turned around on the back so that text reads there too."""
        _, columns, _, limbs = self.places[self.triangles].T
        turns = np.abs(np.interp(columns, range(GRID[1]), AZIMUTHS)).mean(0)
        is_back, uvs = (limbs[0] == TRUNK) & (turns > np.pi / 2), self.uvs.copy()
        uvs[is_back, :, 0] = 1 - uvs[is_back, :, 0]
        return uvs

    @classmethod
    def of(cls, panels: Sequence[Panel], smooth_seams: bool = False) -> "Pattern":
        """Join the `panels`.

        The renderer antialiases the edges between materials. So each fabric gets one, and with `smooth_seams` each
        panel does.
        """
        fabrics = [panel.fabric for panel in panels]
        material_fabrics = fabrics if smooth_seams else sorted(set(fabrics))
        ids = range(len(panels)) if smooth_seams else [material_fabrics.index(fabric) for fabric in fabrics]
        triangles, uvs, first = [], [], 0
        for panel in panels:
            rows, columns = panel.shades.shape
            corners = sheet_topology(rows, columns, closed=False)[0]
            uvs.append(panel.uvs.reshape(-1, 2)[corners])
            triangles.append(first + corners - (columns - 1) * (panel.is_ring & (corners % columns == columns - 1)))
            first += rows * columns
        return cls(
            np.concatenate([panel.places.reshape(-1, 4) for panel in panels], dtype=np.float32),
            np.concatenate([np.full(panel.shades.size, panel.fabric) for panel in panels]),
            np.concatenate([panel.shades.reshape(-1, 1) for panel in panels], dtype=np.float32),
            np.concatenate(triangles, dtype=np.int32),
            np.concatenate(uvs, dtype=np.float32),
            np.array(ids, np.int32).repeat([len(each) for each in triangles]),
            material_fabrics,
        )
