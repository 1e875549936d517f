"""Cornrows, braids and locs: many thin tubes, whose texture shows the plait or the felt."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.media.color import encode
from facewright.synth.heads.appearance.grain import smooth_noise
from facewright.synth.heads.appearance.hair import scalp_grid
from facewright.synth.heads.appearance.hair.detail import USUAL_PX, Detail
from facewright.synth.heads.appearance.hair.groom import Groom
from facewright.synth.heads.appearance.hair.ropes import Ropes
from facewright.synth.heads.appearance.hair.scalp_grid import AZIMUTHS, F32, NORMALS
from facewright.synth.heads.appearance.sheet import sheet_topology
from facewright.synth.render.mesh import Material, Mesh, Part
from facewright.synth.render.strands.curves import Strands

_TILE = 48, 96  # the texture's texels around a tube, and along it
_TILE_RADII = 12  # the length of tube that it covers
_CROSSINGS = 4  # of a plait in that length
_TEXTURE_MEAN = 0.45  # in linear light
_FUZZ_SCALE = 1.5  # of the detail from which loose hairs stand off the tubes
_SHORTEST_M = 0.035  # what is shorter, such as a sideburn, is not braided


def braided(groom: Groom, detail: Detail, rng: np.random.Generator) -> Mesh:
    """Return the cornrows, the braids or the locs of a `groom` at a level of `detail`, drawn from `rng`."""
    is_locs, color = groom.cut.style == "locs", groom.color
    ropes = (_cornrows if groom.cut.style == "cornrows" else _hanging)(groom, detail, rng)
    (count, points), sides = ropes.radii.shape, 3 if detail.scale < _FUZZ_SCALE else 6
    angles = np.linspace(np.pi, -np.pi, sides, endpoint=False, dtype=F32)
    grids = ropes.rings(angles, ropes.radii * ropes.shown)
    triangles, uvs = sheet_topology(points, sides)
    along = np.linalg.norm(np.diff(ropes.centres, axis=2, prepend=ropes.centres[..., :1]), axis=0).cumsum(1)
    grey, dyed, shade, start = rng.random((4, count, 1), F32)
    uvs = np.tile(uvs, (count, 1, 1, 1))
    uvs[..., 1] = (start + along / (_TILE_RADII * ropes.radii.max(initial=1e-3)))[:, triangles // sides]
    colors = np.where(dyed < color.dyed, color.dye, color.strands(grey.ravel(), 0).T) * (0.75 + 0.6 * shade)
    return Mesh(
        grids.reshape(-1, 3),
        (triangles + points * sides * np.arange(count, dtype=np.int32)[:, None, None]).reshape(-1, 3),
        uvs.reshape(-1, 3, 2),
        (_material(is_locs),),
        colors=(colors / _TEXTURE_MEAN).astype(F32).repeat(points * sides, axis=0),
        openness=np.tile(0.55 + 0.45 * np.cos(angles), count * points),
        strands=(_fuzz(ropes, colors, detail, is_locs, rng),) if detail.scale >= _FUZZ_SCALE and count else (),
    )


def _cornrows(groom: Groom, detail: Detail, rng: np.random.Generator) -> Ropes:
    """Braids that run along the scalp to the nape."""
    rows, points = int(rng.integers(11, 20)), round(14 * max(detail.scale, 1) ** 0.6)
    across, t = np.linspace(-1, 1, rows)[:, None], np.linspace(0, 1, points)
    start = across * 1.04
    first = np.interp(start, AZIMUTHS, groom.hairline.arcs) - 0.003
    across = np.sin(start) / np.sin(start[-1])
    x = first * np.sin(start) * (1 - t) + 0.075 * across * t + 0.03 * across**3 * np.sin(np.pi * t)
    y = first * np.cos(start) * (1 - t) - (0.235 - 0.035 * across**2) * t
    azimuths, arcs, radius = np.arctan2(x, y), np.hypot(x, y), 0.075 / rows
    outward = np.moveaxis(scalp_grid.sample(NORMALS, azimuths, arcs), -1, 0)
    centres = np.moveaxis(groom.envelope.points(azimuths, arcs, outer=True), -1, 0) + F32(0.1 * radius) * outward
    radii = (radius * np.interp(t, (0, 0.04, 0.15, 0.95, 1), (0.3, 0.7, 1, 0.9, 0.2)) + 0 * across).astype(F32)
    return Ropes(centres, outward, radii, scalp_grid.sample(groom.envelope.shown, azimuths, arcs))


def _hanging(groom: Groom, detail: Detail, rng: np.random.Generator) -> Ropes:
    """Braids or locs, each of which follows the path of one combed strand."""
    is_locs, points = groom.cut.style == "locs", round(11 * max(detail.scale, 1) ** 0.7)
    radius = rng.uniform(0.004, 0.006) if is_locs else rng.uniform(0.003, 0.0042)
    cut = replace(groom.cut, clumping=0, curl=0.1 * is_locs)
    paths = replace(groom, cut=cut).strands(Detail(USUAL_PX), rng, (round(0.6 / radius), points))
    kept = np.linalg.norm(paths.points[..., -1] - paths.points[..., 0], axis=0) > _SHORTEST_M
    lumps = rng.random((int(kept.sum()), points), F32) - F32(0.5)
    taper = np.r_[0.45, np.ones(points - 3), 0.85, 0.3].astype(F32)
    centres, outward = paths.points[:, kept], paths.normals[:, kept]
    centres[..., 0] -= F32(0.004) * outward[..., 0]  # it comes out of the scalp
    shown = np.minimum(4 * paths.opacity[kept], 1)
    return Ropes(centres, outward, F32(radius) * taper * (1 + F32(0.35 * is_locs) * lumps), shown)


def _fuzz(ropes: Ropes, colors: NDArray, detail: Detail, is_locs: bool, rng: np.random.Generator) -> Strands:
    """Short hairs that have come loose from `ropes` of these (R, 3) `colors`."""
    count = detail.count(300 if is_locs else 90)
    rope, point = rng.integers(len(colors), size=count), rng.integers(ropes.radii.shape[1] - 1, size=count)
    first, second = ropes.centres[:, rope, point], ropes.centres[:, rope, point + 1]
    steps = rng.standard_normal((3, count, 3), F32)
    outward = steps[..., 0] / np.linalg.norm(steps[..., 0], axis=0)
    roots = first + rng.random(count, F32) * (second - first) + outward * ropes.radii[rope, point]
    even = np.ones((count, 3), F32)
    vectors = roots[..., None] + 0.0014 * steps.cumsum(2), outward[..., None] * even, colors.T[:, rope, None] * even
    places, normals, albedos = (np.ascontiguousarray(vector, F32) for vector in vectors)
    opacity = even * F32(0.7) * ropes.shown[rope, point, None]
    return Strands(places, normals, albedos, even * F32(0.4 * detail.pixel_m), opacity, even, 0, 0.5)


@cache
def _material(is_locs: bool) -> Material:
    """Matted felt, or else a plait, whose bundles cross from each side in turn."""
    rng, (width, height) = stream("braids"), _TILE
    if is_locs:
        heights = 0.6 + 0.08 * smooth_noise(rng, _TILE, (4, 10)) + 0.1 * smooth_noise(rng, _TILE, (20, 48))
    else:
        v, u = (np.indices((height, width)) + 0.5) / np.array([height, width])[:, None, None]
        slant = _CROSSINGS * v + 3.5 * np.abs(u - 0.5) + 0.5 * (u > 0.5)
        heights = np.abs(np.sin(np.pi * slant)) ** 0.7 * np.minimum(0.4 + 12 * np.abs(u - 0.5), 1)
        heights = heights * (1 + 0.1 * np.sin(10 * np.pi * slant))
    light = np.clip(heights, 0.15, 1) ** 1.1
    level = encode((light * _TEXTURE_MEAN / light.mean()).astype(F32))
    texture = np.dstack([level, level, level, (255 * light).astype(np.uint8)])
    specular, roughness = (0.018, 0.65) if is_locs else (0.024, 0.45)
    return Material(texture, Part.HAIR, specular, roughness, two_sided=False, relief=(0.0013 * heights).astype(F32))
