"""How many people an image shows, and where each one stands."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from facewright.core.limits import Share, Within
from facewright.synth.heads.measures import TYPICAL_BOX_M
from facewright.synth.render.camera import Camera

_TRIES = 16  # sizes and places that a person of a scattered crowd may try
_ON_FLOOR = 5  # the first of those stand on the floor; if that is full, people rise behind the others, as on stands
_EDGE_CHANCE = 0.15  # that such a person may stand so far out that most of the face is cut off
_MOST_AREA = 1.5  # that a crowd would have if all were as large as its largest face, in squares on the shorter side
_FLOOR = 0.8  # feet are at least this far down the image, where places have their ground
_HEAD_DEPTH_M = 0.25  # heads that overlap in the image pass through each other unless they are this far apart
# The head, then the body: the half width, the top and the bottom, in boxes from the centre of the face's box.
_SILHOUETTE = (0.6, -0.95, 0.7), (1.5, 1.0, 10.0)


@dataclass(frozen=True)
class Crowd:
    """The people in one image.

    Attributes:
        faces: How many there are.
        layout: With `grid` they shrink to fit equal cells. With `scattered` each draws a size and a place.
        overlap: The share of a face that a scattered person may cover before drawing again.
    """

    faces: Annotated[int, Within(0, 100)] = 1
    layout: Literal["grid", "scattered"] = "grid"
    overlap: Share = 0.5


@dataclass(frozen=True)
class CrowdCell:
    """One head's share of the image.

    Attributes:
        x, y: Its centre in pixels.
        width, height: Its size in pixels, of which the camera's shifts are shares.
        largest_px: The most that the side of the face's box may be.
        farther: How many times as far away the head stands as the camera's settings say.
        box_px: The side of the face's box, if the layout has chosen it.
    """

    x: float
    y: float
    width: float
    height: float
    largest_px: float = math.inf
    farther: float = 1.0
    box_px: float = 0.0


def grid_cells(camera: Camera, count: int, rng: np.random.Generator) -> list[CrowdCell]:
    """Divide the `camera`'s image among `count` heads, in a grid that `rng` jitters so that they overlap a little."""
    if count <= 1:
        return [CrowdCell(camera.width / 2, camera.height / 2, camera.width, camera.height)] * count
    columns = max(range(1, count + 1), key=lambda n: min(camera.width / n, camera.height / math.ceil(count / n)))
    rows = math.ceil(count / columns)
    width, height = camera.width / columns, camera.height / rows
    cells, jitters = rng.permutation(rows * columns)[:count].tolist(), rng.uniform(0.4, 0.6, (count, 2)).tolist()
    # Upper rows stand further back, so that their bodies pass behind the heads below.
    depths = [1.5 ** ((rows - 1 - cell // columns) / max(rows - 1, 1.5)) * rng.uniform(1, 1.1) for cell in cells]
    return [
        CrowdCell(
            (cell % columns + dx) * width,
            (cell // columns + dy) * height,
            width,
            height,
            0.56 * min(width, height),
            depth,
        )
        for cell, (dx, dy), depth in zip(cells, jitters, depths, strict=True)
    ]


def scattered_cells(
    camera: Camera, crowd: Crowd, face_size: Callable[[float], float], rng: np.random.Generator
) -> list[CrowdCell]:
    """Give each person a size and a place of their own, with their feet on the floor while it has room.

    A person who would hide another, be hidden, or leave no room for the rest draws again, a few times at most.

    Args:
        camera: Whose image they stand in.
        crowd: How many they are, and how far they may overlap.
        face_size: Takes a number between 0 and 1 to that quantile of `camera.face_size`.
        rng: The source of the draws.
    """
    side, cells = min(camera.width, camera.height), list[CrowdCell]()
    for tries in rng.uniform(1e-9, 1, (crowd.faces, _TRIES, 4)).tolist():
        candidates = []
        for number, (size_share, across, down, edge) in enumerate(tries):
            box_px = face_size(size_share) * side
            margin = (-0.2 if edge < _EDGE_CHANCE else 0.4) * min(box_px, side)
            down **= 1 / (1 + (crowd.faces - 1) * box_px / side)  # near people stand low, or they would hide the rest
            standing = _FLOOR * camera.height - _SILHOUETTE[-1][-1] * box_px
            highest = max(margin, standing) if number < _ON_FLOOR else margin
            x, y = margin + across * (camera.width - 2 * margin), highest + down * (camera.height - margin - highest)
            cell = CrowdCell(x, y, camera.width, camera.height, box_px=box_px)
            excess = max(_overlap(cell, cells, camera) - crowd.overlap, 0)
            excess += max(crowd.faces * (box_px / side) ** 2 / _MOST_AREA - 1, 0) * (crowd.faces > 1)
            candidates.append((excess, cell))
            if not excess:
                break
        cells.append(min(candidates, key=lambda candidate: candidate[0])[1])
    return cells


def _overlap(cell: CrowdCell, others: Sequence[CrowdCell], camera: Camera) -> float:
    """About the largest share of a face that would be covered, be it the one in `cell` or one of the `others`."""
    own = worst = 0.0
    for other in others:
        near, far = (cell, other) if cell.box_px > other.box_px else (other, cell)
        half, right, down = far.box_px / 2, far.x - near.x, far.y - near.y
        for half_width, top, bottom in _SILHOUETTE:
            wide = min(right + half, half_width * near.box_px) - max(right - half, -half_width * near.box_px)
            high = min(down + half, bottom * near.box_px) - max(down - half, top * near.box_px)
            if wide > 0 and high > 0:
                apart_m = camera.focal_px * TYPICAL_BOX_M * (1 / far.box_px - 1 / near.box_px)
                share = wide * high / far.box_px**2 + (apart_m < _HEAD_DEPTH_M)
                own, worst = (own + share, worst) if far is cell else (own, max(worst, share))
    return max(own, worst)
