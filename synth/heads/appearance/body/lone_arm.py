"""An arm whose body is not in the picture."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.body import limbs, materials
from facewright.synth.heads.appearance.body.hand import Hand
from facewright.synth.heads.appearance.body.panel import Fabric, Pattern
from facewright.synth.heads.appearance.body.skinning import lay_out
from facewright.synth.render.mesh import Mesh, Part

_FOREARM_M, _BEYOND_M = 0.26, 0.6  # the upper arm is drawn out, so that it leaves the picture


def lone_arm(
    hand: Hand, detail: int, skin: NDArray[np.float32], sleeve: NDArray[np.float32] | None, part: Part
) -> list[Mesh]:
    """Return the meshes of a `hand` and of an arm that leads away from it, at a level of `detail`.

    `skin` and any `sleeve` are linear colours. With `Part.HAND` as the `part`, the sleeve is labelled as clothes.
    """
    pattern, along = _pattern(max(detail, 1), sleeve is not None), hand.axes[:, 1]
    elbow = hand.wrist - _FOREARM_M * along
    joints = np.array([[elbow - _BEYOND_M * (along + 0.1 * hand.axes[:, 0] + (0, 0.8, 0)), elbow, hand.wrist]])
    unused = np.zeros((1, 1, 4), np.float32)
    scale = float(np.sqrt(along @ along))
    palms = np.array([hand.axes[:, 2] / scale])
    vertices = lay_out(pattern.places, unused, unused[..., :3].copy(), np.eye(3), np.zeros(3), joints, palms, scale)
    is_bare = pattern.fabrics == Fabric.ARM
    colors = np.where(is_bare[:, None], skin, skin if sleeve is None else sleeve) * pattern.shades
    used = materials.cloth(detail, Part.CLOTHES if part == Part.HAND else part), materials.bare(part)
    ids = is_bare[pattern.triangles[:, 0]].astype(np.int32)
    return [Mesh(vertices, pattern.triangles, pattern.uvs, used, ids, colors), hand.mesh(detail, skin, part)]


@cache
def _pattern(detail: int, has_sleeve: bool) -> Pattern:
    return Pattern.of(limbs.arm(0, detail, limbs.SLEEVES["long" if has_sleeve else "none"], 0.006, 3))
