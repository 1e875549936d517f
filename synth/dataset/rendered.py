"""A dataset that renders each sample when it is asked for."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self, cast

import cv2

from facewright.core.streams import stream
from facewright.synth.dataset.labels import Labeller
from facewright.synth.dataset.manifest import SPLITS
from facewright.synth.dataset.sample import Sample, Samples
from facewright.synth.dataset.views import KEPT_HEADS, Views
from facewright.synth.render.backends import rasterize
from facewright.synth.render.cpu import CpuBackend
from facewright.synth.render.interface import Backend
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.cast import Cast
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import Sweep


@dataclass(frozen=True, eq=False)
class RenderedDataset(Samples):
    """Sample `i` depends only on the fields and on `i`. It pickles small, so it suits a DataLoader's workers.

    Neighbouring samples share a head, and in a grid a view too, so reading in order is quickest.

    Attributes:
        scene: The parameters that are drawn from.
        cast: The people who appear.
        sweep: Which person and grid cell each sample gets.
        labeller: Which labels it has.
        photos: The user's photos and environment maps.
        renderer: The back end that draws it.
        split: Which of `SPLITS` this is. Each has draws of its own.
    """

    scene: Scene
    cast: Cast
    sweep: Sweep
    labeller: Labeller = Labeller()
    photos: BackgroundPhotos = BackgroundPhotos()
    renderer: Backend = CpuBackend()
    split: str = SPLITS[0]

    def __len__(self) -> int:
        return self.sweep.size

    def at(self, index: int) -> Sample:
        """Render sample `index`."""
        position = self.sweep.position(index)
        shot, faces, maps = self._view(position._replace(image_cell=0))
        keys = (*self._seed, *position.image_keys)
        drawn = self.scene.draw("image", position.image_cell, *keys)
        lights, environment = drawn["light"].illumination(shot.background, stream("lamps", *keys))
        effects, camera, key = drawn["effects"], shot.world.camera, lights[0]
        lamps = [light for light in lights if not (environment and light.kind == "sky")]
        frame = rasterize(self.renderer, shot.world).frame(lamps, environment)
        faces_m = [posed.camera_from_head.translation[2] for posed in shot.heads]
        backdrop, is_plain = shot.background.picture(key), shot.background.kind == "plain"
        image, effect_labels = effects.photograph(frame, backdrop, camera, faces_m, is_plain)
        sample = {
            "image": effects.degrade(
                cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if shot.grey else image, stream("grain", *keys)
            ),
            "camera": {"matrix": camera.matrix.tolist(), "width": camera.width, "height": camera.height},
            "lights": [vars(light) | {"color": list(light.color)} for light in lights],
            "surroundings": shot.background.labels(key),
            "effects": effect_labels,
            "faces": faces,
        }
        return cast(Sample, sample | maps)

    def splits(self, shares: Mapping[str, float]) -> dict[str, Self]:
        """Datasets that share no person and no draw. `shares` is of the people and of a count, by name in `SPLITS`."""
        shares = {name: shares[name] for name in SPLITS if shares.get(name)}
        left = self.sweep.count if self.sweep.is_grid else len(self)
        splits, share_left = {}, 1.0
        for name, people in self.cast.split(shares).items():
            # Dealing out what is left, one split at a time, lets no split shrink when the count grows.
            count = None if left is None else math.ceil(left * shares[name] / share_left - 1e-6)
            splits[name] = replace(
                self, cast=people, sweep=replace(self.sweep, people=people.count, count=count), split=name
            )
            left, share_left = None if left is None or count is None else left - count, share_left - shares[name]
        return splits

    @property
    def pixels(self) -> int:
        """About how many an image has."""
        return int(self.scene.groups["camera"].high("width") * self.scene.groups["camera"].high("height"))

    @property
    def sources(self) -> dict[str, str]:
        """Digests of the files that the samples are made from."""
        return {**self.cast.sources, "backgrounds": self.photos.fingerprint}

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that the samples depend on."""
        people = [getattr(self.cast, field.name) for field in fields(self.cast) if field.name != "population"]
        settings = self.scene, people, self.sweep, self.labeller, self.renderer, self.split, self.sources
        return hashlib.sha256(repr(settings).encode()).hexdigest()

    @property
    def _seed(self) -> tuple[int, int]:
        return self.sweep.seed, SPLITS.index(self.split)

    @cached_property
    def _view(self) -> Views:
        heads_return = self.sweep.is_grid or (self.cast.count or math.inf) <= max(KEPT_HEADS, self.scene.most_faces)
        return Views(self.scene, self.cast, self.labeller, self.photos, self._seed, heads_return)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
