"""Cut a bust out of MakeHuman's body, and give it eyeballs and two bands of teeth."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.transform import Rotation

from facewright.assets.head.makehuman import MakeHuman
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance.organs.arches import ARCHES
from facewright.synth.heads.appearance.organs.eyeball import IRIS_RADIUS_MM
from facewright.synth.heads.appearance.sheet import sheet_topology
from facewright.synth.heads.measures import LIPS_Y_M

ORIGIN_M = np.array([0, 0.7284, 0.139])  # in MakeHuman's axes: between the eyes' openings
CHEST_M, FLOOR_M = -0.265, -1.0  # the body is cut at the chest, and drawn straight down from there
EYE_RINGS_DEG, EYE_SEGMENTS = np.array([0, 8, 15, 22.2, 30, 43, 58, 76, 100]), 16  # the fourth is the iris's edge
IRIS_RAISED_M = 0.0005  # above the eyeball's middle: an iris rests on the lower lid, and the upper lid covers its top
CORNEA_M = 0.001  # how far it stands out of the eyeball's sphere


class Bust:
    """Its vertices are a linear function of MakeHuman's, so every target carries over."""

    def __init__(self, source: MakeHuman) -> None:
        base = source.vertices - ORIGIN_M
        skin, mouth = _body(source, base)
        tongue, rows = (
            source.quads["helper-tongue"],
            [source.quads[f"helper-{row}-teeth"] for row in ("upper", "lower")],
        )
        kept = np.unique(np.concatenate([skin, mouth, tongue, *rows]))
        outside, walls, inside = (_split(np.searchsorted(kept, quads), base[kept]) for quads in (skin, mouth, tongue))
        pieces = [(outside, Tissue.SKIN)]
        self.tongue, self.teeth = np.unique(inside), [np.searchsorted(kept, np.unique(row)) for row in rows]

        rim = _rim(pieces[0][0], base[kept])
        hem, below = np.unique(rim, return_inverse=True)
        (a, b), (a_below, b_below) = rim.T, len(kept) + below.reshape(-1, 2).T
        floor = np.full_like(a, len(kept))
        pieces.append((np.concatenate([np.c_[b, a, a_below], np.c_[b, a_below, b_below]]), Tissue.SKIN))
        pieces.append((np.c_[b_below, a_below, floor][(a_below != floor) & (b_below != floor)], Tissue.SKIN))
        self._copied = np.concatenate([kept, kept[hem]])

        self._eyes, first = [], len(self._copied)
        for side in "rl":
            helper = np.unique(source.quads[f"helper-{side}-eye"])
            self._eyes.append((helper, _eyeball_weights(base[helper])))
            pieces.append((_eyeball_triangles() + first, Tissue.EYE))
            first += len(self._eyes[-1][1])
        # What a shut mouth hides comes last, so that a slice leaves it out.
        pieces += [(walls, Tissue.MOUTH), (inside, Tissue.MOUTH)]
        pieces += [
            (row[_band_triangles()][:, :: arch.rootward], Tissue.TEETH)
            for row, arch in zip(self.teeth, ARCHES, strict=True)
        ]

        self.triangles = np.concatenate([triangles for triangles, _ in pieces]).astype(np.int32)
        self.tissues = np.concatenate([np.full(len(triangles), tissue, np.int32) for triangles, tissue in pieces])
        self.vertices = self.convert(base).astype(np.float32)
        self.vertices[len(kept) : len(self._copied), 1] = FLOOR_M
        self._smooth_chest()
        # The lining lies so close under the cheeks that a morph would push it through them.
        lining = np.searchsorted(kept, np.setdiff1d(mouth, skin))
        from_lips = np.abs(self.vertices[lining, 1] - LIPS_Y_M)
        self.vertices[lining] *= np.c_[np.interp(from_lips, (0.005, 0.02), (1, 0.85)), np.ones((len(lining), 2))]
        self.vertices[lining, 2] -= np.interp(from_lips, (0.008, 0.025), (0, 0.008))

    def _smooth_chest(self) -> None:
        """Smooth the body's outline from the chest down, as cloth would."""
        edges = self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        links = coo_array((1 / (1 + 2e4 * np.diff(self.vertices[edges, 1])[:, 0] ** 2), tuple(edges.T))).tocsr()
        links += links.T
        share = np.interp(self.vertices[:, 1], (-0.24, -0.17), (0.5, 0))[:, None] * (1, 0, 1)
        for _ in range(14):
            self.vertices += share * (links @ self.vertices / links.sum(1)[:, None] - self.vertices)

    def convert(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Positions or offsets of MakeHuman's vertices, as those of the bust's."""
        return np.concatenate([values[self._copied], *(weights @ values[helper] for helper, weights in self._eyes)])


def _body(source: MakeHuman, base: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The quads of the skin and of the mouth's lining, which MakeHuman's texture layout tells apart."""
    quads, uvs = source.quads["body"], source.body_uv_quads
    links = coo_array((np.ones(uvs.size), (uvs.ravel(), np.roll(uvs, 1, 1).ravel())))
    islands, centres = connected_components(links)[1][uvs[:, 0]], base[quads].mean(1)

    def island_at(*point_m: float) -> NDArray[np.bool_]:
        return islands == islands[np.linalg.norm(centres - point_m, axis=1).argmin()]

    mouth = island_at(0, -0.035, -0.04)
    behind_eyes = (island_at(0.031, 0, -0.03) | island_at(-0.031, 0, -0.03)) & (centres[:, 2] < -0.016)
    return quads[(centres[:, 1] > CHEST_M) & ~mouth & ~behind_eyes], quads[mouth]


def _split(quads: NDArray[np.int64], vertices: NDArray[np.float64]) -> NDArray[np.int64]:
    """Two triangles for each quad, cut along its shorter diagonal so that both sides of the face match."""
    first, second = (np.linalg.norm(vertices[quads[:, k]] - vertices[quads[:, k + 2]], axis=1) for k in (0, 1))
    quads = np.where((first <= second)[:, None], quads, np.roll(quads, 1, 1))
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _rim(triangles: NDArray[np.int64], vertices: NDArray[np.float64]) -> NDArray[np.int64]:
    """The open edges where the chest was cut."""
    edges = set(map(tuple, triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))
    return np.array(sorted((a, b) for a, b in edges if (b, a) not in edges and vertices[a, 1] < -0.2))


def _band_triangles() -> NDArray[np.int32]:
    """Those of an `Arch.band`, whose two ends are not joined."""
    rows, columns = ARCHES[0].band.shape[:2]
    triangles = sheet_topology(rows, columns)[0]
    return triangles[np.ptp(triangles % columns, axis=1) == 1]


def _eyeball_triangles() -> NDArray[np.int64]:
    """Rings around one vertex at the pole."""
    triangles = np.maximum(sheet_topology(len(EYE_RINGS_DEG), EYE_SEGMENTS)[0].astype(np.int64) - EYE_SEGMENTS + 1, 0)
    return triangles[(triangles == 0).sum(1) < 2]


def _eyeball_weights(helper: NDArray[np.float64]) -> NDArray[np.float64]:
    """The front of a sphere with a cornea, as affine combinations of the vertices of MakeHuman's coarse eye."""
    polar, turn = np.radians(EYE_RINGS_DEG)[:, None], np.linspace(0, 2 * np.pi, EYE_SEGMENTS, endpoint=False)
    sphere = np.stack(
        np.broadcast_arrays(np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)), -1
    )
    centre = helper.mean(0)
    radius = np.linalg.norm(helper - centre, axis=1).mean()
    ball = radius * sphere.reshape(-1, 3)[EYE_SEGMENTS - 1 :]
    ball[:, 2] += CORNEA_M * np.maximum(1 - (ball[:, :2] ** 2).sum(1) / (IRIS_RADIUS_MM / 1000) ** 2, 0)
    raised = Rotation.from_rotvec([-IRIS_RAISED_M / radius, 0, 0])
    ball = centre + raised.apply(ball)
    return np.c_[ball, np.ones(len(ball))] @ np.linalg.pinv(np.c_[helper, np.ones(len(helper))])
