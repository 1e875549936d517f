"""Glasses: rims, a bridge and arms, with lenses if they are dark."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.sheet import plain, sheets
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material, Mesh, Part

# On the mean head's left side: the eye, the bridge of the nose, the temple and the top of the ear.
FITTING_POINTS_M = np.array([(31.5, 0, 0), (0, -2, 12), (68, 6, -35), (77, 6, -82)]) / 1000

_FRAMES = (16, 16, 18), (20, 18, 18), (70, 42, 26), (150, 128, 84), (160, 162, 168)


def glasses_meshes(look: Look, dark: bool, fitting: NDArray[np.floating]) -> tuple[Mesh, ...]:
    """Return the frame of a `look`'s glasses, and their lenses if they are `dark`.

    `fitting` is where `FITTING_POINTS_M` are on this head, with x measured from its midline.
    """
    rng = look.random("glasses", "glasses")
    eye, nose, temple, ear = fitting
    half_width = eye[0] * rng.uniform(0.74, 0.84)
    half_height, squareness = half_width * rng.uniform(0.75 if dark else 0.55, 0.92), rng.uniform(0.5, 1)
    angle = np.linspace(0, 2 * np.pi, 21)
    x, y = (np.sign(wave) * np.abs(wave) ** squareness for wave in (np.cos(angle), np.sin(angle)))
    centre = np.array([eye[0] + 0.002, eye[1] - 0.25 * half_height, max(eye[2] + 0.015, nose[2] + 0.004)])
    rim = centre + np.stack([half_width * x * (1 + 0.06 * y), half_height * y, 0.002 * y - 0.003 * x], -1)
    hinge, inner = rim[1], rim[9]
    bridge = np.array(
        [inner, (inner[0] / 2, inner[1] + 0.002, inner[2] + 0.001), (0, inner[1] + 0.0025, inner[2] + 0.001)]
    )
    corner = (max(temple[0] + 0.002, hinge[0] + 0.004), hinge[1], hinge[2] - 0.004)
    arm = np.array(
        [
            hinge,
            corner,
            (max(temple[0] + 0.005, corner[0]), hinge[1], temple[2]),
            ear,
            ear + np.array([-0.002, -0.012, -0.02]),
        ]
    )

    thickness = rng.uniform(0.0008, 0.0024)
    color = (
        palette.cloth_color(rng)
        if rng.random() < 0.15
        else palette.ramp(_FRAMES, rng.random() * (1.2 - 330 * thickness))
    )
    tubes = [_tube(path, thickness) for path in (rim, bridge, arm)]
    frame = sheets(_both_sides(tubes), Material(plain(color), Part.GLASSES, specular=0.3, roughness=0.43))
    if not dark:
        return (frame,)
    lens = np.stack([centre + share * (rim[:-1] - centre) + (0, 0, 0.002 * (1 - share**2)) for share in (0, 0.55, 1)])
    tint = Material(
        plain(rng.uniform(10, 30) * np.array([rng.uniform(1, 1.5), 1, 1])), Part.GLASSES, specular=0.6, roughness=0.3
    )
    return frame, sheets(_both_sides([lens]), tint)


def _tube(path: NDArray[np.floating], radius: float) -> NDArray[np.floating]:
    """A square section swept along (N, 3) points."""
    tangent = np.gradient(path, axis=0)
    across = np.cross(tangent, (0.6, 0.01, 0.8) if np.ptp(path[:, 2]) > 0.03 else (0, 0, 1))
    sides = np.stack([across, np.cross(tangent, across)], 1)
    sides *= radius / np.linalg.norm(sides, axis=2, keepdims=True)
    return path[:, None] + np.concatenate([sides, -sides], 1)


def _both_sides(grids: list[NDArray[np.floating]]) -> list[NDArray[np.floating]]:
    return grids + [grid * (-1, 1, 1) for grid in grids]
