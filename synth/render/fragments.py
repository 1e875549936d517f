"""Fragments: the pieces of surface that an image shows, each with all that shading needs to know."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, floats, floor, greater, load, prefetch, sqrt, store, unzip, where
from facewright.synth.render.camera import Camera
from facewright.synth.render.coverage import Coverage
from facewright.synth.render.geometry import ATTRIBUTES, Geometry
from facewright.synth.render.raster import F32, TRIANGLE_MASK, Triangles, corners
from facewright.synth.render.ray_grid import ray_at
from facewright.synth.render.scratch import Scratch, padded

# What a packet holds, as offsets into it. CELL is the pixel's place in its 3 × 3 block.
X, Y, Z, NX, NY, NZ, CELL, RED, GREEN, BLUE, OPEN, U, V, U_BY_X, U_BY_Y, V_BY_X, V_BY_Y = range(0, 17 * WIDTH, WIDTH)
# Texturing multiplies the colour and fills the rest. The slopes are the relief's rise for each pixel across and down.
SPECULAR, ROUGHNESS, SCATTERING, METALLIC, SHEEN, OPACITY, SLOPE_X, SLOPE_Y, PACKET = range(
    17 * WIDTH, 26 * WIDTH, WIDTH
)

REACH = 1.0  # how far beyond a triangle its attributes may be carried, in barycentric units
_BATCH = 16 * WIDTH
_AHEAD = 3 * PACKET  # memory answers in about the time that three packets take


@dataclass(frozen=True, eq=False)
class Fragments:
    """The fragments of an image, in packets of 16. The last packet is filled up with copies of the last fragment.

    Attributes:
        coverage: Where they lie, which also gives their order.
        packets: A (P, PACKET) array. Each row holds one value of its 16 fragments after another.
        surfaces: The (16 P,) index of each fragment's material in `Geometry.materials`.
    """

    coverage: Coverage
    packets: NDArray[np.float32]
    surfaces: NDArray[np.int32]

    def __len__(self) -> int:
        return self.coverage.total

    def values(self, first: int, last: int) -> NDArray[np.float32]:
        """Return an (N, K) copy of the values from the offset `first` to the offset `last`, which is included."""
        chosen = self.packets[:, first : last + WIDTH].reshape(len(self.packets), (last - first) // WIDTH + 1, WIDTH)
        return chosen.transpose(0, 2, 1).reshape(-1, chosen.shape[1])[: len(self)]


def find_fragments(coverage: Coverage, geometry: Geometry, camera: Camera, scratch: Scratch) -> Fragments:
    """Return the fragments of the `geometry` that a `camera` sees at this `coverage`, in the buffers of `scratch`."""
    count = padded(coverage.total)
    fragments = Fragments(
        coverage, scratch.get("packets", (count // WIDTH, PACKET), F32), scratch.get("surfaces", (count,), np.int32)
    )
    lens = F32(camera.width / 2), F32(camera.height / 2), F32(1 / camera.focal_px)
    sources = geometry.screen, geometry.attributes, geometry.uvs
    _interpolate(coverage, geometry.faces, sources, lens, fragments.packets, fragments.surfaces)
    if camera.rays.size:
        _follow_rays(coverage, camera.rays, (F32(1 / camera.width), F32(1 / camera.height)), fragments.packets)
    return fragments


@kernel
def _follow_rays(
    coverage: Coverage, rays: NDArray[np.float32], pixel: tuple[np.float32, np.float32], packets: NDArray[np.float32]
) -> None:
    """Put each fragment on the ray that a real lens gives it. A `pixel` is these shares of the image's sides."""
    for packet in range(len(packets)):
        for lane in range(WIDTH):
            i, z = packet * WIDTH + lane, packets[packet, Z + lane]
            x, y = ray_at(rays, coverage.x[i] * pixel[0], coverage.y[i] * pixel[1])
            packets[packet, X + lane], packets[packet, Y + lane] = x * z, y * z


