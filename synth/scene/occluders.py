"""Things that get between a face and the camera."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from facewright.core.limits import Share, Within
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.interface import PlacedMesh
from facewright.synth.render.mesh import Material, Part
from facewright.synth.render.transform import Transform
from facewright.synth.scene.patterns import clutter

_BOX_M = 0.15  # of a typical face
_FACE_M = np.array([0, -0.035, 0])
_CLEARANCE_M = 0.11  # in front of the face's centre


@dataclass(frozen=True)
class Occluders:
    """The `chance` that something covers part of a face, and its `size` as a share of the face's box."""

    chance: Share = 0.0
    size: Annotated[float, Within(0.01, 2)] = 0.3

    def meshes(self, camera_from_head: Transform, rng: np.random.Generator) -> list[PlacedMesh]:
        """With the set chance, return a ball, block or rod, drawn by `rng`, before the face at `camera_from_head`."""
        if rng.random() >= self.chance:
            return []
        target = camera_from_head(_FACE_M) + np.array([*rng.uniform(-0.3, 0.3, 2) * _BOX_M, 0])
        nearer = max(1 - _CLEARANCE_M / target[2], 0.5)
        radius, stretch, squareness = self.size * _BOX_M * nearer / 2, math.exp(rng.uniform(0, 1)), rng.uniform(0.3, 1)
        polar, turn = np.linspace(0, np.pi, 9)[:, None], np.linspace(0, 2 * np.pi, 16, endpoint=False)
        ball = np.stack(
            np.broadcast_arrays(np.sin(polar) * np.cos(turn), np.cos(polar), np.sin(polar) * np.sin(turn)), -1
        )
        shape = (
            np.sign(ball)
            * np.abs(ball.round(9)) ** squareness
            * (radius / stretch, radius * stretch, min(radius / 2, 0.015))
        )
        mesh = sheets([shape], Material(clutter(rng, 32, 32), Part.OCCLUDER))
        sin, cos = math.sin(angle := rng.uniform(0, np.pi)), math.cos(angle)
        return [PlacedMesh(mesh, Transform(np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)]), target * nearer))]
