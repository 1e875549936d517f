"""The detector network: one fully convolutional pass that gives a score, boxes, points and a pose at every cell.

It imports PyTorch.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_POINTS
from facewright.core.limits import Share, Within
from facewright.media.augment.geometric import similarity, warp
from facewright.models.networks.landmarks import REFERENCE
from facewright.train.benchmarks.renders import detection_on
from facewright.train.networks.layers import Backbone, convolution, normalized
from facewright.train.networks.pool import FACE_BOX, Pool, PoolFaces, WholeImages
from facewright.train.networks.recipe import Example, Recipe, TrainableNetwork
from facewright.train.networks.textures import random_crop

STRIDE_PX = 8  # between the cells that the network answers for
_LEVELS = 5  # the image and its halvings, which all go through the same layers
_CODE = 2, 1, 4, 28, 3  # a cell's regression: the box's centre and size, `face_box`, the 14 points, and the pose
_POSE_UNIT_DEG, _SIZE_UNIT_PX = 90, 24
_LOGITS_PER_SCORE = 3  # so that a score of −1, the end of the useful range, is a probability of 5%
_POSITIVE_RADIUS, _IGNORED_RADIUS = 0.2, 0.4  # around a face's centre, in its box sides
_SIZE_MARGIN = 1.35  # faces this far outside the range of sizes are neither faces nor background
_MOST_HIDDEN, _MOST_YAW_DEG = (0.6, 0.9), (105, 130)  # up to the first it is a face, and beyond the second background


@dataclass(frozen=True)
class DetectorRecipe(Recipe):
    """`conf/network/detector.yaml` explains each field."""

    smallest_px: Annotated[float, Within(4, 256)]
    largest_px: Annotated[float, Within(8, 1024)]
    centred: Share
    decoys: Share
    roll_deg: Annotated[float, Within(0, 180)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.widths) < 3 or self.side_px % (2 << (len(self.widths) - 1)):
            raise InputError("widths needs three stages or more, and side_px must be a multiple of 2 to that power")
        if self.largest_px < 2 * self.smallest_px:
            raise InputError("largest_px must be twice smallest_px or more, or some sizes would be found at no level")

    @property
    def cut(self) -> WholeImages:
        return WholeImages(5 * self.side_px)

    @property
    def header(self) -> dict[str, Any]:
        return {"kind": "detector", "smallest_px": self.smallest_px}

    test_on = staticmethod(detection_on)

    def check(self, pool: Pool) -> None:
        if np.isnan(pool.index.faces.points[:, FACE_BOX]).all():
            raise InputError("the training images have no face_box; render them again with this release")

    def example(self, pool: Pool, textures: NDArray[np.uint8], rng: Generator) -> Example:
        scene, faces = pool.draw(rng)
        centre, scale = rng.random(2) * scene.shape[1::-1], 2 ** rng.uniform(-1.3, 1)
        if len(faces) and rng.random() < self.centred:
            chosen = rng.integers(len(faces))
            size = self.smallest_px * (self.largest_px / self.smallest_px) ** rng.random() ** 0.8
            scale = min(size / faces.sizes[chosen], 2)
            centre = faces.centres[chosen] + rng.uniform(-0.4, 0.4, 2) * self.side_px / scale
        turn, mirror = math.radians(rng.normal(0, self.roll_deg)), rng.random() < 0.5
        matrix = similarity(centre, scale, turn, self.side_px, stretch=math.exp(rng.normal(0, 0.07)), mirror=mirror)
        outside = np.zeros((self.side_px, self.side_px, 4), np.uint8)
        outside[..., :3] = random_crop(textures, self.side_px, rng)
        crop, points = warp(scene, faces.points, matrix, self.side_px, outside)
        if rng.random() < self.decoys:
            crop = self._with_decoys(crop, points[:, REFERENCE].mean(axis=1), faces.sizes * scale, pool, rng)
        image = self.augment.with_background(crop, textures, rng)
        target = self._targets(faces, points, scale, math.degrees(turn), mirror)
        box_px = 2 * self.smallest_px
        if len(faces):
            chosen = np.abs(points[:, 5] - self.side_px / 2).sum(axis=1).argmin()
            box_px = min(faces.sizes[chosen] * scale, self.largest_px)
            image = self.augment.occluded(image, points[chosen, REFERENCE].mean(axis=0), box_px, textures, rng)
        return {"image": self.augment.degraded(image, box_px, textures, rng), **target}

    def _with_decoys(self, crop: NDArray, centres: NDArray, sizes: NDArray, pool: Pool, rng: Generator) -> NDArray:
        """Paste small scraps of people away from the faces, or the renderer's style alone would give a face away."""
        scene, faces = pool.draw(rng)
        for chosen in rng.integers(len(faces), size=4) if len(faces) else ():
            side = int(rng.uniform(0.12, 0.4) * self.side_px)
            corner = rng.integers(self.side_px - side, size=2)
            if (np.abs(centres - corner - side / 2).max(axis=1, initial=0) < (side + sizes) / 2).any():
                continue
            scale = min(side / (faces.sizes[chosen] * rng.uniform(0.3, 0.8)), 3)
            away = faces.sizes[chosen] * rng.uniform(0.3, 0.8) * np.exp(2j * np.pi * rng.random())
            matrix = similarity(faces.centres[chosen] + (away.real, away.imag), scale, rng.uniform(0.8, 5.5), side)
            scrap = warp(scene, np.zeros(2), matrix, side)[0]
            inside = np.hypot(*(np.indices((side, side)) - side / 2) * rng.uniform(1, 1.5, (2, 1, 1))) < side / 2
            part = crop[corner[1] : corner[1] + side, corner[0] : corner[0] + side]
            np.copyto(part, scrap, where=(inside & (scrap[..., 3] > 128))[..., None])
        return crop

    def _targets(self, faces: PoolFaces, points: NDArray, scale: float, turn_deg: float, mirror: bool) -> Example:
        """For each cell: 1 for a face, 0 for background or −1 for neither, and the code of its face."""
        cells, sign = self.side_px // STRIDE_PX, -1 if mirror else 1
        labels, codes = np.zeros((cells, cells), np.float32), np.zeros((cells, cells, sum(_CODE)), np.float32)
        places = (np.arange(cells) + 0.5) * STRIDE_PX
        centres, sizes = points[:, REFERENCE].mean(axis=1), faces.sizes * scale
        near = (np.abs(centres - self.side_px / 2).max(axis=1) < (self.side_px + sizes) / 2) & (
            faces.hidden < _MOST_HIDDEN[1]
        )
        near &= (np.abs(faces.poses[:, 0]) < _MOST_YAW_DEG[1]) & (sizes < self.largest_px * _SIZE_MARGIN)
        for index in sorted(np.flatnonzero(near), key=lambda index: -sizes[index]):
            (x, y), size, (yaw, pitch, roll) = centres[index], sizes[index], faces.poses[index]
            distances = np.hypot(places - x, places[:, None] - y)
            labels[(distances < max(_IGNORED_RADIUS * size, STRIDE_PX)) & (labels == 0)] = -1
            is_clear = faces.hidden[index] <= _MOST_HIDDEN[0] and abs(yaw) <= _MOST_YAW_DEG[0]
            if not (
                is_clear and self.smallest_px <= size <= self.largest_px and 0 < min(x, y) <= max(x, y) < self.side_px
            ):
                continue
            rows, columns = np.nonzero(distances <= max(_POSITIVE_RADIUS * size, 0.72 * STRIDE_PX))
            own = points[index, MIRRORED_POINTS if mirror else REFERENCE]
            box_size = np.maximum(np.diff(faces.points[index, FACE_BOX], axis=0)[0] * scale, 1)
            codes[rows, columns, :2] = np.column_stack([x - places[columns], y - places[rows]]) / size
            codes[rows, columns, 2:] = [
                math.log(size / _SIZE_UNIT_PX),
                *(points[index, FACE_BOX].mean(axis=0) - (x, y)) / size,
                *np.log(box_size / size),
                *((own - (x, y)) / size).ravel(),
                *np.divide((sign * yaw, pitch, sign * (roll - turn_deg)), _POSE_UNIT_DEG),
            ]
            labels[rows, columns] = 1
        return {"labels": labels, "codes": codes}

    def network(self, pool: Pool) -> "DetectorNetwork":
        return DetectorNetwork(self)


