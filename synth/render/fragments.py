"""The bits of surface that an image shows, each with all that shading needs to know."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.synth.jit import kernel
from facewright.synth.render.geometry import COLOR, NORMAL, OPENNESS, Geometry
from facewright.synth.render.raster import nearness_of, rasterise, triangle_of
from facewright.synth.render.scratch import Scratch
from facewright.synth.scene.camera import Camera

# Rows of `Fragments.values`. Texturing multiplies RED, GREEN and BLUE, and fills SPECULAR and GLOSS.
X, Y, Z, NX, NY, NZ, RED, GREEN, BLUE, OPEN, U, V, UV_PER_PIXEL, SPECULAR, GLOSS, COVERAGE = range(16)

F32 = np.float32
SMOOTH_STEP_PX = 3.0  # samples of a pixel that differ in depth by more than this lie on different things
REACH = 1.0  # how far beyond a triangle its attributes may be carried, in barycentric units


@dataclass(frozen=True, eq=False)
class Fragments:
    """In pixel order. A pixel inside a smooth surface has one fragment; one on an edge has one for each sample."""

    values: NDArray[np.float32]  # (16, at least N)
    pixels: NDArray[np.int32]  # (N,) y * width + x
    surfaces: NDArray[np.int32]  # (N,) as in `Geometry`

    def __len__(self) -> int:
        return len(self.pixels)

    def rows(self, first: int, last: int) -> NDArray[np.float32]:
        return self.values[first : last + 1, : len(self)]


def find_fragments(geometry: Geometry, camera: Camera, antialias: bool, scratch: Scratch) -> Fragments:
    zoom = 2 if antialias else 1
    nearest = scratch.get("nearest", (camera.height * zoom, camera.width * zoom), np.int64)
    rasterise(geometry.screen, zoom, (geometry.triangles, geometry.surfaces, geometry.two_sided), nearest)

    room = nearest.size + 16 * 5  # rows a power of two apart would fight over the cache
    values = scratch.get("values", (16, room), np.float32)
    pixels, triangles = scratch.get("indices", (2, room), np.int32)
    count = _choose(
        nearest,
        zoom,
        geometry.screen,
        geometry.triangles,
        geometry.surfaces,
        camera.focal_px,
        (values, pixels, triangles),
    )
    _interpolate(geometry.screen, geometry.triangles, geometry.attributes, geometry.uvs, triangles[:count], values)
    _finish(values, count, F32(camera.width / 2), F32(camera.height / 2), F32(1 / camera.focal_px))
    return Fragments(values, pixels[:count], geometry.surfaces.take(triangles[:count]))


@kernel
def _barycentric(
    screen: NDArray[np.float32], a: np.uint32, b: np.uint32, c: np.uint32, x: np.float32, y: np.float32
) -> tuple[np.float32, np.float32, np.float32]:
    """The weights of corners b and c on the screen, and one over twice the signed area."""
    x0, y0 = screen[0, a], screen[1, a]
    x1, y1, x2, y2 = screen[0, b] - x0, screen[1, b] - y0, screen[0, c] - x0, screen[1, c] - y0
    area = x1 * y2 - x2 * y1
    scale = F32(1) / (area if abs(area) > F32(1e-12) else F32(1e-12))
    return ((x - x0) * y2 - (y - y0) * x2) * scale, ((y - y0) * x1 - (x - x0) * y1) * scale, scale


@kernel
def _choose(
    nearest: NDArray[np.int64],
    zoom: int,
    screen: NDArray[np.float32],
    triangles: NDArray[np.int32],
    surfaces: NDArray[np.int32],
    focal_px: float,
    out: tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]],
) -> int:
    """List each fragment's place on the screen (in rows X and Y), coverage, pixel and triangle. Returns the count."""
    values, pixels, chosen = out
    width, last = nearest.shape[1] // zoom, zoom - 1
    tolerance = F32(1 + SMOOTH_STEP_PX / focal_px)
    n = np.uint64(0)
    for y in range(nearest.shape[0] // zoom):
        upper, lower = nearest[y * zoom], nearest[y * zoom + last]
        for x in range(width):
            left, right = np.uint64(x * zoom), np.uint64(x * zoom + last)
            samples = upper[left], upper[right], lower[left], lower[right]
            near, far = max(samples), min(samples)
            if near == 0:
                continue
            t = triangle_of(samples[0])
            whole = (far > 0) & (t == triangle_of(samples[3])) & (nearness_of(near) < nearness_of(far) * tolerance)
            if not whole and far > 0 and nearness_of(near) < nearness_of(far) * tolerance:
                for sample in (samples[0], samples[3]):
                    t = triangle_of(sample)
                    a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
                    wb, wc, _ = _barycentric(screen, a, b, c, F32(x + 0.5), F32(y + 0.5))
                    if min(wb, wc, F32(1) - wb - wc) > -REACH:
                        whole = surfaces[triangle_of(samples[0])] == surfaces[triangle_of(samples[3])]
                        break
            if whole:
                values[X, n], values[Y, n], values[COVERAGE, n] = x + 0.5, y + 0.5, 1
                pixels[n], chosen[n] = y * width + x, t
                n += np.uint64(1)
                continue
            for k in range(4):
                values[X, n], values[Y, n], values[COVERAGE, n] = x + 0.25 + k % 2 / 2, y + 0.25 + k // 2 / 2, 0.25
                pixels[n], chosen[n] = y * width + x, triangle_of(samples[k])
                n += np.uint64(samples[k] > 0)
    return np.int64(n)


@kernel
def _interpolate(
    screen: NDArray[np.float32],
    triangles: NDArray[np.int32],
    attributes: NDArray[np.float32],
    uvs: NDArray[np.float32],
    chosen: NDArray[np.int32],
    values: NDArray[np.float32],
) -> None:
    """Carry the vertices' attributes to the fragments, with perspective."""
    for i in range(len(chosen)):
        t = np.uint32(chosen[i])
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        wb, wc, scale = _barycentric(screen, a, b, c, values[X, i], values[Y, i])
        wa, wb, wc = (F32(1) - wb - wc) * screen[2, a], wb * screen[2, b], wc * screen[2, c]
        z = F32(1) / max(wa + wb + wc, F32(1e-6))
        wa, wb, wc = wa * z, wb * z, wc * z
        side = F32(1) if scale < 0 else F32(-1)
        values[Z, i] = z
        for k in range(3):
            n, m = NORMAL + k, COLOR + k
            values[NX + k, i] = side * (wa * attributes[a, n] + wb * attributes[b, n] + wc * attributes[c, n])
            values[RED + k, i] = wa * attributes[a, m] + wb * attributes[b, m] + wc * attributes[c, m]
        values[OPEN, i] = wa * attributes[a, OPENNESS] + wb * attributes[b, OPENNESS] + wc * attributes[c, OPENNESS]
        u, v = uvs[t, 0, 0], uvs[t, 0, 1]
        ub, vb, uc, vc = uvs[t, 1, 0] - u, uvs[t, 1, 1] - v, uvs[t, 2, 0] - u, uvs[t, 2, 1] - v
        values[U, i], values[V, i] = u + wb * ub + wc * uc, v + wb * vb + wc * vc
        values[UV_PER_PIXEL, i] = abs((ub * vc - uc * vb) * scale)


@kernel
def _finish(values: NDArray[np.float32], count: int, cx: np.float32, cy: np.float32, per_focal: np.float32) -> None:
    """Turn places on the screen into camera axes, and give the normals unit length."""
    x, y, z, nx, ny, nz = values[X], values[Y], values[Z], values[NX], values[NY], values[NZ]
    for i in range(count):
        x[i] = (x[i] - cx) * per_focal * z[i]
        y[i] = (y[i] - cy) * per_focal * z[i]
    for i in range(count):
        scale = F32(1) / np.sqrt(nx[i] * nx[i] + ny[i] * ny[i] + nz[i] * nz[i] + F32(1e-12))
        nx[i] *= scale
        ny[i] *= scale
        nz[i] *= scale