@kernel
def _interpolate(
    coverage: Coverage,
    faces: Triangles,
    sources: tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]],
    lens: tuple[np.float32, np.float32, np.float32],
    packets: NDArray[np.float32],
    surfaces: NDArray[np.int32],
) -> None:
    """Carry the corners' attributes to the fragments, with perspective."""
    screen, attributes, uvs = sources
    xs, ys, ids = coverage.x, coverage.y, coverage.ids
    mixed, own = np.empty(ATTRIBUTES * _BATCH + WIDTH, F32), np.empty((7, _BATCH), F32)
    for start in range(0, len(surfaces), _BATCH):
        count = min(_BATCH, len(surfaces) - start)
        for k in range(count):
            i = np.uint64(start + k)
            prefetch(packets, (start + k) // WIDTH * PACKET + k % WIDTH * WIDTH)
            t = np.uint32(ids[i] & TRIANGLE_MASK)
            a, b, c = corners(faces.triangles, t)
            x0, y0 = screen[0, a], screen[1, a]
            x1, y1, x2, y2, x, y = (
                screen[0, b] - x0,
                screen[1, b] - y0,
                screen[0, c] - x0,
                screen[1, c] - y0,
                xs[i] - x0,
                ys[i] - y0,
            )
            per_area = F32(1) / (x1 * y2 - x2 * y1)
            wb = min(max((x * y2 - y * x2) * per_area, F32(-REACH)), F32(1 + REACH))
            wc = min(max((y * x1 - x * y1) * per_area, F32(-REACH)), F32(1 + REACH))
            wa, wb, wc = (F32(1) - wb - wc) * screen[2, a], wb * screen[2, b], wc * screen[2, c]
            # A vector is two vertices long, but the next fragment overwrites the half that is not wanted.
            row_a, row_b, row_c = (
                load(attributes, a * ATTRIBUTES),
                load(attributes, b * ATTRIBUTES),
                load(attributes, c * ATTRIBUTES),
            )
            store(mixed, k * ATTRIBUTES, row_a * wa + row_b * wb + row_c * wc)
            ua, va, ub, vb, uc, vc = uvs[t, 0, 0], uvs[t, 0, 1], uvs[t, 1, 0], uvs[t, 1, 1], uvs[t, 2, 0], uvs[t, 2, 1]
            own[0, k], own[1, k], own[2, k] = wa * ua + wb * ub + wc * uc, wa * va + wb * vb + wc * vc, per_area
            ub, uc, vb, vc = (ub - ua) * per_area, (uc - ua) * per_area, (vb - va) * per_area, (vc - va) * per_area
            own[3, k], own[4, k] = ub * y2 - uc * y1, uc * x1 - ub * x2
            own[5, k], own[6, k] = vb * y2 - vc * y1, vc * x1 - vb * x2
            surfaces[i] = faces.surfaces[t]
        for k in range(0, count, WIDTH):
            at = (start + k) // WIDTH * PACKET
            nx, ny, nz, red, green, blue, openness, nearness = _columns(mixed, k * ATTRIBUTES)
            z = 1 / greater(nearness, 1e-6)
            length = where(load(own, 2 * _BATCH + k) < 0, floats(1), -1) * sqrt(nx * nx + ny * ny + nz * nz + 1e-12)
            x_lanes, y_lanes = (load(xs, start + k) - lens[0]) * lens[2], (load(ys, start + k) - lens[1]) * lens[2]
            for offset, value in (
                (X, x_lanes),
                (Y, y_lanes),
                (RED, red),
                (GREEN, green),
                (BLUE, blue),
                (OPEN, openness),
                (U, load(own, k)),
                (V, load(own, _BATCH + k)),
            ):
                store(packets, at + offset, value * z)
            for offset, value in ((NX, nx), (NY, ny), (NZ, nz)):
                store(packets, at + offset, value / length)
            store(packets, at + Z, z)
            store(packets, at + CELL, _third(load(xs, start + k)) + _third(load(ys, start + k)) * 3)
            for row in range(4):
                store(packets, at + U_BY_X + row * WIDTH, load(own, (3 + row) * _BATCH + k))


@inlined
def read_ahead(packets: NDArray[np.float32], at: int, first: int, last: int) -> None:
    """Prefetch the values from the offset `first` to the offset `last`, some `packets` after the one `at` here."""
    for offset in range(first, last + 1, WIDTH):
        prefetch(packets, at + _AHEAD + offset)


@inlined
def _third(place: Lanes) -> Lanes:
    """A pixel's number modulo 3. The two samples across a pixel differ too."""
    number = floor(place * 2) + 0.5
    return floor(number - floor(number * (1 / 3)) * 3)


@inlined
def _columns(rows: NDArray[np.float32], at: int) -> tuple[Lanes, ...]:
    """The eight columns of 16 rows, by three rounds of unzipping."""
    (e0, o0), (e1, o1) = unzip(load(rows, at), load(rows, at + 16)), unzip(load(rows, at + 32), load(rows, at + 48))
    (e2, o2), (e3, o3) = (
        unzip(load(rows, at + 64), load(rows, at + 80)),
        unzip(load(rows, at + 96), load(rows, at + 112)),
    )
    (ee0, eo0), (ee1, eo1), (oe0, oo0), (oe1, oo1) = unzip(e0, e1), unzip(e2, e3), unzip(o0, o1), unzip(o2, o3)
    (c0, c4), (c1, c5), (c2, c6), (c3, c7) = unzip(ee0, ee1), unzip(oe0, oe1), unzip(eo0, eo1), unzip(oo0, oo1)
    return c0, c1, c2, c3, c4, c5, c6, c7
