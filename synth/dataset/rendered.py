"""A dataset that renders each sample when it is asked for."""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any, Self, cast

import cv2

from facewright.core.streams import stream
from facewright.synth.dataset.hooks import Hooks
from facewright.synth.dataset.labels import Labeller
from facewright.synth.dataset.manifest import SPLITS
from facewright.synth.dataset.sample import Sample, Samples
from facewright.synth.dataset.views import KEPT_HEADS, Views
from facewright.synth.render.backends import view_of
from facewright.synth.render.cpu import CpuBackend
from facewright.synth.render.frame import Frame
from facewright.synth.render.interface import Backend
from facewright.synth.render.light import Light
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.cast import Cast
from facewright.synth.scene.lighting import Lighting
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.shot import Shot
from facewright.synth.scene.sweep import Sweep, SweepPosition

_METERED_SEQUENCES = 10_000  # whose meter readings are kept, for a loader that takes their frames in any order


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
        hooks: The user's functions that add labels and effects.
    """

    scene: Scene
    cast: Cast
    sweep: Sweep
    labeller: Labeller = Labeller()
    photos: BackgroundPhotos = BackgroundPhotos()
    renderer: Backend = CpuBackend()
    split: str = SPLITS[0]
    hooks: Hooks = Hooks()

    def __len__(self) -> int:
        return self.sweep.size

    def at(self, index: int) -> Sample:
        """Render sample `index`."""
        position = self.sweep.position(index)
        keys = (*self._seed, *position.image_keys)
        drawn = self.scene.draw("image", position.image_cell, *keys)
        effects, is_moving = drawn["effects"], position.time_s is not None
        metered = None
        if is_moving and effects.metering:  # a meter that followed each frame would make a sequence flicker
            metered = self._skin_luminance(position.first_frame, drawn["light"], keys)
        shot, faces, maps = self._views.labelled(position._replace(image_cell=0))
        frame, lights = self._lit(shot, drawn["light"], keys)
        camera, key, is_plain = shot.world.camera, lights[0], shot.background.kind == "plain"
        frame = frame if metered is None else replace(frame, skin_luminance=metered)
        image, effect_labels = effects.photograph(frame, shot.background.picture(key), camera, shot.faces_m, is_plain)
        if shot.grey:  # red light spreads furthest under the skin, as the near infrared does
            image = cv2.extractChannel(image, 0) if shot.infrared else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        sample = {
            **self.sweep.labels(index),
            "image": effects.degrade(image, stream("grain", *keys, *([position.frame] if is_moving else []))),
            "camera": {
                "matrix": camera.matrix.tolist(),
                "distortion": list(camera.coefficients),
                "width": camera.width,
                "height": camera.height,
            },
            "lights": [vars(light) | {"color": list(light.color)} for light in lights],
            "surroundings": shot.background.labels(key),
            "effects": effect_labels,
            "faces": faces,
            **maps,
        }
        self.hooks.apply(sample, index, keys, position.frame)
        return cast(Sample, sample)

    def splits(self, shares: Mapping[str, float]) -> dict[str, Self]:
        """Datasets that share no person and no draw. `shares` is of the people and of a count, by name in `SPLITS`."""
        shares = {name: shares[name] for name in SPLITS if shares.get(name)}
        counts, splits = self.sweep.counts(shares), {}
        for name, people in self.cast.split(shares).items():
            numbering = SPLITS.index(name), len(SPLITS)
            sweep = replace(self.sweep, people=people.count, count=counts[name], numbering=numbering)
            splits[name] = replace(self, cast=people, sweep=sweep, split=name)
        return splits

    @property
    def pixels(self) -> int:
        """About how many pixels an image has."""
        return int(self.scene.groups["camera"].high("width") * self.scene.groups["camera"].high("height"))

    @property
    def sources(self) -> dict[str, str]:
        """Digests of the files that the samples are made from."""
        return {**self.cast.sources, "backgrounds": self.photos.fingerprint, **self.hooks.sources}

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
    def _views(self) -> Views:
        heads_return = self.sweep.is_grid or (self.cast.count or math.inf) <= max(KEPT_HEADS, self.scene.most_faces)
        return Views(self.scene, self.cast, self.labeller, self.photos, self._seed, heads_return)

    def _lit(self, shot: Shot, lighting: Lighting, keys: tuple[int, ...]) -> tuple[Frame, list[Light]]:
        lights, environment = lighting.aimed_at(shot.world.focus).illumination(shot.background, stream("lamps", *keys))
        lamps = [light for light in lights if not (environment and light.kind == "sky")]
        return view_of(self.renderer, shot.world).frame(lamps, environment), lights

    @cached_property
    def _skin_luminance(self) -> Callable[[SweepPosition, Lighting, tuple[int, ...]], float]:
        """Gives what the meter reads at a position."""

        @lru_cache(_METERED_SEQUENCES)
        def read(position: SweepPosition, lighting: Lighting, keys: tuple[int, ...]) -> float:
            return self._lit(self._views.shot(position._replace(image_cell=0)), lighting, keys)[0].skin_luminance

        return read

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
