"""What a fit tries to match in one photo: its marks, the face's outline, and its pixels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import PX_PER_M, FaceCrop, sample
from facewright.synth.fitting.model import FaceModel, LinearShape, on_face
from facewright.synth.fitting.viewpoint import Viewpoint
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.heads.points import outermost_steps
from facewright.synth.heads.template import template
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.mesh import Material, Mesh

LIGHT_TERMS = 9

# How far off each of the 82 marks usually is: points, jaw, brows, nose, eyes, lips.
_MARK_ERRORS_M = np.repeat([1.5, 3, 2.5, 2, 5, 4, 3, 2.2, 2, 2.2], [2, 2, 4, 4, 2, 17, 10, 9, 12, 20]) / 1000
_HIDDEN_FACTOR, _OUTLINE_ERROR_M, _SEARCH_M = 3.0, 0.0016, 0.009
_JAW = slice(14, 31)
_CLAY = (Material(plain((200, 200, 200)), two_sided=False),)


@dataclass(frozen=True, eq=False)
class Residuals:
    """Linearised errors in standard deviations: a step changes `errors` by `slopes` @ step."""

    errors: NDArray[np.floating]  # (N,)
    slopes: NDArray[np.floating]  # (N, weights + freedoms), and then light terms if they have any


@dataclass(frozen=True, eq=False)
class PhotoFit:
    """The head as the fit now has it in one photo."""

    model: FaceModel
    face_crop: FaceCrop
    viewpoint: Viewpoint
    weights: NDArray[np.float64]  # of identity, then of this photo's expression

    @cached_property
    def mesh(self) -> Mesh:
        triangles = template().triangles
        return Mesh(self.model.vertices(self.weights), triangles, np.zeros((len(triangles), 3, 2), np.float32), _CLAY)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """Far away where there is no head."""
        depth = PixelMaps(self.viewpoint.world(self.mesh)).depth()
        return np.where(depth > 0, depth, np.float32(100))

    def sees(self, places: NDArray[np.floating], tolerance_m: float = 0.005) -> NDArray[np.bool_]:
        """Which places are in the photo, and not behind the head."""
        x, y = np.moveaxis(self.viewpoint.project(places).astype(int).clip(0, len(self.depth) - 1), -1, 0)
        return self.face_crop.inside[y, x] & (
            self.viewpoint.camera_from_head(places)[..., 2] < self.depth[y, x] + tolerance_m
        )

    def facing(self, places: NDArray[np.floating], normals: NDArray[np.floating]) -> NDArray[np.float64]:
        """The cosine between each unit normal and the way to the camera."""
        pose = self.viewpoint.camera_from_head
        to_camera = -pose.translation @ pose.rotation - places
        return np.vecdot(to_camera, normals) / np.linalg.norm(to_camera, axis=-1)

    def mark_rows(self) -> Residuals:
        marks, paths = self.model.marks, self.model.jaw_paths
        outline = paths[outermost_steps(self.viewpoint.project(paths(self.weights)), self.viewpoint.rotation)]
        places = LinearShape(marks.mean.copy(), marks.modes.copy())
        places.mean[_JAW], places.modes[_JAW] = outline.mean, outline.modes
        now = places(self.weights)
        scale = 1 / (_MARK_ERRORS_M * PX_PER_M * np.where(self.sees(now, 0.012), 1, _HIDDEN_FACTOR))
        errors = (self.viewpoint.project(now) - self.face_crop.marks) * scale[:, None]
        trust = cauchy(np.linalg.norm(errors, axis=1), 2.5)
        slopes = [self.viewpoint.slopes(places, self.weights, np.outer(scale * trust, axis)) for axis in np.eye(2)]
        return Residuals((errors.T * trust).ravel(), np.vstack(slopes))

    def outline_rows(self) -> Residuals:
        """Draw the vertices on the face's outline to the strongest edge nearby."""
        mean, vertices, normals = template(), self.mesh.vertices, self.mesh.normals
        skin = np.zeros(len(vertices), np.bool_)
        skin[mean.triangles[mean.tissues == Tissue.SKIN]] = True
        rim = np.flatnonzero(
            skin & on_face(mean.vertices) & (mean.openness > 0.55) & (np.abs(self.facing(vertices, normals)) < 0.16)
        )
        outward = normals[rim] @ self.viewpoint.rotation[:2].T
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        pixels, own_depth = self.viewpoint.project(vertices[rim]), self.viewpoint.camera_from_head(vertices[rim])[:, 2]
        if len(rim):
            keep = self.sees(vertices[rim], 0.02) & (sample(self.depth, pixels + 2.5 * outward) > own_depth + 0.03)
            rim, outward, pixels = rim[keep], outward[keep], pixels[keep]
        if not len(rim):
            return Residuals(np.empty(0), np.empty((0, len(self.weights) + 7)))
        reach = np.arange(-_SEARCH_M, _SEARCH_M, 0.5 / PX_PER_M) * PX_PER_M
        lines = pixels[:, None] + reach[:, None] * outward[:, None]
        colors = cv2.GaussianBlur(sample(self.face_crop.image, lines).astype(np.float32), (0, 1), 2.0)
        edges = np.linalg.norm(np.gradient(colors, axis=1), axis=2) * np.exp(-0.5 * (reach / reach[-1] / 0.55) ** 2)
        edges *= sample(self.face_crop.inside.astype(np.float32), lines).min(1, keepdims=True)
        crowding = (np.linalg.norm(pixels[:, None] - pixels, axis=2) < 0.003 * PX_PER_M).sum(1)
        scale = np.minimum(edges.max(1) / 6, 1) / np.sqrt(crowding) / (_OUTLINE_ERROR_M * PX_PER_M)
        gaps = -reach[edges.argmax(1)]
        scale *= cauchy(gaps / PX_PER_M, 0.003)
        return Residuals(
            gaps * scale, self.viewpoint.slopes(self.model.vertices[rim], self.weights, outward * scale[:, None])
        )

    def pixel_rows(
        self, log_grey: NDArray[np.float32], light: NDArray[np.float64]
    ) -> tuple[Residuals, NDArray[np.float64]]:
        """At every spot, the photo's log brightness less the mean albedo's and the light's; and how well it is seen."""
        places, normals = self.model.spot_places(self.weights), self.spot_normals()
        seen = np.clip(2.5 * self.facing(places, normals) - 0.6, 0, 1) * self.sees(places)
        values, turned = sample(log_grey, self.viewpoint.project(places)), normals @ self.viewpoint.rotation.T
        terms, by_normal = harmonics(turned), _harmonics_gradient(turned, light)
        by_normal -= turned * np.vecdot(by_normal, turned)[:, None]
        slopes = self.viewpoint.slopes(self.model.spot_places, self.weights, values[:, 1:])
        count = len(self.weights)
        slopes[:, :count] -= (
            (by_normal @ self.viewpoint.rotation).astype(np.float32)[:, None] @ self.model.spot_normals.modes
        )[:, 0]
        slopes[:, count : count + 3] -= np.cross(turned, by_normal)
        return Residuals(
            values[:, 0] - self.model.log_albedo - terms @ light, np.hstack([slopes, -terms], dtype=np.float32)
        ), seen

    def spot_normals(self) -> NDArray[np.float64]:
        normals = self.model.spots.locate(self.mesh.normals)
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def harmonics(normals: NDArray[np.floating]) -> NDArray[np.floating]:
    """(..., 9) polynomials of unit normals, a sum of which stands for the log of any distant light."""
    x, y, z = np.moveaxis(normals, -1, 0)
    return np.stack([np.ones_like(x), x, y, z, x * y, x * z, y * z, x * x - y * y, z * z], -1)


def _harmonics_gradient(normals: NDArray[np.floating], light: NDArray[np.float64]) -> NDArray[np.float64]:
    _, lx, ly, lz, xy, xz, yz, xx, zz = light
    return normals @ np.array([(2 * xx, xy, xz), (xy, -2 * xx, yz), (xz, yz, 2 * zz)]) + (lx, ly, lz)


def cauchy(errors: NDArray[np.floating], scale: float) -> NDArray[np.floating]:
    """Factors on rows that make large errors count for little."""
    return 1 / np.sqrt(1 + (errors / scale) ** 2)
