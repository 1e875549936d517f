"""Hands near the face, and what they hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.limits import Share
from facewright.core.streams import any_of, weighted
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.body.figure import Figure, detail_for
from facewright.synth.heads.appearance.body.hand import Hand, hand_axes
from facewright.synth.heads.appearance.body.lone_arm import lone_arm
from facewright.synth.heads.appearance.body.posture import Posture
from facewright.synth.heads.appearance.palette import linear
from facewright.synth.heads.appearance.shapes import MIRROR
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.render.mesh import Mesh, Part
from facewright.synth.render.raster import Triangles, rasterise
from facewright.synth.scene.gestures import GESTURES, Gesture

HandsKind = Literal[
    "auto", "chin", "cheek", "mouth", "forehead", "fist", "wave", "point", "cheer", "call", "phone", "cup", "microphone"
]

_TILT = 0.15  # the most that is added to each component of a gesture's directions
_CELLS, _CELL_M = 64, 0.004  # of the height map by which a hand finds the head's surface
_STEEP = 0.3  # the sine of the angle from below at which a hand before the chest begins to hide the chin
_GAP_M = 0.001
_THROAT_M = -0.16  # the `height_along_jaw` below which a mesh is not in the hand's way
_CHEEK_M = np.array([0.04, -0.03, 0.02])  # a scan's skin is sampled where it comes nearest to this


@dataclass(frozen=True)
class Hands:
    """The `chance` that a hand is raised, and the `kind` of gesture."""

    chance: Share = 0.0
    kind: HandsKind = "auto"

    def posed(
        self,
        head: Head,
        stance: Stance,
        moves_arms: bool,
        rng: np.random.Generator,
        at_rest: Callable[[], tuple[Head, Stance]] | None = None,
    ) -> tuple[Head, list[Mesh], str]:
        """Complete a person, pose their limbs, and with the set chance raise a hand.

        The body comes after the head's other followers, so that a hand rests on a mask or a hat and not under it.

        Args:
            head: A head whose mesh has its stance, and whose followers are still to run.
            stance: How the person stands.
            moves_arms: Whether the arms that are not raised take any posture. Otherwise they hang.
            rng: The source of the draws.
            at_rest: In a sequence, gives the head and the stance that a hand is laid on, so that speech does not
                shake it.

        Returns:
            The completed head; anything that it holds, in head axes; and the kind of its gesture, or `none`.
        """
        is_raised = rng.random() < self.chance
        if not (is_raised or stance.full_length):
            return head.completed(stance), [], "none"
        figure = next((follower for follower in head.followers if isinstance(follower, Figure)), None)
        head = _without_body(head, stance)
        posture, held, kind = Posture.drawn(rng), list[Mesh](), "none"
        if not moves_arms:
            posture = Posture.upright()
        if is_raised:
            usual = weighted({name: gesture.weight for name, gesture in GESTURES.items()}, rng.random())
            kind = usual if self.kind == "auto" else self.kind
            touched = _without_body(*at_rest()) if at_rest else head
            hand, held = _raised(GESTURES[kind], touched, figure.hand_scale if figure else 1.0, rng)
            posture = replace(posture, raised=hand)
            if not figure:
                skin, sleeve = skin_of(touched.mesh), linear(palette.any_color(rng))
                head = head.wearing(*lone_arm(hand, detail_for(stance.box_px), skin, sleeve, Part.HAND))
        return figure(head, stance, posture) if figure else head, held, kind


def _without_body(head: Head, stance: Stance) -> Head:
    """The `head` in a `stance`, with all the parts that follow it but its body."""
    followers = tuple(each for each in head.followers if not isinstance(each, Figure))
    return replace(head, followers=followers).completed(stance)


def is_seen_from_below(stance: Stance) -> bool:
    """Return whether a hand that is held before the chest could hide the face of a person in a `stance`."""
    sight, up = (
        stance.camera_from_head.translation,
        stance.camera_from_head.rotation @ stance.head_from_torso.rotation[:, 1],
    )
    return bool(sight @ up > _STEEP * np.linalg.norm(sight))


def _raised(gesture: Gesture, head: Head, scale: float, rng: np.random.Generator) -> tuple[Hand, list[Mesh]]:
    """A hand of this `scale` that makes a `gesture` at a `head`, and what it holds."""
    mirror, (stray, fingers, palm) = MIRROR if rng.random() < 0.6 else np.ones(3), rng.uniform(-1, 1, (3, 3))
    axes = scale * mirror[:, None] * hand_axes(gesture.fingers + _TILT * fingers, gesture.palm + _TILT * palm)
    target = mirror * (gesture.target + gesture.spread_m * stray)
    hand = Hand(any_of(gesture.shapes, rng), axes, target - axes @ gesture.point, bool(mirror[0] < 0))
    held = []
    if gesture.held:
        prop, upright = gesture.held.prop(rng), hand_axes(gesture.held.up, (0, 0, 1))
        upright[:, 0] *= mirror[0]  # the prop itself is not mirrored
        held.append((prop, (prop.vertices @ upright.T + gesture.held.top) @ axes.T + hand.wrist))
    away = mirror * gesture.away / np.linalg.norm(gesture.away)
    points = np.concatenate([hand.vertices(2), *(_with_centres(placed, prop) for prop, placed in held)])
    depth = _depth_in((head.mesh, *head.attire), points, target, away)
    shift = away * (depth + _GAP_M if np.isfinite(depth) and (gesture.touches or depth > 0) else 0)
    props = [replace(prop, vertices=(placed + shift).astype(np.float32)) for prop, placed in held]
    return replace(hand, wrist=hand.wrist + shift), props


def _with_centres(vertices: NDArray[np.float64], mesh: Mesh) -> NDArray[np.float64]:
    """The `vertices`, and points inside the triangles of their `mesh`, which may be long."""
    return np.concatenate([vertices, vertices[mesh.triangles].mean(1)])


def _depth_in(
    meshes: Sequence[Mesh], points: NDArray[np.floating], centre: NDArray[np.float64], away: NDArray[np.float64]
) -> float:
    """How far `points` near a `centre` must move along `away` to rest on the `meshes`, or -inf if they miss them."""
    across, _, down = hand_axes(away, (0.01, 1, 0)).T
    matrix = np.array([across / _CELL_M, down / _CELL_M, away], np.float32)
    offset = (np.array([_CELLS / 2, _CELLS / 2, 1]) - matrix @ centre).astype(np.float32)[:, None]
    heights, own = np.zeros((_CELLS, _CELLS), np.float32), np.empty((_CELLS, _CELLS), np.float32)
    for mesh in meshes:
        screen = matrix @ mesh.vertices.T + offset
        screen[2, height_along_jaw(mesh.vertices) < _THROAT_M] = -1
        rasterise(screen, 1, Triangles.both_sides(mesh.triangles), own, None)
        np.maximum(heights, own, out=heights)
    x, y, height = matrix @ points.T + offset
    inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < _CELLS)
    below = cv2.dilate(heights, np.ones((3, 3), np.uint8))[y[inside].astype(int), x[inside].astype(int)]
    return float((below - height[inside])[below > 0].max(initial=-np.inf))


def skin_of(mesh: Mesh) -> NDArray[np.float32]:
    """Return the linear colour of the cheeks of a head's `mesh`."""
    sampled = np.arange(0, len(mesh.triangles), len(mesh.triangles) // 5000 + 1)
    corners = mesh.triangles[sampled, 0]
    points = mesh.vertices[corners]
    distances = np.linalg.norm(np.c_[np.abs(points[:, 0]), points[:, 1:]] - _CHEEK_M, axis=1)
    colors = []
    for k in np.argsort(distances, kind="stable")[:15]:
        texture = mesh.materials[0 if mesh.material_ids is None else mesh.material_ids[sampled[k]]].texture
        column, row = (mesh.uvs[sampled[k], 0] % 1 * (np.array(texture.shape[1::-1]) - 1)).round().astype(int)
        colors.append(linear(texture[row, column, :3]) * (1 if mesh.colors is None else mesh.colors[corners[k]]))
    return np.median(colors, axis=0).astype(np.float32)
