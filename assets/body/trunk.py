"""Resample MakeHuman's trunk as a grid that runs around the body and down from the neck."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from facewright.assets.body.rig import Rig
from facewright.synth.heads.appearance.body.trunk import AXIS_Z_M, AZIMUTHS, CHEST_LEVEL_M, LEVELS_M

NECK_BASE_M, NECK_SLOPE = -0.147, 0.42  # the plane of a crew neck: its height on the axis, and its fall to the front
HEART_M, CHEST_M, HIPS_M = -0.28, -0.33, -0.68  # heights
HALF_WIDTHS_M = (-0.6, -0.36, -0.3, -0.24), (0.21, 0.16, 0.172, 0.202)  # by height; what is wider is an arm
NARROWER_M = 0.01  # for each of a woman's shoulders, which the rig's raised arms widen
SKIRT_FLARE = 0.5  # for each metre below the hips
JOINTS = "l-shoulder", "l-elbow", "l-hand", "l-upper-leg", "l-knee", "l-ankle"


def build_trunk(rig: Rig) -> dict[str, Any]:
    """Return the arrays of the trunk and the joints of a `rig`. Each morph has the grid's points, then the joints."""
    arms = sum(weights for bone, weights in rig.weights.items() if "arm" in bone)
    corners = rig.base[rig.triangles]
    corners = corners[(np.abs(corners[..., 0]).max(1) < 0.26) & (np.abs(corners[:, 0, 1] + 0.4) < 0.36)]
    grid = _smoothed(np.stack([_profile(corners, azimuth) for azimuth in AZIMUTHS], 1))
    skin = np.intersect1d(
        rig.triangles, np.flatnonzero(((arms < 0.7) | (rig.base[:, 1] > -0.25)) & (np.abs(rig.base[:, 0]) < 0.22))
    )
    distances, nearest = KDTree(rig.base[skin]).query(grid, 4)
    weights = 1 / (distances**2 + 1e-6)
    weights /= weights.sum(-1, keepdims=True)
    macro = rig.targets("mpfb2/targets/macrodetails")

    def morph(*names: str) -> NDArray[np.float64]:
        offsets = np.mean([rig.offsets(macro[name]) for name in names], axis=0)
        offsets -= (rig.joint("l-eye", offsets) + rig.joint("r-eye", offsets)) / 2
        moves = _smoothed(np.einsum("rck,rckx->rcx", weights, offsets[skin[nearest]]))
        return np.concatenate([moves.reshape(-1, 3), [rig.joint(name, offsets) for name in JOINTS]])

    sexes, ages = ("female", "male"), ("baby", "child", "young", "old")
    types = [[morph(*(f"{a}-{s}-{age}" for a in ("african", "asian", "caucasian"))) for age in ages] for s in sexes]
    builds = [[morph(f"universal-{s}-young-averagemuscle-{w}weight") for w in ("min", "max")] for s in sexes]
    mean = np.concatenate([grid.reshape(-1, 3), [rig.joint(name) for name in JOINTS]])
    narrowing = np.interp(np.abs(mean[:, 0]), (0.12, 0.19), (0, NARROWER_M)) * (mean[:, 1] > -0.5) * np.sign(mean[:, 0])
    for grown in types[0][2:]:
        grown[:, 0] -= narrowing
    return {name: np.array(array, np.float32) for name, array in (("mean", mean), ("types", types), ("builds", builds))}


def _profile(corners: NDArray[np.float64], azimuth: float) -> NDArray[np.float64]:
    """The skin's points at each level along one `azimuth`."""
    out, up = np.array([np.sin(azimuth), 0, np.cos(azimuth)]), np.array([0, 1, 0])
    sides = (corners - _on_axis(0)) @ np.cross(out, up)
    corners = corners[(sides.min(1) < 1e-6) & (sides.max(1) > -1e-6)]
    tilted = out - NECK_SLOPE * out[2] * up
    neck = [_hit(corners, _on_axis(height), tilted) for height in NECK_BASE_M + np.linspace(0.05, 0, 11)]
    first = np.arctan2(neck[-1][1] - HEART_M, (neck[-1] - _on_axis(0)) @ out)
    fan = [_hit(corners, _on_axis(HEART_M), out * np.cos(e) + up * np.sin(e)) for e in np.linspace(first, 0, 40)[1:]]
    line = np.array([*neck, *fan, *(_hit(corners, _on_axis(y), out) for y in np.linspace(HEART_M, CHEST_M, 6)[1:])])
    arcs = np.r_[0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()]
    arcs -= arcs[len(neck) - 1]
    upper = LEVELS_M[LEVELS_M <= CHEST_LEVEL_M]
    wanted = upper + (arcs[-1] - CHEST_LEVEL_M) * (upper.clip(0) / CHEST_LEVEL_M) ** 2
    points = list(np.stack([np.interp(wanted, arcs, values) for values in line.T], -1))
    for height in CHEST_M + CHEST_LEVEL_M - LEVELS_M[len(upper) :]:
        start = _on_axis(max(height, HIPS_M))
        reach = np.linalg.norm(_hit(corners, start, out) - start)
        points.append(_on_axis(height) + out * reach * (1 + SKIRT_FLARE * max(HIPS_M - height, 0)))
    return np.array(points)


def _on_axis(height: float) -> NDArray[np.float64]:
    return np.array([0, height, AXIS_Z_M])


def _hit(corners: NDArray[np.float64], start: NDArray[np.float64], ray: NDArray[np.float64]) -> NDArray[np.float64]:
    """Where a `ray` from `start` leaves the trunk."""
    a, b, c = np.moveaxis(corners, 1, 0)
    u, v, t = np.linalg.solve(np.stack([b - a, c - a, np.broadcast_to(-ray, a.shape)], -1), (start - a)[..., None]).T[0]
    reach = t[(u > -1e-6) & (v > -1e-6) & (u + v < 1 + 1e-6) & (t > 0)].min(initial=0.3)
    steps = start + np.linspace(0, reach, 300)[:, None] * ray
    return steps[np.abs(steps[:, 0]) <= np.interp(steps[:, 1], *HALF_WIDTHS_M)][-1]


def _smoothed(grid: NDArray[np.float64]) -> NDArray[np.float64]:
    """Cloth spans the hollows below the collarbones. Each ring keeps its size."""
    soft = gaussian_filter1d(gaussian_filter1d(grid[:, :-1], 1.0, axis=1, mode="wrap"), 0.9, axis=0, mode="nearest")
    soft = np.concatenate([soft, soft[:, :1]], axis=1)
    centres = soft.mean(1, keepdims=True)
    soft = centres + (soft - centres) * (1.03, 1, 1.03)
    return grid + np.interp(LEVELS_M, (0.08, 0.16), (0, 1))[:, None, None] * (soft - grid)
