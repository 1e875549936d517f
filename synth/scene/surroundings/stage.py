"""A place while it is laid out: panels before a camera.

The axes are x to the right, y up and z away, in metres. The back wall is the plane z = 0, and the ground is y = 0.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.synth.scene.surroundings.sprites import VIEW_ELEVATION_DEG, Sprite, sprite_groups

Vector = tuple[float, float, float]
Item = TypeVar("Item")

WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)


class Stage:
    """Collects `panels` from the back to the front.

    Args:
        seed: Decides every choice.
        aspect: The picture's height over its width.
        view: The sprite group that shows the environment map's own horizon.
        heading_deg: The longitude in that map that the camera faces.
        light_side: Where the key light is, from -1 at the left to 1 at the right.

    Attributes:
        random: Returns a number from 0 to 1.
        panels: The numbers of each panel, end to end, as `draw_panels` takes them.
        reach_m: How far the camera sees along the wall to each side.
        top_m: About the highest point of the wall that it sees.
        bottom_m: About the lowest.
    """

    def __init__(self, seed: int, aspect: float, view: str, heading_deg: float, light_side: float) -> None:
        self.random, self.view = Random(seed).random, view
        self.panels: list[float] = []
        self._groups, self._aspect = sprite_groups(), aspect
        self._heading_deg, self._light_side = heading_deg, light_side

    def frame(self, least_m: float, most_m: float, turn_deg: float = 35) -> None:
        """Aim the camera, to see from `least_m` to `most_m` of the wall, turned by at most `turn_deg`."""
        self.span_m, self._focal = self.scale(least_m, most_m), self.between(1.1, 2)
        self.distance_m = self.span_m * self._focal
        yaw = math.radians(turn_deg) * (self.random() - self.random())
        self._cos, self._sin = math.cos(yaw), math.sin(yaw)
        self.eye_m = self.between(1.1, 1.7)
        self._lift = self.between(-0.1, 0.1) + 0.012 * min(self.span_m, 15)  # wide views have the horizon lower
        width_m, height_m = self.span_m / max(self._aspect, 1), self.span_m * min(self._aspect, 1)
        self.reach_m = 0.5 * width_m / (self._cos - 0.5 * abs(self._sin) / self._focal)
        self.middle_m = self.eye_m + self._lift * self.span_m
        self.top_m, self.bottom_m = self.middle_m + 0.62 * height_m, self.middle_m - 0.62 * height_m
        self._half_width_m = width_m / 2

    def projection(self, width: int, height: int) -> NDArray[np.float64]:
        """Return the camera's (3, 4) matrix for a picture of `width` by `height` pixels."""
        focal, cos, sin = self._focal * max(width, height), self._cos, self._sin
        x, y, distance = width / 2, height / 2 + self._lift * max(width, height), self.distance_m
        return np.array(
            [
                [focal * cos + x * sin, 0, x * cos - focal * sin, x * distance],
                [y * sin, -focal, y * cos, focal * self.eye_m + y * distance],
                [sin, 0, cos, distance],
            ]
        )

    def between(self, low: float, high: float) -> float:
        """Return a uniform draw from `low` to `high`."""
        return low + (high - low) * self.random()

    def scale(self, low: float, high: float) -> float:
        """Return a draw from `low` to `high` that is uniform in the logarithm."""
        return low * (high / low) ** self.random()

    def one_of(self, items: Sequence[Item]) -> Item:
        """Return one of the `items`."""
        return items[int(self.random() * len(items))]

    def sprite(self, *groups: str) -> Sprite:
        """Return a sprite of one of the `groups`."""
        return self.one_of(self._groups[self.one_of(groups)])

    def along(self) -> float:
        """Return the x of a place on the wall that is in view."""
        return self.reach_m * (2 * self.random() - 1)

    def surface(
        self,
        sprite: Sprite,
        corner: Vector,
        across: Vector,
        down: Vector,
        color: Vector = WHITE,
        zoom: float = 1.0,
        opacity: float = 1.0,
        fade: tuple[float, float] = (0.0, 0.0),
    ) -> None:
        """Add a panel that is tiled with a material.

        Args:
            sprite: The material.
            corner: The panel's top-left corner.
            across: Its edge to the right.
            down: Its edge downwards.
            color: A gain on the material's colours.
            zoom: Enlarges the material.
            opacity: From 0 to 1.
            fade: How much darker the panel is at its right and at its lower edge.
        """
        repeats = math.hypot(*across) / (sprite.width_m * zoom), math.hypot(*down) / (sprite.height_m * zoom)
        self._add(sprite, corner, across, down, color, opacity, (self.random(), -repeats[1], *repeats), fade)

    def wall(
        self, sprite: Sprite, color: Vector = WHITE, top_m: float = 0.0, zoom: float = 1.0, opacity: float = 1.0
    ) -> None:
        """Cover the wall with the material `sprite`, up to `top_m` if that is given. The rest is as in `surface`."""
        top_m, reach_m = top_m or 2 * self.top_m, 1.3 * self.reach_m
        fade = -self._light_side * self.between(0.3, 0.7)  # it is brighter towards the light
        self.surface(
            sprite, (-reach_m, top_m, 0), (2 * reach_m, 0, 0), (0, -top_m, 0), color, zoom, opacity, (fade, 0.1)
        )

    def ground(self, sprite: Sprite, color: Vector = WHITE, far_m: float = 0.0, zoom: float = 1.0) -> None:
        """Cover the ground, up to `far_m` behind the wall, with the material `sprite`. The rest is as in `surface`."""
        if far_m or self.bottom_m < 0:
            reach_m = 3 * (self.reach_m + far_m) + self.distance_m
            self.surface(
                sprite, (-reach_m, 0, far_m), (2 * reach_m, 0, 0), (0, 0, -far_m - self.distance_m), color, zoom
            )

    def hang(
        self,
        sprite: Sprite,
        x: float,
        y: float,
        width_m: float,
        height_m: float,
        color: Vector = WHITE,
        opacity: float = 1.0,
    ) -> None:
        """Put a `sprite` of `width_m` by `height_m` on the wall, centred at `x`, `y`. The rest is as in `stand`."""
        if y - height_m / 2 < self.top_m and y + height_m / 2 > self.bottom_m:
            corner = x - width_m / 2, y + height_m / 2, 0
            self._add(sprite, corner, (width_m, 0, 0), (0, -height_m, 0), color, opacity)

    def stand(
        self,
        sprite: Sprite,
        side: float,
        nearer: float,
        base_m: float = 0.0,
        zoom: float = 1.0,
        color: Vector = WHITE,
        opacity: float = 1.0,
    ) -> None:
        """Stand a cut-out so that it faces the camera, mirrored in half of the cases.

        Args:
            sprite: The cut-out.
            side: Where it is in the picture, from -1 at the left edge to 1 at the right.
            nearer: The share of the way from the wall to the camera at which it stands; below 0 it is behind the wall.
            base_m: The height of its foot.
            zoom: Enlarges it.
            color: A gain on its colours.
            opacity: From 0 to 1.
        """
        width_m, top_m = sprite.width_m * (zoom if self.random() < 0.5 else -zoom), base_m + sprite.height_m * zoom
        if top_m - self.eye_m > (self.bottom_m - self.eye_m) * (1 - nearer):
            left_m, forward_m = side * self._half_width_m * (1 - nearer) - width_m / 2, nearer * self.distance_m
            cos, sin = self._cos, self._sin
            corner = left_m * cos - forward_m * sin, top_m, -left_m * sin - forward_m * cos
            self._add(sprite, corner, (width_m * cos, 0, -width_m * sin), (0, base_m - top_m, 0), color, opacity)

    def cover(
        self, sprite: Sprite, window: tuple[float, float, float, float], color: Vector = WHITE, fade: float = 0.0
    ) -> None:
        """Fill the picture with a `sprite`'s `window` (x, y, width, height), in a `color` that may `fade` down."""
        width_m, height_m = 2.02 * self._half_width_m, 2.02 * self._half_width_m * self._aspect
        across = width_m * self._cos, 0, -width_m * self._sin
        corner = -across[0] / 2, self.middle_m + height_m / 2, -across[2] / 2
        self._add(sprite, corner, across, (0, -height_m, 0), color, window=window, fade=(0, fade))

    def cover_with_photo(self, sprite: Sprite, least: float) -> None:
        """Fill the picture with a part of the photo `sprite` that has at `least` this share of the largest size."""
        height = min(1, self._aspect * sprite.width_m / sprite.height_m) * self.scale(least, 0.98)
        width = height * sprite.height_m / sprite.width_m / self._aspect
        self.cover(sprite, (self.between(0.005, 0.995 - width), self.between(0.005, 0.995 - height), width, height))

    def cover_with_view(self, least_deg: float, most_deg: float) -> None:
        """Fill the picture with the map's own view, of which its longer side spans `least_deg` to `most_deg`."""
        width_deg = self.between(least_deg, most_deg) / max(self._aspect, 1)
        height = min(width_deg * self._aspect / (2 * VIEW_ELEVATION_DEG), 0.98)
        top = min(max(0.5 - height * (0.5 + self._lift), 0.01), 0.99 - height)
        left = ((self._heading_deg - width_deg / 2) / 360 + 0.5) % 1
        self.cover(self.sprite(self.view), (left, top, width_deg / 360, height))

    def _add(
        self,
        sprite: Sprite,
        corner: Vector,
        across: Vector,
        down: Vector,
        color: Vector,
        opacity: float = 1.0,
        window: tuple[float, float, float, float] = (0, 0, 0, 0),
        fade: tuple[float, float] = (0, 0),
    ) -> None:
        """Append a panel's numbers. The `window` is where in the sprite it starts and how often that repeats."""
        self.panels += sprite.number, *corner, *across, *down, *window, *color, opacity, *fade
