"""The landmark network: from an upright crop of a face to its points, their uncertainties and its pose.

It imports PyTorch.
"""

import math
from dataclasses import dataclass
from statistics import median
from typing import Annotated, Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from facewright.core.errors import InputError
from facewright.core.limits import Share, Within
from facewright.core.streams import stream
from facewright.media.augment.geometric import similarity, warp
from facewright.models.networks.landmarks import MIRRORED, OUTLINE, REFERENCE, surest_error
from facewright.train.benchmarks.renders import landmarks_on
from facewright.train.networks.layers import Backbone, normalized
from facewright.train.networks.pool import FaceTiles, Pool
from facewright.train.networks.recipe import Example, Recipe, TrainableNetwork
from facewright.train.networks.textures import random_crop

POINTS = OUTLINE.stop
_STEM_STRIDE, _HIDDEN_UNITS = 4, 384
_LOCAL_UNITS, _LOCAL_GAIN = 16, 0.1  # for each point; the gain keeps Adam's steps small beside a point's error
_POINT_UNIT, _POSE_UNIT_DEG = 0.1, 20  # of the last layer's outputs: a share of the box, and an angle
# The weight of the faces' error in the neutral one. It is under a half because photos are harder than renders.
_FACE_WEIGHT = 0.28


@dataclass(frozen=True)
class LandmarkRecipe(Recipe):
    """`conf/network/landmarks.yaml` explains each field."""

    box_px: Annotated[float, Within(16, 1024)]
    jitter: Share

    @property
    def pool_images(self) -> FaceTiles:
        return FaceTiles(1.1 * self.box_px, 1.4 * self.side_px / self.box_px)

    @property
    def header(self) -> dict[str, Any]:
        return {"kind": "landmarks", "side_px": self.side_px, "box_px": self.box_px}

    def thresholds(self, network: TrainableNetwork, images: NDArray[np.uint8], textures: NDArray) -> dict[str, float]:
        """`neutral_error` lies between the errors that the network expects on faces and on other things, in box sides.

        So a network that is unsure of every face changes a detector's scores little, and does not lower them all.
        """
        rng = stream("neutral error")
        others = np.stack([random_crop(textures, self.side_px, rng) for _ in images])
        with torch.no_grad():
            errors = [network(torch.from_numpy(crops))[1][:, REFERENCE] / self.box_px for crops in (images, others)]
        of_faces, of_others = (median(map(surest_error, each.tolist())) for each in errors)
        return {"neutral_error": round(of_faces**_FACE_WEIGHT * of_others ** (1 - _FACE_WEIGHT), 3)}

    test_on = staticmethod(landmarks_on)

    def check(self, pool: Pool) -> None:
        if np.isnan(pool.index.faces.points[:, :POINTS]).all(axis=0).any():
            raise InputError("the training images have no landmarks; render them with labels.landmarks=true")

    def example(self, pool: Pool, textures: NDArray[np.uint8], rng: Generator) -> Example:
        """Most crops are about as far off as a second pass's, and some as far as another detector's boxes."""
        tile, face = pool.draw(rng)
        error = self.jitter * (2.5 if rng.random() < 0.2 else 1) * rng.standard_normal(4)
        yaw, pitch, roll = face.poses[0].tolist()
        tilt, mirror, size = 3 * error[3], rng.random() < 0.5, face.sizes[0] * math.exp(1.5 * error[2])
        matrix = similarity(
            face.centres[0] + size * error[:2],
            self.box_px / size,
            math.radians(roll) - tilt,
            self.side_px,
            stretch=math.exp(rng.normal(0, 0.04)),
            mirror=mirror,
        )
        crop, points = warp(tile, face.points[0, :POINTS], matrix, self.side_px)
        image = self.augment.with_background(crop, textures, rng)
        image = self.augment.occluded(image, np.full(2, self.side_px / 2), self.box_px, textures, rng)
        sign = -1 if mirror else 1
        return {
            "image": self.augment.degraded(image, self.box_px, textures, rng),
            "points": (points[MIRRORED] if mirror else points).astype(np.float32),
            "pose": np.array([sign * yaw, pitch, sign * math.degrees(tilt)], np.float32),
            "box_side": np.float32(self.box_px * face.sizes[0] / size),
        }

    def network(self, pool: Pool) -> "LandmarkNetwork":
        faces = pool.index.faces
        mean = np.nanmean((faces.points[:, :POINTS] - faces.centres[:, None]) / faces.sizes[:, None, None], axis=0)
        return LandmarkNetwork(self, self.side_px / 2 + self.box_px * (mean + mean[MIRRORED] * (-1, 1)) / 2)


