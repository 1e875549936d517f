"""The built-in head as a linear model with unit-variance weights, which is what a fit adjusts."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.media.color import LINEAR_FROM_BYTE
from facewright.synth.fitting.face_crop import LOG_FLOOR
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look, Shape, Skin
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.template import template
from facewright.synth.render.normals import vertex_normals

_TYPE_MODES, _SPOTS, _PEOPLE = 10, 2400, 48

# What a sitter's face may be doing, and the spread of each weight.
_EXPRESSIONS = (
    ({"mouthSmileLeft": 1, "mouthSmileRight": 1, "cheekSquintLeft": 0.5, "cheekSquintRight": 0.5}, 0.2),
    ({"mouthUpperUpLeft": 1, "mouthUpperUpRight": 1, "mouthLowerDownLeft": 1, "mouthLowerDownRight": 1}, 0.1),
    ({"jawOpen": 1}, 0.06),
    ({"eyeBlinkLeft": 1, "eyeBlinkRight": 1}, 0.1),
    ({"browInnerUp": 1, "browOuterUpLeft": 1, "browOuterUpRight": 1}, 0.12),
)


@dataclass(frozen=True, eq=False)
class LinearShape:
    """Places that move with the weights: those of identity first, then those of expression."""

    mean: NDArray[np.float32]  # (N, 3)
    modes: NDArray[np.float32]  # (N, 3, W)

    def __call__(self, weights: NDArray[np.floating]) -> NDArray[np.float32]:
        return self.mean + (self.modes.reshape(-1, len(weights)) @ weights.astype(np.float32)).reshape(-1, 3)

    def __getitem__(self, rows: NDArray) -> "LinearShape":
        return LinearShape(self.mean[rows], self.modes[rows])

    def at(self, anchors: Anchors) -> "LinearShape":
        modes = np.einsum("nc,ncxw->nxw", anchors.weights.astype(np.float32), self.modes[anchors.corners])
        return LinearShape(anchors.locate(self.mean).astype(np.float32), modes)


@dataclass(frozen=True, eq=False)
class FaceModel:
    vertices: LinearShape
    identity_count: int
    marks: LinearShape  # the 14 reference points, then the 68 landmarks
    jaw_paths: LinearShape
    spots: Anchors  # spread evenly over the face
    spot_places: LinearShape
    spot_normals: LinearShape  # to first order, and not of unit length
    log_albedo: NDArray[np.float32]  # (S,) at the spots, relative to the skin's
    albedo_spread: NDArray[np.float32]  # (S,) its standard deviation among people

    @property
    def weight_count(self) -> int:
        return self.vertices.modes.shape[2]


def on_face(canonical: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Which places on the mean head lie between the ears, from the chin to the forehead."""
    y, z = canonical[..., 1], canonical[..., 2]
    return (z > -0.055) & (y < 0.05) & (y + 0.45 * z > -0.122)


@cache
def face_model() -> FaceModel:
    mean, rng = template(), stream("face model")
    looks = (Look((k,), 256, Shape(rng.uniform(8, 72), *rng.random(5)), Skin(rng.random())) for k in range(_PEOPLE))
    heads = [BuiltinPopulation().head(0, look) for look in looks]
    shapes = np.array([head.mesh.vertices for head in heads])
    centre = shapes.mean(0)
    facial = (shapes - centre)[:, on_face(mean.vertices)].reshape(_PEOPLE, -1)
    mixtures = np.linalg.eigh(facial @ facial.T)[1][:, -_TYPE_MODES:] / np.sqrt(_PEOPLE)
    expressions = [spread * sum(w * mean.expressions[name] for name, w in mix.items()) for mix, spread in _EXPRESSIONS]
    modes = np.concatenate(
        [np.tensordot(mixtures.T, shapes - centre, 1), mean.features, np.array(expressions)], dtype=np.float32
    )
    vertices = LinearShape(centre, np.ascontiguousarray(modes.transpose(1, 2, 0)))

    corners = mean.vertices[mean.triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    areas *= on_face(corners).all(1) & (mean.tissues == Tissue.SKIN) & (mean.openness[mean.triangles].min(1) > 0.5)
    chosen = np.searchsorted(np.cumsum(areas) / areas.sum(), (np.arange(_SPOTS) + 0.5) / _SPOTS)
    spots = Anchors(mean.triangles[chosen], rng.dirichlet((2, 2, 2), _SPOTS))
    normals = vertex_normals(centre, mean.triangles)
    turns = np.stack([vertex_normals(centre + mode / 2, mean.triangles) - normals for mode in modes], -1) * 2

    albedos = []
    for mesh in (head.mesh for head in heads):
        texture = cv2.GaussianBlur(cv2.cvtColor(mesh.materials[0].texture, cv2.COLOR_RGBA2GRAY), (0, 0), 1)
        u, v = (np.einsum("nc,ncx->xn", spots.weights, mesh.uvs[chosen]) * len(texture)).astype(int)
        logs = np.log(LINEAR_FROM_BYTE[texture[v, u]] + LOG_FLOOR)
        albedos.append(logs - np.median(logs))
    marks = Anchors.join([mean.points, mean.landmarks])
    return FaceModel(
        vertices,
        len(modes) - len(expressions),
        vertices.at(marks),
        vertices.at(mean.jaw_paths),
        spots,
        vertices.at(spots),
        LinearShape(normals, turns).at(spots),
        np.mean(albedos, 0),
        np.std(albedos, 0),
    )
