"""The only conversions between our conventions and OpenGL's.

The scene's world is OpenCV's camera axes: x right, y down, z forward. An OpenGL eye looks along -z with y up,
and OpenGL's images and textures start at the bottom row.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.transform import Transform

OPENCV_FROM_OPENGL = np.diag([1.0, -1.0, -1.0, 1.0])


def matrix(transform: Transform) -> NDArray[np.float64]:
    """Return a `transform` as a (4, 4) matrix."""
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = transform.rotation, transform.translation
    return result


def eye_from_world(position: NDArray[np.float64], backward: NDArray[np.float64]) -> Transform:
    """Return the transform into an OpenGL eye at `position` that looks against the unit vector `backward`."""
    x, y, z = backward
    right = np.array([-z, 0.0, x]) if abs(y) < 0.9 else np.array([y, -x, 0.0])
    right /= np.linalg.norm(right)
    rotation = np.array([right, np.cross(backward, right), backward])
    return Transform(rotation, -rotation @ position)


def projection_around(points: NDArray, window: NDArray, perspective: bool) -> NDArray[np.float64]:
    """Return the (4, 4) projection that just holds (3, N) `points` in an eye's axes.

    It is no wider than the points of `window`. Without `perspective`, it is orthographic.
    """

    def depth(of: NDArray) -> NDArray:
        return np.maximum(-of[2], 0.01) if perspective else -of[2]

    own, widest = (np.clip(of[:2] / depth(of), -4, 4) if perspective else of[:2] for of in (points, window))
    low, high = np.clip([own.min(axis=1), own.max(axis=1)], widest.min(axis=1), widest.max(axis=1))
    low, high = low - 1e-3, high + 1e-3
    near, far = depth(points).min() - 5e-3, depth(points).max() + 5e-3
    result = np.diag([*(2 / (high - low)), -2 / (far - near), 1.0])
    middle = np.append((high + low) / (high - low), (far + near) / (far - near))
    if perspective:
        result[:3, 2] = middle * (1, 1, -1)
        result[2:, 3], result[3, 2] = (-2 * far * near / (far - near), 0), -1
    else:
        result[:3, 3] = -middle
    return result


def opengl_uvs(uvs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return (N, 2) texture coordinates `uvs` as measured from the bottom-left corner."""
    return np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])


def upright(image: NDArray) -> NDArray:
    """Return an `image` that was read from OpenGL with its top row first."""
    return image[::-1]


def metres(depth: NDArray[np.float32], near: float, far: float) -> NDArray[np.float32]:
    """Return camera z from a `depth` buffer between the planes `near` and `far`, and 0 where nothing was drawn."""
    return np.where(depth < 1, near / (1 - depth * (1 - near / far)), np.float32(0))