class LandmarkNetwork(TrainableNetwork):
    """Regresses offsets from `mean_points`, the (99, 2) mean places in the crop, with the layers of the `recipe`."""

    outputs = "points", "uncertainty", "pose", "box_side"
    mean_points: Tensor

    def __init__(self, recipe: LandmarkRecipe, mean_points: NDArray[np.floating]) -> None:
        super().__init__()
        self.box_px, self.unit_px = recipe.box_px, _POINT_UNIT * recipe.box_px
        self.register_buffer("mean_points", torch.tensor(mean_points, dtype=torch.float32))
        self.backbone = Backbone(recipe.widths, recipe.blocks, _STEM_STRIDE)
        cells = math.ceil(recipe.side_px // _STEM_STRIDE / 2 ** (len(recipe.widths) - 1)) ** 2
        self.neck = nn.Sequential(
            nn.Flatten(),
            nn.Linear(cells * recipe.widths[-1], _HIDDEN_UNITS, bias=False),
            nn.BatchNorm1d(_HIDDEN_UNITS),
            nn.ReLU(),
        )
        self.head = nn.Linear(_HIDDEN_UNITS, 3 * POINTS + 4)
        nn.init.zeros_(self.head.weight)
        self.correction = LocalCorrection(sum(recipe.widths[:2]))

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        """(N, 99, 2) points, their (N, 99) expected errors, (N, 3) poses and (N,) box sides, in the crop's pixels."""
        return self._estimates(image)[1:]

    def _estimates(self, image: Tensor) -> tuple[Tensor, ...]:
        """The first estimate of the points, and then the outputs."""
        maps = self.backbone(normalized(image))
        features = self.neck(maps[-1])
        with torch.autocast(image.device.type, enabled=False):  # 16 bits would round a point by a tenth of a pixel
            offsets, log_errors, pose, side = self.head(features.float()).split([2 * POINTS, POINTS, 3, 1], dim=1)
            first = self.mean_points + self.unit_px * offsets.reshape(-1, POINTS, 2)
            points = first + self.unit_px * self.correction(maps[:2], first.detach())
        box_side = self.box_px + self.unit_px * side[:, 0]
        return first, points, self.unit_px * log_errors.exp(), _POSE_UNIT_DEG * pose, box_side

    def losses(self, batch: dict[str, Tensor], progress: float) -> dict[str, Tensor]:
        """Each distance counts by the inverse of its expected error: Laplace's negative log-likelihood."""
        first, points, expected, pose, side = self._estimates(batch["image"])
        known, true = batch["points"][..., 0].isfinite(), batch["points"].nan_to_num()
        weights = known / known.sum().clamp(min=1)
        rough, distances = (((each - true).square().sum(dim=2) + 1e-4).sqrt() for each in (first, points))
        return {
            "points": ((distances / expected + (expected / self.unit_px).log()) * weights).sum(),
            "first_estimate": 0.3 * (rough / expected.detach() * weights).sum(),
            "pose": 0.3 * (pose - batch["pose"]).abs().mean() / _POSE_UNIT_DEG,
            "box": 0.1 * (side - batch["box_side"]).abs().mean() / self.unit_px,
        }


class LocalCorrection(nn.Module):
    """Moves each point by what the fine maps, of `channels` in all, show where it now lies.

    A regression from the whole face keeps close to the shapes that it has seen, and real faces have others.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.readers = nn.Parameter(torch.randn(POINTS, channels, _LOCAL_UNITS) / math.sqrt(channels))
        self.norm, self.mixer = nn.BatchNorm1d(POINTS * _LOCAL_UNITS), nn.Linear(POINTS * _LOCAL_UNITS, 2 * POINTS)
        nn.init.zeros_(self.mixer.weight)

    def forward(self, maps: list[Tensor], points: Tensor) -> Tensor:
        """(N, 99, 2) moves, from the first two stages' `maps` and the `points` in the crop's pixels."""
        samples = []
        for stage, own in enumerate(maps):
            cells = (points - _STEM_STRIDE / 2) / (_STEM_STRIDE << stage)  # every stage's first cell is the stem's
            grid = (2 * cells / (own.shape[2] - 1) - 1)[:, None]
            samples.append(
                functional.grid_sample(own.float(), grid, padding_mode="border", align_corners=True)[:, :, 0]
            )
        units = (torch.cat(samples, dim=1).permute(2, 0, 1) @ self.readers).transpose(0, 1).flatten(1)
        return _LOCAL_GAIN * self.mixer(self.norm(units).relu()).reshape(-1, POINTS, 2)
