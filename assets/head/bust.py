"""Cut a bust out of MakeHuman's body, and give it eyeballs."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from facewright.assets.head.makehuman import MakeHuman
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance.sheet import sheet_topology

ORIGIN_M = np.array([0, 0.7284, 0.139])  # in MakeHuman's axes: between the eyes' openings
CHEST_M, FLOOR_M = -0.265, -1.0  # the body is cut at the chest, and drawn straight down from there
LIPS_M, TEETH_DROP_M = -0.068, 0.003  # the upper teeth are lowered so that a smile shows them
EYE_RINGS_DEG, EYE_SEGMENTS = np.array([0, 10, 20, 32, 46, 62, 80, 100]), 14


class Bust:
    """Its vertices are a linear function of MakeHuman's, so every target carries over."""

    def __init__(self, source: MakeHuman) -> None:
        base = source.vertices - ORIGIN_M
        skin, mouth = _body(source, base)
        parts = [(skin, Tissue.SKIN), (np.concatenate([mouth, source.quads["helper-tongue"]]), Tissue.MOUTH)]
        parts += [(source.quads[f"helper-{row}-teeth"], Tissue.TEETH) for row in ("upper", "lower")]
        kept = np.unique(np.concatenate([quads for quads, _ in parts]))
        pieces = [(_split(np.searchsorted(kept, quads), base[kept]), tissue) for quads, tissue in parts]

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
            pieces.append((sheet_topology(len(EYE_RINGS_DEG), EYE_SEGMENTS)[0].astype(np.int64) + first, Tissue.EYE))
            first += len(EYE_RINGS_DEG) * EYE_SEGMENTS

        self.triangles = np.concatenate([triangles for triangles, _ in pieces]).astype(np.int32)
        self.tissues = np.concatenate([np.full(len(triangles), tissue, np.int32) for triangles, tissue in pieces])
        self.vertices = self.convert(base).astype(np.float32)
        self.vertices[len(kept) : len(self._copied), 1] = FLOOR_M
        self._clothe()
        teeth = np.unique(self.triangles[self.tissues == Tissue.TEETH])
        roots = np.clip((LIPS_M - 0.21 * (self.vertices[teeth, 2] - 0.011) - self.vertices[teeth, 1]) / 0.015, 0, 1)
        self.vertices[teeth] += roots[:, None] * (
            (0, 0.007, -0.004) - self.vertices[teeth] * (0.15, 0, 0)
        )  # off the chin
        self.vertices[teeth, 1] -= TEETH_DROP_M
        # The lining lies so close under the cheeks that a morph would push it through them.
        lining = np.searchsorted(kept, np.setdiff1d(mouth, skin))
        from_lips = np.abs(self.vertices[lining, 1] - LIPS_M)
        self.vertices[lining] *= np.c_[np.interp(from_lips, (0.005, 0.02), (1, 0.85)), np.ones((len(lining), 2))]
        self.vertices[lining, 2] -= np.interp(from_lips, (0.008, 0.025), (0, 0.008))

    def _clothe(self) -> None:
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


def _eyeball_weights(helper: NDArray[np.float64]) -> NDArray[np.float64]:
    """The front of a sphere, as affine combinations of the vertices of MakeHuman's coarse stand-in for the eye."""
    polar, turn = np.radians(EYE_RINGS_DEG)[:, None], np.linspace(0, 2 * np.pi, EYE_SEGMENTS, endpoint=False)
    sphere = np.stack(
        np.broadcast_arrays(np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)), -1
    )
    centre = helper.mean(0)
    ball = centre + sphere.reshape(-1, 3) * np.linalg.norm(helper - centre, axis=1).mean()
    return np.c_[ball, np.ones(len(ball))] @ np.linalg.pinv(np.c_[helper, np.ones(len(helper))])
