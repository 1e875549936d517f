"""The built-in places: which layouts go with which light, and their pictures."""

import math
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.environment import EnvironmentMap
from facewright.synth.scene.surroundings import indoors, outdoors, props
from facewright.synth.scene.surroundings.panels import PANEL_SIZE, draw_panels
from facewright.synth.scene.surroundings.panorama import Panorama, Source
from facewright.synth.scene.surroundings.sprites import atlas
from facewright.synth.scene.surroundings.stage import Stage

_DECOY_CHANCE = 0.2
_CAST_SHOWN = 0.2  # the power of the light's colour on sRGB values, most of it being white-balanced away
_MOST_DRAWN_PX = 1024  # the sprites have no more detail than this


def panorama(stage: Stage) -> None:
    """Fill the `stage` with the environment map's own view."""
    stage.frame(4, 8)
    stage.cover_with_view(35, 70)


def still_life(stage: Stage) -> None:
    """Fill the `stage` with part of a photo of things indoors."""
    stage.frame(2, 4)
    stage.cover_with_photo(stage.sprite("still_life"), 0.4)


class Kind(NamedTuple):
    """A kind of place: its `layout`, its `weight` among the kinds, and the names of the `maps` that may light it."""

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
    Kind(indoors.room, 20, _HOMES),
    Kind(indoors.hall, 8, _HALLS),
    Kind(indoors.press_wall, 6, _STUDIOS),
    Kind(indoors.podium, 10, _STUDIOS),
    Kind(indoors.bare_wall, 8, _STUDIOS),
    Kind(indoors.dark_venue, 8, _STUDIOS),
    Kind(outdoors.street, 11, _TOWNS),
    Kind(outdoors.park, 6, _WOODS),
    Kind(outdoors.greenery, 4, _WOODS),
    Kind(outdoors.stadium, 5, ("cloudy_sky", "overcast_square", "sunny_city", "dance_hall")),
    Kind(outdoors.house_wall, 4, _TOWNS),
    Kind(outdoors.landscape, 4, _FIELDS),
    Kind(still_life, 2, _HOMES),
    Kind(panorama, 4, _HOMES + _HALLS + _TOWNS + _WOODS),
)
_WEIGHTED_KINDS = [kind for kind in KINDS for _ in range(kind.weight)]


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
        kind = _WEIGHTED_KINDS[int(which * len(_WEIGHTED_KINDS))]
        return cls(kind, builtin_panoramas()[kind.maps[int(light * len(kind.maps))]], int(seed * 2**53))

    def picture(self, width: int, height: int, blur: float) -> NDArray[np.uint8]:
        """Return it in sRGB at `width` by `height`, out of focus by a disc that is `blur` times the longer side."""
        stage = Stage(self.seed, height / width, f"view of {self.light.name}")
        exposure = 1.12 - 0.55 * stage.random() ** 2
        self.kind.layout(stage)
        if stage.random() < _DECOY_CHANCE:
            props.decoys(stage)
        side = drawn_side_px(max(width, height), blur)
        size = [max(round(length * side / max(width, height)), 1) for length in (width, height)]
        sprites = atlas(2 if side <= 80 else 1 if side <= 200 else 0)
        sprites.load(stage.panels[::PANEL_SIZE])  # type: ignore[arg-type]
        red, green, blue = (exposure * share**_CAST_SHOWN for share in self.light.cast)
        squares = np.empty((size[1], size[0], 3), np.float32)
        panels = np.array(stage.panels, np.float64).reshape(-1, PANEL_SIZE)
        draw_panels(panels, stage.projection(*size), sprites.texels, sprites.levels, (red, green, blue), squares)
        return defocused(squares, blur * side, width, height)


def drawn_side_px(side_px: int, blur: float) -> int:
    """Return the longer side at which to draw a picture of `side_px` that `blur` will rob of finer detail."""
    disc_px = 2.2 * max(side_px / 128, 1) ** 0.55  # the more it is enlarged, the rounder its discs have to be
    return min(side_px, _MOST_DRAWN_PX, round(disc_px / max(blur, 1e-6)))


def defocused(squares: NDArray[np.float32], disc_px: float, width: int, height: int) -> NDArray[np.uint8]:
    """Blur the `squares` of sRGB bytes by a disc of `disc_px`, and return them as bytes at `width` by `height`."""
    blurred = cv2.filter2D(squares, -1, _disc(round(4 * disc_px))) if disc_px > 0.7 else squares
    picture = cv2.convertScaleAbs(cv2.sqrt(cv2.max(blurred, 0) if disc_px > 9 else blurred))  # a DFT may go below 0
    return np.asarray(
        picture if picture.shape[:2] == (height, width) else cv2.resize(picture, (width, height)), np.uint8
    )


@cache
def _disc(quarters: int) -> NDArray[np.float32]:
    """A kernel for a disc whose diameter is this many quarters of a pixel."""
    reach = math.ceil(quarters / 8)
    weights = np.clip(quarters / 8 + 0.7 - np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]), 0, 1)
    return (weights / weights.sum()).astype(np.float32)
