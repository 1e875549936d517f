"""Fitting the critic, on faces and on the cascade's own false alarms."""

import logging
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import expit

from facewright.core.errors import InputError
from facewright.core.limits import Count, Share
from facewright.core.streams import stream
from facewright.core.validation import check_fields
from facewright.media.augment.photometric import gaussian_noise, tone_curve
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.critic import CODE_UNITS, Critic
from facewright.models.cascade.frames import Frames
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.train.detection.augment import random_border, random_mask, random_patch
from facewright.train.detection.convnet_training import Floats, NetworkTrainer, Slopes
from facewright.train.detection.hard_negative_mining import FalseAlarms, mine
from facewright.train.detection.negatives import Negatives
from facewright.train.detection.positives import Positives
from facewright.train.detection.procedural import Grey
from facewright.train.detection.tiles import TILE

log = logging.getLogger(__name__)
_FACES, _ALARMS, _MISALIGNED = 15, 14, 3  # in a batch
_ERROR = 0.05  # how far off the cascade's boxes are, as a share of their size
_SMOOTHING = 0.005  # of the labels, which bounds the log odds
_SHAPE_WEIGHT = 4
# False alarms are kept at the faces' scale and with room to spare, or blur and borders would give them away.
_ALARM_WINDOW = Window(100, TILE.box_px)


@dataclass(frozen=True)
class CriticTrainer:
    """The settings of the critic's training, which `conf/detector/default.yaml` explains."""

    window: Window
    images: Count
    cover: Share
    network: NetworkTrainer

    def __post_init__(self) -> None:
        check_fields(self)
        if self.network.output_side(self.window.side_px) < 1:
            raise InputError("the window is too small for the layers")

    def fit(self, cascade: Cascade, faces: Positives, negatives: Negatives, jobs: int | None) -> Critic:
        """Fit a critic to tell `faces` from the `cascade`'s false alarms on the `negatives`, in `jobs` threads."""
        alarms = FalseAlarms.join(
            mine(cascade, negatives, "critic", self.images, 15 * self.images, jobs, _ALARM_WINDOW).alarms
        )
        if not len(alarms):
            raise InputError(f"detector.critic.images={self.images}: no false alarm was found to learn from; raise it")
        log.info("  fitting on %d faces and %d non-faces", len(faces), len(alarms))
        chances = np.cumsum(np.exp(1.5 * np.minimum(alarms.scores, -0.5)), dtype=float)  # more of the harder ones
        sampler = _BatchSampler(self, faces, alarms.windows, chances / chances[-1], negatives.seed)
        return Critic(self.window, self.network.fit(sampler.batch, self.window.side_px, 1 + len(CODE_UNITS), jobs))


@dataclass(frozen=True, eq=False)
class _BatchSampler:
    trainer: CriticTrainer
    faces: Positives
    alarms: NDArray[np.uint8]  # (N, S, S)
    chances: NDArray[np.float64]  # (N,) cumulative
    seed: int

    def batch(self, number: int) -> tuple[NDArray[np.uint8], Slopes]:
        rng, window = stream("critic", self.seed, number), self.trainer.window
        chosen = rng.integers(len(self.faces), size=_FACES)
        images, shapes = [Pyramid(self.faces.images[index].image) for index in chosen], self.faces.shapes[chosen]
        faces = Positives(images, shapes, shapes.poses[:, 0] < rng.normal(0, 15, _FACES))
        frames = faces.frames(rng, _ERROR * rng.uniform(0.2, 1.5, _FACES))
        misaligned = window.cut(images[:_MISALIGNED], _misaligned(rng, frames[:_MISALIGNED]))
        windows = np.concatenate([faces.cut(window, frames), self._alarms(rng), misaligned])
        augmented = np.array([self._augmented(rng, image) for image in windows])
        return augmented, partial(_slopes, faces.codes(frames) / CODE_UNITS)

    def _alarms(self, rng: Generator) -> NDArray[np.uint8]:
        noise, box_px = rng.normal(0, 0.03, (4, _ALARMS)), _ALARM_WINDOW.box_px
        centres = _ALARM_WINDOW.side_px / 2 + box_px * noise[:2].T
        frames = Frames(centres, box_px * np.exp(2 * noise[2]), 2 * noise[3], rng.random(_ALARMS) < 0.3)
        chosen = np.searchsorted(self.chances, rng.random(_ALARMS))
        return self.trainer.window.cut([Pyramid(self.alarms[index]) for index in chosen], frames)

    def _augmented(self, rng: Generator, image: Grey) -> Grey:
        """Faces and non-faces are changed alike, or the network takes the change itself for a sign of a face."""
        window, (cover, low, cut, tone, grain) = self.trainer.window, rng.random(5)
        if cover < self.trainer.cover:
            texture = self.alarms[rng.integers(len(self.alarms))]
            repeat_px = int(2 ** rng.uniform(2.5, 6))  # from a printed cloth to a plain thing
            fine = np.tile(cv2.resize(texture, (repeat_px, repeat_px)), (len(image) // repeat_px + 1,) * 2)
            image = (random_mask if low < 0.35 else random_patch)(rng, image, window.box_px, fine[None])
        if cut < 0.12:
            image = random_border(rng, image, min(window.box_px / window.side_px, 0.8))
        if tone < 0.5:
            white = (int(image.max()) + 1) * rng.uniform(0.7, 1.3)
            image = tone_curve(image, np.exp(rng.normal(0.1, 0.5)), white, min(2 ** rng.uniform(-2, 2), 1))
        if grain < 0.25:
            image = gaussian_noise(image, 2 ** rng.uniform(0, 2.5), rng)
        return image


def _misaligned(rng: Generator, frames: Frames) -> Frames:
    """Frames that show the faces upturned, or one part of them: non-faces in the very same style."""
    turned, way = rng.random(len(frames)) < 0.55, rng.uniform(0, 2 * np.pi, len(frames))
    shifts = frames.sizes * np.where(turned, 0.05, rng.uniform(0.3, 0.55, len(frames)))
    return Frames(
        frames.centres + (shifts * [np.cos(way), np.sin(way)]).T,
        frames.sizes * np.where(turned, 1, rng.uniform(0.35, 0.7, len(frames))),
        frames.angles + turned * np.pi * rng.uniform(0.5, 1.5, len(frames)),
        frames.mirrored,
    )


def _slopes(codes: Floats, outputs: Floats) -> Floats:
    """Of the logistic loss, and of Huber's on the codes of the faces, which come first."""
    slopes = np.zeros_like(outputs)
    slopes[:, 0] = expit(outputs[:, 0]) - np.where(np.arange(len(outputs)) < _FACES, 1 - _SMOOTHING, _SMOOTHING)
    slopes[:_FACES, 1:] = _SHAPE_WEIGHT / codes.shape[1] * np.clip(4 * (outputs[:_FACES, 1:] - codes), -1, 1)
    return slopes