class DetectorNetwork(TrainableNetwork):
    """A backbone, as the `recipe` says, whose coarser stages are added to the maps at a stride of 8 pixels."""

    takes_any_size = True
    outputs = "score", "box", "face_box", "points", "pose"

    def __init__(self, recipe: DetectorRecipe) -> None:
        super().__init__()
        width = recipe.widths[2]
        self.backbone = Backbone(recipe.widths, recipe.blocks, 2)
        self.laterals = nn.ModuleList(convolution(coarse, width, 1) for coarse in recipe.widths[3:])
        self.neck = nn.Sequential(convolution(width, width), nn.ReLU(inplace=True))
        self.head = nn.Conv2d(width, 1 + sum(_CODE), 1)
        nn.init.zeros_(self.head.weight)
        with torch.no_grad():
            self.head.bias.zero_()[0] = -4  # type: ignore[union-attr]  # few cells hold a face

    def _cells(self, images: Tensor) -> Tensor:
        """(N, h, w, C) each cell's logit and code."""
        _, _, maps, *coarser = self.backbone(images)
        for lateral, coarse in zip(self.laterals, coarser, strict=True):
            maps = maps + functional.interpolate(lateral(coarse), maps.shape[2:])
        return self.head(self.neck(maps.relu())).permute(0, 2, 3, 1).float()

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        """A row for each cell of each level, in the image's pixels. Its sides must be 32 pixels or more."""
        images, levels = normalized(image), []
        for level in range(_LEVELS):
            cells = self._cells(images)
            ones = torch.ones_like(cells[..., :1])
            places = (torch.cat([ones.cumsum(2), ones.cumsum(1)], dim=3) - 0.5) * STRIDE_PX
            levels.append(torch.cat([cells, places, ones * 2**level], dim=3).flatten(1, 2))
            images = functional.avg_pool2d(images, 2)
        logit, offset, log_size, face_box, points, pose, place, scale = torch.cat(levels, 1).split([1, *_CODE, 2, 1], 2)
        size = _SIZE_UNIT_PX * log_size.exp() * scale
        centre, face_size = place * scale + offset * size, face_box[..., 2:].exp() * size
        return (
            logit[..., 0] / _LOGITS_PER_SCORE,
            torch.cat([centre - size / 2, size, size], dim=2),
            torch.cat([centre + face_box[..., :2] * size - face_size / 2, face_size], dim=2),
            centre[:, :, None] + points.unflatten(2, (-1, 2)) * size[..., None],
            pose * _POSE_UNIT_DEG,
        )

    def losses(self, batch: dict[str, Tensor], progress: float) -> dict[str, Tensor]:
        """The focal loss of Lin and others (2017) on the scores, and absolute errors on the faces' codes."""
        cells, labels = self._cells(normalized(batch["image"])), batch["labels"]
        logits, is_face = cells[..., 0], labels > 0
        count = is_face.sum().clamp(min=1)
        entropy = functional.binary_cross_entropy_with_logits(logits, is_face.float(), reduction="none")
        errors = (cells[is_face][:, 1:] - batch["codes"][is_face].nan_to_num()).abs() * batch["codes"][
            is_face
        ].isfinite()
        boxes = sum(_CODE[:3])
        return {
            "score": (entropy * (is_face.float() - logits.sigmoid()).abs() * (labels >= 0)).sum() / count,
            "boxes": 0.5 * errors[:, :boxes].sum() / count,
            "points": 0.1 * errors[:, boxes:].sum() / count,
        }
