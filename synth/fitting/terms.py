"""The terms of a fit's objective in one photo: its keypoints, the face's contour, and its pixels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import PX_PER_M, FaceCrop, sample
from facewright.synth.fitting.model import FaceModel, LinearShape, on_face
from facewright.synth.fitting.viewpoint import VIEW_PARAMETERS, Viewpoint
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.heads.jaw_outline import even_spacing, outermost_steps
from facewright.synth.heads.template import template
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.mesh import Material, Mesh

LIGHT_TERMS = 9

# How far off each of the 82 keypoints usually is: points, jaw, brows, nose, eyes, lips.
_KEYPOINT_ERRORS_M = np.repeat([1.5, 3, 2.5, 2, 5, 4, 3, 2.2, 2, 2.2], [2, 2, 4, 4, 2, 17, 10, 9, 12, 20]) / 1000
_HIDDEN_FACTOR, _CONTOUR_ERROR_M, _SEARCH_M = 3.0, 0.0016, 0.009
_BACKDROP_M = 100
_JAW = slice(14, 31)  # of the keypoints
_UNTEXTURED = (Material(plain((200, 200, 200)), two_sided=False),)


@dataclass(frozen=True, eq=False)
class Residuals:
    """Linearised errors in standard deviations: a step of the unknowns changes `errors` by `jacobian` @ step.

    Attributes:
        errors: The (N,) residuals.
        jacobian: (N, P), their derivatives by the model's weights, by the viewpoint's parameters and, if they depend on
            it, by the light's.
    """

    errors: NDArray[np.floating]
    jacobian: NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class PhotoFit:
    """The state of a fit in one photo.

    Attributes:
        model: The model that is being fitted.
        face_crop: The photo.
        viewpoint: Its camera, and the head's pose.
        weights: The model's weights: those of identity, then those of this photo's expression.
    """

    model: FaceModel
    face_crop: FaceCrop
    viewpoint: Viewpoint
    weights: NDArray[np.float64]

    @cached_property
    def mesh(self) -> Mesh:
        """The fitted shape with this photo's expression, untextured."""
        triangles = template().triangles
        return Mesh(
            self.model.vertices(self.weights), triangles, np.zeros((len(triangles), 3, 2), np.float32), _UNTEXTURED
        )

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """The fitted head's depth map in metres, which is `_BACKDROP_M` where there is no head."""
        depth = PixelMaps(self.viewpoint.world(self.mesh)).depth()
        return np.where(depth > 0, depth, np.float32(_BACKDROP_M))

    @property
    def covered(self) -> NDArray[np.bool_]:
        """A mask of the pixels that the fitted head covers."""
        return self.depth < _BACKDROP_M

    def is_visible(self, positions: NDArray[np.floating], tolerance_m: float = 0.005) -> NDArray[np.bool_]:
        """Which `positions`, in head axes, are in the photo and at most `tolerance_m` behind the head's surface."""
        x, y = np.moveaxis(self.viewpoint.project(positions).astype(int).clip(0, len(self.depth) - 1), -1, 0)
        return self.face_crop.inside[y, x] & (
            self.viewpoint.camera_from_head(positions)[..., 2] < self.depth[y, x] + tolerance_m
        )

    def view_cosines(self, positions: NDArray[np.floating], normals: NDArray[np.floating]) -> NDArray[np.float64]:
        """The cosine between the unit `normals` at these `positions` and the direction to the camera."""
        pose = self.viewpoint.camera_from_head
        to_camera = -pose.translation @ pose.rotation - positions
        return np.vecdot(to_camera, normals) / np.linalg.norm(to_camera, axis=-1)

    def keypoint_residuals(self) -> Residuals:
        """The reprojection errors of the keypoints, in x and then in y. Hidden ones count for less."""
        keypoints, paths = self.model.keypoints, self.model.jaw_paths
        outline = paths[outermost_steps(self.viewpoint.project(paths(self.weights)), self.viewpoint.rotation)]
        positions = LinearShape(keypoints.mean.copy(), keypoints.modes.copy())
        spacing = even_spacing(self.viewpoint.project(outline(self.weights)))
        positions.mean[_JAW], positions.modes[_JAW] = spacing @ outline.mean, np.tensordot(spacing, outline.modes, 1)
        current = positions(self.weights)
        scale = 1 / (_KEYPOINT_ERRORS_M * PX_PER_M * np.where(self.is_visible(current, 0.012), 1, _HIDDEN_FACTOR))
        errors = (self.viewpoint.project(current) - self.face_crop.keypoints) * scale[:, None]
        robust = cauchy_weights(np.linalg.norm(errors, axis=1), 2.5)
        jacobian = [
            self.viewpoint.jacobian(positions, self.weights, np.outer(scale * robust, axis)) for axis in np.eye(2)
        ]
        return Residuals((errors.T * robust).ravel(), np.vstack(jacobian))

    def contour_residuals(self) -> Residuals:
        """The distances from the vertices on the face's occluding contour to the strongest image edge nearby."""
        mean, vertices, normals = template(), self.mesh.vertices, self.mesh.normals
        skin = np.zeros(len(vertices), np.bool_)
        skin[mean.triangles[mean.tissues == Tissue.SKIN]] = True
        contour = np.flatnonzero(
            skin
            & on_face(mean.vertices)
            & (mean.openness > 0.55)
            & (np.abs(self.view_cosines(vertices, normals)) < 0.16)
        )
        outward = normals[contour] @ self.viewpoint.rotation[:2].T
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        pixels, own_depth = (
            self.viewpoint.project(vertices[contour]),
            self.viewpoint.camera_from_head(vertices[contour])[:, 2],
        )
        if len(contour):
            keep = self.is_visible(vertices[contour], 0.02) & (
                sample(self.depth, pixels + 2.5 * outward) > own_depth + 0.03
            )
            contour, outward, pixels = contour[keep], outward[keep], pixels[keep]
        if not len(contour):
            return Residuals(np.empty(0), np.empty((0, len(self.weights) + VIEW_PARAMETERS)))
        offsets_px = np.arange(-_SEARCH_M, _SEARCH_M, 0.5 / PX_PER_M) * PX_PER_M
        lines = pixels[:, None] + offsets_px[:, None] * outward[:, None]
        colors = cv2.GaussianBlur(sample(self.face_crop.image, lines).astype(np.float32), (0, 1), 2.0)
        edges = np.linalg.norm(np.gradient(colors, axis=1), axis=2) * np.exp(
            -0.5 * (offsets_px / offsets_px[-1] / 0.55) ** 2
        )
        edges *= sample(self.face_crop.inside.astype(np.float32), lines).min(1, keepdims=True)
        neighbours = (np.linalg.norm(pixels[:, None] - pixels, axis=2) < 0.003 * PX_PER_M).sum(1)
        scale = np.minimum(edges.max(1) / 6, 1) / np.sqrt(neighbours) / (_CONTOUR_ERROR_M * PX_PER_M)
        gaps = -offsets_px[edges.argmax(1)]
        scale *= cauchy_weights(gaps / PX_PER_M, 0.003)
        return Residuals(
            gaps * scale, self.viewpoint.jacobian(self.model.vertices[contour], self.weights, outward * scale[:, None])
        )

    def photometric_residuals(
        self, log_grey: NDArray[np.float32], light: NDArray[np.float64]
    ) -> tuple[Residuals, NDArray[np.float64]]:
        """The difference in log brightness between the photo and the model at each surface sample.

        Args:
            log_grey: The photo, as `FaceCrop.log_grey` gives it.
            light: The weights on `harmonics`, in camera axes.

        Returns:
            The residuals, and how well each sample is seen, from 0 to 1.
        """
        positions, normals = self.model.sample_positions(self.weights), self.sample_normals()
        visibility = np.clip(2.5 * self.view_cosines(positions, normals) - 0.6, 0, 1) * self.is_visible(positions)
        values, camera_normals = (
            sample(log_grey, self.viewpoint.project(positions)),
            normals @ self.viewpoint.rotation.T,
        )
        terms, by_normal = harmonics(camera_normals), _harmonics_gradient(camera_normals, light)
        by_normal -= camera_normals * np.vecdot(by_normal, camera_normals)[:, None]
        jacobian = self.viewpoint.jacobian(self.model.sample_positions, self.weights, values[:, 1:])
        count = len(self.weights)
        jacobian[:, :count] -= (
            (by_normal @ self.viewpoint.rotation).astype(np.float32)[:, None] @ self.model.sample_normals.modes
        )[:, 0]
        jacobian[:, count : count + 3] -= np.cross(camera_normals, by_normal)
        return Residuals(
            values[:, 0] - self.model.log_albedo - terms @ light, np.hstack([jacobian, -terms], dtype=np.float32)
        ), visibility

    def sample_normals(self) -> NDArray[np.float64]:
        """The (S, 3) unit normals of the fitted shape at the model's surface samples."""
        normals = self.model.samples.locate(self.mesh.normals)
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def harmonics(normals: NDArray[np.floating]) -> NDArray[np.floating]:
    """(..., 9) spherical harmonics of unit `normals`, unnormalised. A weighted sum models the log of distant light."""
    x, y, z = np.moveaxis(normals, -1, 0)
    return np.stack([np.ones_like(x), x, y, z, x * y, x * z, y * z, x * x - y * y, z * z], -1)


def _harmonics_gradient(normals: NDArray[np.floating], light: NDArray[np.float64]) -> NDArray[np.float64]:
    _, lx, ly, lz, xy, xz, yz, xx, zz = light
    return normals @ np.array([(2 * xx, xy, xz), (xy, -2 * xx, yz), (xz, yz, 2 * zz)]) + (lx, ly, lz)


def cauchy_weights(errors: NDArray[np.floating], scale: float) -> NDArray[np.floating]:
    """Factors on residuals that give the robust Cauchy loss, so that `errors` far above `scale` count for little."""
    return 1 / np.sqrt(1 + (errors / scale) ** 2)
