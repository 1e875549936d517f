"""The built-in places: which layouts go with which light, and their pictures."""

import math
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import weighted
from facewright.synth.render.environment import EnvironmentMap
from facewright.synth.scene.surroundings import furnishings, indoors, outdoors
from facewright.synth.scene.surroundings.defocus import defocused, drawn_size
from facewright.synth.scene.surroundings.panels import PANEL_SIZE, SPRITE, draw_panels
from facewright.synth.scene.surroundings.panorama import Panorama, Source
from facewright.synth.scene.surroundings.sprites import atlas
from facewright.synth.scene.surroundings.stage import Stage

_DECOY_CHANCE = 0.2
_CAST_SHOWN = 0.2  # the power of the light's colour on sRGB values, most of it being white-balanced away
_LEAST_VIEW_BLUR = 0.02  # hides the pixels of a built-in map
_MIDDLE_GREY, _METERED = 140, 0.4  # a camera's exposure takes a place this part of the way to that byte


def panorama(stage: Stage) -> None:
    """Fill the `stage` with the environment map's own view."""
    stage.frame(4, 8)
    stage.cover_with_view(35, 70)


def still_life(stage: Stage) -> None:
    """Fill the `stage` with part of a photo of things indoors."""
    stage.frame(2, 4)
    stage.cover_with_photo(stage.sprite("still_life"), 0.4)


class Kind(NamedTuple):
    """A kind of place: its `name` in the labels, its `layout`, its `weight`, and the `maps` that may light it."""

    name: str
    layout: Callable[[Stage], None]
    weight: int
    maps: tuple[str, ...]


_HOMES = "apartment", "apartment", "hotel_room", "lobby", "laboratory"
_HALLS = "lobby", "dance_hall", "mall", "warehouse", "workshop", "footbridge", "laboratory"
_STUDIOS = "softbox_studio", "lamp_studio", "dance_hall", "apartment", "lobby"
_TOWNS = (
    "overcast_square",
    "overcast_square",
    "sunny_city",
    "courtyard",
    "evening_square",
    "evening_quay",
    "dusk_harbour",
)
_WOODS = "pine_forest", "garden", "garden", "sunny_park", "overcast_square"
_FIELDS = "sunny_park", "sunrise_field", "cloudy_sky", "dawn_hills", "night_field", "overcast_square"
KINDS = (
    Kind("room", indoors.room, 18, _HOMES),
    Kind("hall", indoors.hall, 8, _HALLS),
    Kind("market", indoors.market, 5, _HALLS + _TOWNS),
    Kind("press_wall", indoors.press_wall, 6, _STUDIOS),
    Kind("podium", indoors.podium, 10, _STUDIOS),
    Kind("bare_wall", indoors.bare_wall, 7, _STUDIOS),
    Kind("dark_venue", indoors.dark_venue, 8, _STUDIOS),
    Kind("street", outdoors.street, 11, _TOWNS),
    Kind("park", outdoors.park, 6, _WOODS),
    Kind("greenery", outdoors.greenery, 4, _WOODS),
    Kind("stadium", outdoors.stadium, 5, ("cloudy_sky", "overcast_square", "sunny_city", "dance_hall")),
    Kind("house_wall", outdoors.house_wall, 4, _TOWNS),
    Kind("landscape", outdoors.landscape, 4, _FIELDS),
    Kind("still_life", still_life, 2, _HOMES),
    Kind("panorama", panorama, 3, _HOMES + _HALLS + _TOWNS + _WOODS),
)
_WEIGHTS = {kind: kind.weight for kind in KINDS}


@cache
def builtin_panoramas() -> dict[str, Panorama]:
    """Return the environment maps that come with Facewright, by name."""
    with (files("facewright.assets") / "environments/environments.npz").open("rb") as file:
        stored = np.load(file)
        columns = (stored[key].tolist() for key in ("names", "sources", "source_colors", "casts"))
        return {
            name: Panorama(EnvironmentMap(soft, name), Source(*source, color=tuple(color)), tuple(cast))  # type: ignore[misc]
            for soft, name, source, color, cast in zip(stored["soft"].astype(np.float32), *columns, strict=True)
        }


class Place(NamedTuple):
    """A built-in place of one `kind`, under the `light` of a map, whose details follow from the `seed`."""

    kind: Kind
    light: Panorama
    seed: int

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> "Place":
        """Return a place that `rng` chooses."""
        which, light, seed = rng.random(3).tolist()
        kind = weighted(_WEIGHTS, which)
        return cls(kind, builtin_panoramas()[kind.maps[int(light * len(kind.maps))]], int(seed * 2**53))

    def picture(self, width: int, height: int, blur: float, heading_deg: float = 0) -> NDArray[np.uint8]:
        """Return it in sRGB at `width` by `height`, for a camera that faces the longitude `heading_deg` of its map.

        It is out of focus by a disc that is `blur` times the longer side.
        """
        light_side = math.sin(math.radians(self.light.source.longitude_deg - heading_deg))
        stage = Stage(self.seed, height / width, f"view of {self.light.name}", heading_deg, light_side)
        exposure = 1.08 - 0.4 * stage.random() ** 2
        self.kind.layout(stage)
        if stage.random() < _DECOY_CHANCE:
            furnishings.decoys(stage)
        blur = max(blur, _LEAST_VIEW_BLUR) if self.kind.layout is panorama else blur
        size = drawn_size(width, height, blur)
        halvings = sum(max(size) <= side_px for side_px in (128, 256))  # a small picture needs only small sprites
        sprites = atlas(halvings)
        panels = np.array(stage.panels, np.float64).reshape(-1, PANEL_SIZE)
        sprites.load(panels[:, SPRITE].astype(int).tolist())
        red, green, blue = (share**_CAST_SHOWN for share in self.light.cast)
        squares = np.empty((size[1], size[0], 3), np.float32)
        draw_panels(panels, stage.projection(*size), sprites.texels, sprites.levels, (red, green, blue), squares)
        if self.kind.layout is not indoors.dark_venue:
            exposure *= (_MIDDLE_GREY / (cv2.mean(squares)[1] ** 0.5 + 10)) ** _METERED
        return defocused(squares, blur, width, height, exposure)
