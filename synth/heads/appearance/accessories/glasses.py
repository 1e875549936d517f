"""Glasses: rims, lenses, a bridge with its pads, and arms."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from facewright.core.easing import smoothstep
from facewright.synth.heads.appearance.accessories.fabric import solid
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.accessories.lenses import lens_material, plastic
from facewright.synth.heads.appearance.palette import Color, any_color, one_of
from facewright.synth.heads.appearance.shapes import (
    ACROSS,
    FORWARD,
    MIRROR,
    Points,
    bead,
    mirrored,
    spline,
    steps,
    tube,
    xyz,
)
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Mesh, Part

# The x and the y of left lenses in a box from -1 to 1. They start at the bridge and go over the top, past the hinge.
_BOXY = (-1, -0.72, 0.05, 0.8, 1, 0.9, 0.55, -0.3, -0.8), (0.45, 0.93, 1, 0.9, 0.45, -0.5, -0.95, -0.98, -0.55)
_SOFT = (-1, -0.66, 0.03, 0.7, 1, 0.87, 0.38, -0.33, -0.83), (0.3, 0.86, 1, 0.85, 0.3, -0.48, -0.95, -0.95, -0.48)
_DROP = (-1, -0.68, 0.05, 0.72, 1, 0.93, 0.42, -0.25, -0.78), (0.45, 0.92, 1, 0.86, 0.3, -0.5, -1, -0.82, -0.22)
_CAT = (-1, -0.65, 0.1, 0.85, 1.03, 0.85, 0.38, -0.35, -0.85), (0.2, 0.72, 0.92, 1.05, 0.7, -0.35, -0.92, -0.95, -0.5)
_HINGE = 3.8 / 9  # the share of the way around an outline

_METALS = (196, 196, 200), (204, 172, 104), (96, 94, 96), (44, 42, 42), (120, 86, 62)
_LEAST_WIRE_PX = 0.42  # a thinner wire breaks into dots
_ARM_GAP_M = 0.002  # between an arm and the head
_LASH_ROOM_M = 0.011  # between an eye and its lens
_EAR_ROOT_M = 0.0735, 0.006, -0.084  # where the top of the ear joins the mean head
_ARM_TIP_M = 0.067, -0.022, -0.113


@dataclass(frozen=True)
class FrameStyle:
    """A kind of frame.

    Attributes:
        outlines: The shapes that its lenses may have.
        height: The least and the greatest height of a lens, as a share of its width.
        rim_m: The least and the greatest width of the rim.
        metal: The chance that it is of metal.
        rimmed: The share of a lens's outline that has a rim.
        wrap: How far the front curves back: metres for each square metre from the midline.
    """

    outlines: tuple[tuple[tuple[float, ...], tuple[float, ...]], ...]
    height: tuple[float, float]
    rim_m: tuple[float, float]
    metal: float = 0.0
    rimmed: float = 1.0
    wrap: float = 2.2


FRAMES = {
    "rectangular": FrameStyle((_BOXY,), (0.55, 0.78), (0.0025, 0.005)),
    "round": FrameStyle((_SOFT,), (0.86, 0.98), (0.002, 0.004), metal=0.5),
    "wire": FrameStyle((_BOXY, _SOFT), (0.55, 0.8), (0.001, 0.0016), metal=1),
    "half_rim": FrameStyle((_BOXY,), (0.54, 0.74), (0.002, 0.005), metal=0.55, rimmed=0.5),
    "rimless": FrameStyle((_BOXY, _SOFT), (0.54, 0.72), (0.001, 0.0014), metal=1, rimmed=0),
    "aviator": FrameStyle((_DROP,), (0.8, 0.9), (0.001, 0.0015), metal=1, wrap=2.8),
    "cat_eye": FrameStyle((_CAT,), (0.66, 0.8), (0.0028, 0.0045)),
    "wrap": FrameStyle((_BOXY, _CAT), (0.54, 0.64), (0.003, 0.005), wrap=5.2),
}


def glasses(wearer: Wearer, kind: str, dark: bool, rng: Generator) -> list[Mesh]:
    """Return frame and lenses of a `kind` of glasses for a `wearer`, `dark` or clear, with details from `rng`."""
    frame = FRAMES[kind]
    is_metal, least_m = rng.random() < frame.metal, min(_LEAST_WIRE_PX * wearer.pixel_m, 0.0014)
    rim_m = max(rng.uniform(0.001, 0.0017) if is_metal else rng.uniform(*frame.rim_m), least_m)
    outline, centre = _outline(wearer, frame, dark, rim_m, rng)
    sides, last = 4 if wearer.detail_px < 320 else 6, len(outline) - 1
    upper = smoothstep(-0.005, 0.012, outline[:, 1] - centre[1])
    widths = rim_m * (1 if is_metal else 0.75 + 0.45 * upper)
    if kind == "cat_eye":
        widths = widths * (1 + 0.9 * upper * smoothstep(0.008, 0.026, outline[:, 0] - centre[0]))
    widths, depth_m = np.broadcast_to(widths, last + 1), max(rim_m, 0.002 if is_metal else 0.004)
    rimmed = slice(round(frame.rimmed * last) + 1)
    half = [tube(outline[rimmed], FORWARD, widths[rimmed], depth_m, sides)] if frame.rimmed else []

    arm = _arm(wearer, outline[round(_HINGE * last)])
    arm_m = max(0.0018, least_m) if is_metal else rim_m * rng.uniform(1.2, 2.1)
    taper = np.interp(steps(len(arm))[:, 0], (0, 0.3, 0.7, 1), (arm_m, arm_m, 0.6 * arm_m + 0.001, 0.004))
    facing = np.where(np.arange(len(arm))[:, None] < 2, FORWARD + 0.5 * ACROSS, ACROSS)
    half.append(tube(arm, facing, taper, max(0.0015 if is_metal else 0.003, least_m), sides))
    if is_metal and wearer.detail_px >= 320:
        half.append(bead(outline[-last // 12] + (-0.002, 0, -0.005), 0.002, 6, 2.2))
    bridges = [(outline[0] + outline[1]) / 2] + ([outline[last // 7]] if kind == "aviator" else [])
    bridge_m = rim_m * (1.1 if is_metal else 1.5)
    whole = [
        tube(spline([end, (0, end[1] + 0.002, end[2] + 0.002), end * MIRROR], 5), FORWARD, bridge_m, depth_m, sides)
        for end in bridges
    ]
    color: Color = one_of(rng, _METALS) if is_metal else any_color(rng, 0.5)
    # A highlight that is narrower than a pixel would break into sparks, so a thin frame gets a broad one.
    roughness = float(np.interp(rim_m / wearer.pixel_m, (1.5, 10), (0.62, 0.36)))
    material = solid(color, Part.GLASSES, roughness, 0.7) if is_metal else plastic(rng, color, roughness)
    return [sheets(mirrored(half) + whole, material), _lenses(wearer, outline, centre, dark, rng)]


def _outline(wearer: Wearer, frame: FrameStyle, dark: bool, rim_m: float, rng: Generator) -> tuple[Points, Points]:
    """The loop around the left lens and its centre, as near to the face as brow, lashes and cheek allow."""
    eye, temple = wearer.carry([(0.0315, 0, 0), (0.068, 0.004, -0.045)])
    inner = eye[0] * rng.uniform(0.24, 0.3)
    outer = temple[0] * (
        rng.uniform(0.87, 0.94) + 0.05 * dark + 0.012 * (frame.wrap - 2.2) - 0.06 * (frame.height[0] > 0.85)
    )
    half_width = (outer - inner) / 2
    half_height = half_width * min(rng.uniform(*frame.height) + 0.08 * dark, 0.98)
    shape = np.transpose(frame.outlines[rng.integers(len(frame.outlines))])
    x, y = spline(shape, 9 * wearer.count(2, 5) + 1, loop=True).T
    middle = np.array([inner + half_width, eye[1] - half_height * rng.uniform(0.12, 0.32)])
    x, y, tilt = middle[0] + half_width * x, middle[1] + half_height * y, rng.uniform(0.06, 0.16)

    def depth(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return tilt * y - frame.wrap * x * x

    skin = np.vstack([wearer.skin("face"), wearer.skin("skull")])
    side, height = np.abs(skin[:, 0]), skin[:, 1]
    behind = (side > inner + 0.006) & (
        np.hypot((side - middle[0]) / half_width, (height - middle[1]) / half_height) < 1.2
    )
    touching = (skin[:, 2] - depth(side, height))[behind].max(initial=-1) + 0.002 + rim_m / 2
    front = max(touching, eye[2] + _LASH_ROOM_M - depth(eye[0], eye[1]), wearer.spot(0, 0.002, 0.012)[2] + 0.002)
    return xyz(x, y, front + depth(x, y)), np.array([*middle, front + depth(middle[0], middle[1])])


def _arm(wearer: Wearer, hinge: Points) -> Points:
    """The path from a `hinge` back along the head, over the ear, and down behind it."""
    ear, tip = wearer.carry([_EAR_ROOT_M, _ARM_TIP_M])
    corner = np.array([max(hinge[0] + 0.004, ear[0] - 0.007), hinge[1], hinge[2] - 0.004])
    straight = corner + (ear - corner) * np.array([[0.03], [0.25], [0.5], [0.75], [1]])
    bend = (ear + tip) / 2 + (0, 0.007, -0.005)
    hull = wearer.hull("skull")
    along = np.vstack([hull.outside(straight, _ARM_GAP_M), hull.onto(np.stack([bend, tip]), 0.0005)])
    return np.vstack([hinge, corner, along])


def _lenses(wearer: Wearer, outline: Points, centre: Points, dark: bool, rng: Generator) -> Mesh:
    """Both lenses. A clear one's texture runs from its centre to its edge, and a dark one's from top to bottom."""
    share = steps(wearer.count(3, 5))[..., None]
    bulge_m = rng.uniform(0.0018, 0.0035)
    lens = centre + share * (outline[:-1] - centre) + bulge_m * (1 - share**2) * FORWARD
    mesh = sheets([lens[:, ::-1], lens * MIRROR], lens_material(rng, dark))
    heights = mesh.vertices[:, 1]
    along = ((heights.max() - heights) / np.ptp(heights))[mesh.triangles] if dark else mesh.uvs[..., 1]
    mesh.uvs[..., 1] = 0.07 + 0.86 * along  # textures repeat, so their ends are avoided
    return mesh
