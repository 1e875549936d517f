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
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.template import template
from facewright.synth.render.normals import vertex_normals

_PCA_MODES, _SAMPLES, _PEOPLE = 10, 2400, 48

# The expressions that a photo may show, as mixes of blend shapes, and the standard deviation of each one's weight.
_EXPRESSIONS = (
    ({"mouthSmileLeft": 1, "mouthSmileRight": 1, "cheekSquintLeft": 0.5, "cheekSquintRight": 0.5}, 0.2),
    ({"mouthUpperUpLeft": 1, "mouthUpperUpRight": 1, "mouthLowerDownLeft": 1, "mouthLowerDownRight": 1}, 0.1),
    ({"jawOpen": 1}, 0.06),
    ({"eyeBlinkLeft": 1, "eyeBlinkRight": 1}, 0.1),
    ({"browInnerUp": 1, "browOuterUpLeft": 1, "browOuterUpRight": 1}, 0.12),
)


@dataclass(frozen=True, eq=False)
class LinearShape:
    """Vectors that are a linear function of W weights: those of identity first, then those of expression.

    Attributes:
        mean: The (N, 3) values when all weights are 0.
        modes: (N, 3, W), their change for a unit of each weight.
    """

    mean: NDArray[np.float32]
    modes: NDArray[np.float32]

    def __call__(self, weights: NDArray[np.floating]) -> NDArray[np.float32]:
        """The (N, 3) values for these (W,) `weights`."""
        return self.mean + (self.modes.reshape(-1, len(weights)) @ weights.astype(np.float32)).reshape(-1, 3)

    def __getitem__(self, indices: NDArray) -> "LinearShape":
        return LinearShape(self.mean[indices], self.modes[indices])

    def at(self, anchors: Anchors) -> "LinearShape":
        """This shape of a mesh's vertices, interpolated at the `anchors` on its surface."""
        modes = np.einsum("nc,ncxw->nxw", anchors.weights.astype(np.float32), self.modes[anchors.corners])
        return LinearShape(anchors.locate(self.mean).astype(np.float32), modes)


@dataclass(frozen=True, eq=False)
class FaceModel:
    """The linear morphable model that is fitted to photos.

    Attributes:
        vertices: The built-in head's vertices.
        identity_count: How many of the weights are of identity. The rest are of expression.
        keypoints: The 14 reference points, then the 68 landmarks.
        jaw_paths: The candidate positions of each jaw landmark, of which the view picks the one on the outline.
        samples: S surface points, spread evenly over the face, at which the model is compared with a photo's pixels.
        sample_positions: Their positions.
        sample_normals: Their normals, to first order and not of unit length.
        log_albedo: Their (S,) mean log albedo, relative to the skin's.
        albedo_std: Its (S,) standard deviation among people.
    """

    vertices: LinearShape
    identity_count: int
    keypoints: LinearShape
    jaw_paths: LinearShape
    samples: Anchors
    sample_positions: LinearShape
    sample_normals: LinearShape
    log_albedo: NDArray[np.float32]
    albedo_std: NDArray[np.float32]

    @property
    def weight_count(self) -> int:
        """The number of weights, of identity and expression together."""
        return self.vertices.modes.shape[2]


def on_face(canonical: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Which of the (..., 3) `canonical` positions on the mean head lie between the ears, from chin to forehead."""
    y, z = canonical[..., 1], canonical[..., 2]
    return (z > -0.055) & (y < 0.05) & (height_along_jaw(canonical) > -0.122)


@cache
def face_model() -> FaceModel:
    """The model, which is built once in each process from a fixed set of built-in heads."""
    mean, rng = template(), stream("face model")
    looks = (Look((k,), 256, Shape(rng.uniform(8, 72), *rng.random(5)), Skin(rng.random())) for k in range(_PEOPLE))
    heads = [BuiltinPopulation().head(0, look) for look in looks]
    shapes = np.array([head.mesh.vertices for head in heads])
    centre = shapes.mean(0)
    facial = (shapes - centre)[:, on_face(mean.vertices)].reshape(_PEOPLE, -1)
    eigenvectors = np.linalg.eigh(facial @ facial.T)[1][:, -_PCA_MODES:] / np.sqrt(_PEOPLE)
    expressions = [std * sum(w * mean.expressions[name] for name, w in mix.items()) for mix, std in _EXPRESSIONS]
    modes = np.concatenate(
        [np.tensordot(eigenvectors.T, shapes - centre, 1), mean.features, np.array(expressions)], dtype=np.float32
    )
    vertices = LinearShape(centre, np.ascontiguousarray(modes.transpose(1, 2, 0)))

    corners = mean.vertices[mean.triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    areas *= on_face(corners).all(1) & (mean.tissues == Tissue.SKIN) & (mean.openness[mean.triangles].min(1) > 0.5)
    chosen = np.searchsorted(np.cumsum(areas) / areas.sum(), (np.arange(_SAMPLES) + 0.5) / _SAMPLES)
    samples = Anchors(mean.triangles[chosen], rng.dirichlet((2, 2, 2), _SAMPLES))
    normals = vertex_normals(centre, mean.triangles)
    normal_modes = np.stack([vertex_normals(centre + mode / 2, mean.triangles) - normals for mode in modes], -1) * 2

    albedos = []
    for mesh in (head.mesh for head in heads):
        texture = cv2.GaussianBlur(cv2.cvtColor(mesh.materials[0].texture, cv2.COLOR_RGBA2GRAY), (0, 0), 1)
        u, v = (np.einsum("nc,ncx->xn", samples.weights, mesh.uvs[chosen]) * len(texture)).astype(int)
        logs = np.log(LINEAR_FROM_BYTE[texture[v, u]] + LOG_FLOOR)
        albedos.append(logs - np.median(logs))
    keypoints = Anchors.join([mean.points, mean.landmarks])
    return FaceModel(
        vertices,
        len(modes) - len(expressions),
        vertices.at(keypoints),
        vertices.at(mean.jaw_paths),
        samples,
        vertices.at(samples),
        LinearShape(normals, normal_modes).at(samples),
        np.mean(albedos, 0),
        np.std(albedos, 0),
    )
