"""The detector network: one fully convolutional pass that gives a score, boxes, points and a pose at every cell.

It imports PyTorch.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import cv2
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
from facewright.models.networks.detector import LEAST_SIDE_PX
from facewright.models.networks.landmarks import REFERENCE
from facewright.train.benchmarks.renders import detection_on
from facewright.train.networks.layers import Backbone, convolution, normalized
from facewright.train.networks.pool import FACE_BOX, Pool, PoolFaces, WholeImages
from facewright.train.networks.recipe import Example, Recipe, TrainableNetwork
from facewright.train.networks.textures import random_crop

STRIDE_PX = 8  # between the cells that the network answers for
_LEVELS = 6  # the image and its halvings, which all go through the same layers
_CODE = 2, 1, 4, 28, 3  # a cell's regression: the box's centre and size, `face_box`, the 14 points, and the pose
_POSE_UNIT_DEG, _SIZE_UNIT_PX = 90, 24
# `detect` scales a photo so that the smallest face that is wanted has a size within a range. Recall is still low at the
# smallest size that was learned, and a face of very few pixels shows too little whatever was learned.
_SEARCHED_PER_SMALLEST, _LEAST_SEARCHED_PX = 1.2, (11, 15)
# Photos hold more things that look like faces than renders do, so a score of 0 asks for better than even odds.
_ZERO_LOGIT, _LOGITS_PER_SCORE = 2, 4
_POSITIVE_RADIUS, _IGNORED_RADIUS = 0.2, 0.4  # around a face's centre, in its box sides
_MOST_ROLL_DEG = 60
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
        if len(self.widths) < 3 or self.side_px < LEAST_SIDE_PX or self.side_px % 2 ** max(len(self.widths), 4):
            raise InputError(
                "widths needs three stages or more, and side_px must be 64 or more,"
                " and a multiple of 16 and of the last stage's stride"
            )
        if self.largest_px < 2 * self.smallest_px:
            raise InputError("largest_px must be twice smallest_px or more, or some sizes would be found at no level")

    @property
    def pool_images(self) -> WholeImages:
        return WholeImages(5 * self.side_px)

    @property
    def header(self) -> dict[str, Any]:
        return {
            "kind": "detector",
            "smallest_px": self.smallest_px,
            "largest_px": self.largest_px * 2 ** (_LEVELS - 1),
            "searched_px": [max(_SEARCHED_PER_SMALLEST * self.smallest_px, least) for least in _LEAST_SEARCHED_PX],
        }

    test_on = staticmethod(detection_on)

    def check(self, pool: Pool) -> None:
        if np.isnan(pool.index.faces.points[:, FACE_BOX]).all():
            raise InputError("the training images have no face_box; render them again with this release")

    def example(self, pool: Pool, textures: NDArray[np.uint8], rng: Generator) -> Example:
        """A mosaic of four tiles from different images, which holds more faces for its cost than one crop would."""
        tiles = [self._tile(pool, textures, rng) for _ in range(4)]
        rgba, labels, codes = (
            np.vstack([np.hstack(parts[:2]), np.hstack(parts[2:])]) for parts in zip(*tiles, strict=True)
        )
        image = self.augment.with_background(rgba, textures, rng)
        for row, column in rng.permutation(np.argwhere(labels > 0))[:2].tolist():
            box_px, code = _SIZE_UNIT_PX * math.exp(codes[row, column, 2]), codes[row, column]
            centre = STRIDE_PX * np.add((column, row), 0.5) + box_px * code[:2]
            image = self.augment.occluded(image, centre, box_px, textures, rng)
        return {
            "image": self.augment.degraded(image, 2.5 * self.smallest_px, textures, rng),
            "labels": labels,
            "codes": codes,
        }

    def _tile(self, pool: Pool, textures: NDArray[np.uint8], rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
        """An RGBA crop of half an example's side, with its cells' labels and codes."""
        (scene, faces), side = pool.draw(rng), self.side_px // 2
        kind, size, x, y, choice, flip = rng.random(6).tolist()
        centre, scale = np.multiply((x, y), scene.shape[1::-1]), 2 ** (2.3 * size - 1.3)
        box_px = self.smallest_px * (self.largest_px / self.smallest_px) ** size**0.7
        turn, is_decoy, mirror = rng.normal(0, self.roll_deg), kind < self.decoys, flip < 0.5
        large = np.flatnonzero((faces.sizes > 0.7 * box_px) & (is_decoy | (faces.hidden <= _MOST_HIDDEN[0])))
        if len(large) and kind < self.decoys + self.centred:
            chosen = large[int(choice * len(large))]
            scale, reach = box_px / faces.sizes[chosen], side - 0.8 * box_px
            if is_decoy:  # an ear, some hair, a neck or an eye, too large to be a face, and at any angle
                scale = scale * self.largest_px * rng.uniform(1.5, 3) / box_px
                reach, turn = 2 * side, 360 * rng.random()
            centre = faces.points[chosen, REFERENCE].mean(axis=0) + np.subtract((x, y), 0.5) * reach / scale
        matrix = similarity(
            centre, scale, math.radians(turn), side, stretch=math.exp(rng.normal(0, 0.07)), mirror=mirror
        )
        outside: NDArray = cv2.cvtColor(random_crop(textures, side, rng), cv2.COLOR_RGB2RGBA)
        outside[..., 3] = 0
        crop, points = warp(scene, faces.points, matrix, side, outside)
        return crop, *self._targets(faces, points, scale, turn, mirror)

    def _targets(
        self, faces: PoolFaces, points: NDArray, scale: float, turn_deg: float, mirror: bool
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """For each cell of a tile: 1 for a face, 0 for background or −1 for neither; and the code of its face."""
        side, sign = self.side_px // 2, -1 if mirror else 1
        places = np.arange(STRIDE_PX / 2, side, STRIDE_PX)
        labels = np.zeros((len(places), len(places)), np.float32)
        codes = np.zeros((*labels.shape, sum(_CODE)), np.float32)
        centres, sizes = points[:, REFERENCE].mean(axis=1), faces.sizes * scale
        near = (np.abs(centres - side / 2).max(axis=1) < (side + sizes) / 2) & (faces.hidden < _MOST_HIDDEN[1])
        near &= (np.abs(faces.poses[:, 0]) < _MOST_YAW_DEG[1]) & (sizes < self.largest_px * _SIZE_MARGIN)
        for index in sorted(np.flatnonzero(near), key=lambda index: -sizes[index]):
            centre, size, (yaw, pitch, roll) = centres[index], float(sizes[index]), faces.poses[index].tolist()
            distances = np.hypot(places - centre[0], places[:, None] - centre[1])
            labels[(distances < max(_IGNORED_RADIUS * size, STRIDE_PX)) & (labels == 0)] = -1
            roll = (roll - turn_deg + 180) % 360 - 180
            is_clear = (
                faces.hidden[index] <= _MOST_HIDDEN[0] and abs(yaw) <= _MOST_YAW_DEG[0] and abs(roll) <= _MOST_ROLL_DEG
            )
            if is_clear and self.smallest_px <= size <= self.largest_px and 0 < centre.min() <= centre.max() < side:
                rows, columns = np.nonzero(distances <= max(_POSITIVE_RADIUS * size, 0.72 * STRIDE_PX))
                offsets = (points[index] - centre) / size
                box_size = np.maximum(np.diff(faces.points[index, FACE_BOX], axis=0)[0] * scale, 1)
                labels[rows, columns] = 1
                codes[rows, columns, :2] = (centre - places[np.array([columns, rows]).T]) / size
                codes[rows, columns, 2:] = np.concatenate(
                    [
                        [math.log(size / _SIZE_UNIT_PX)],
                        offsets[FACE_BOX].mean(axis=0),
                        np.log(box_size / size),
                        offsets[MIRRORED_POINTS if mirror else REFERENCE].ravel(),
                        np.divide((sign * yaw, pitch, sign * roll), _POSE_UNIT_DEG),
                    ]
                )
        return labels, codes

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
        """A row for each cell of each level, in the image's pixels. Its sides must be 64 pixels or more."""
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
            (logit[..., 0] - _ZERO_LOGIT) / _LOGITS_PER_SCORE,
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
        codes = batch["codes"][is_face]
        errors = (cells[is_face][:, 1:] - codes.nan_to_num()).abs() * codes.isfinite()
        boxes = sum(_CODE[:3])
        return {
            "score": (entropy * (is_face.float() - logits.sigmoid()).abs() * (labels >= 0)).sum() / count,
            "boxes": 0.5 * errors[:, :boxes].sum() / count,
            "points": 0.1 * errors[:, boxes:].sum() / count,
        }
