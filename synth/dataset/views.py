"""Labelled shots, with the heads and the views that neighbouring samples share."""

from collections.abc import Callable
from functools import lru_cache, partial

import orjson
from numpy.typing import NDArray

from facewright.synth.dataset.labels import Labeller
from facewright.synth.dataset.sample import FaceLabels
from facewright.synth.heads.head import Head
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.cast import Cast
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.shot import Shot
from facewright.synth.scene.sweep import SweepPosition
from facewright.synth.scene.view_setup import ViewSetup, draw_view

KEPT_HEADS = 24  # how many stay in memory if later samples may show them again
_DETAILS = 3  # the levels of detail at which each of a crowd may be needed


class Views:
    """Composes and labels views, and keeps only what a later sample may use, since a large head takes tens of MB.

    Args:
        scene: The parameters that are drawn from.
        cast: The people who appear.
        labeller: Which labels the views get.
        photos: The user's photos and environment maps.
        seed: The dataset's seed.
        heads_return: Whether a head may be needed again after other people's samples.
    """

    def __init__(
        self,
        scene: Scene,
        cast: Cast,
        labeller: Labeller,
        photos: BackgroundPhotos,
        seed: tuple[int, ...],
        heads_return: bool,
    ) -> None:
        self._scene, self._cast, self._labeller, self._photos, self._seed = scene, cast, labeller, photos, seed
        room = max(KEPT_HEADS if heads_return else 0, _DETAILS * scene.most_faces)
        if cast.population.size is not None:  # heads from files can be vast, so they have a cache limited by bytes
            room, heads_return = 1, True
        self._heads_return = heads_return
        # A cache of heads for each of the last two people, since threads may work on both sides of a change of person.
        self._heads_with = lru_cache(2)(lambda person: lru_cache(room)(partial(cast.head, scene)))
        self._sequence: tuple[SweepPosition, ViewSetup] | None = None
        self._is_shared = scene.cells("image") > 1
        self._last: tuple[SweepPosition, Shot, bytes, dict[str, NDArray]] | None = None

    def labelled(self, position: SweepPosition) -> tuple[Shot, list[FaceLabels], dict[str, NDArray]]:
        """Return the shot at a `position`, its faces' labels and its per-pixel labels, which the caller may change."""
        if (last := self._last) and last[0] == position:
            _, shot, encoded, maps = last
            faces = orjson.loads(encoded)
        else:
            shot = self.shot(position)
            faces, maps = self._labeller.faces(shot), self._labeller.pixel_maps(shot)
            if self._is_shared:  # JSON is the quickest deep copy
                self._last = position, shot, orjson.dumps(faces), maps
        return shot, faces, {name: pixels.copy() for name, pixels in maps.items()}

    def shot(self, position: SweepPosition) -> Shot:
        """Return the shot at a `position`, without its labels."""
        if position.time_s is None:
            return self._set_up(position).shot(None)
        start, kept = position.first_frame, self._sequence
        if not (kept and kept[0] == start):
            self._sequence = kept = start, self._set_up(start)
        return kept[1].shot(position.time_s)

    def _set_up(self, position: SweepPosition) -> ViewSetup:
        head_of: Callable[..., Head] = self._heads_with(None if self._heads_return else position.person)
        return draw_view(self._scene, self._cast, position, self._seed, head_of, self._photos)
