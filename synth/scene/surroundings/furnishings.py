"""Colours, and the things that places of every kind have in them."""

import colorsys

from facewright.synth.scene.surroundings.stage import BLACK, WHITE, Stage, Vector

_PRINT_HUES = 0.0, 0.0, 0.98, 0.07, 0.13, 0.36, 0.55, 0.6, 0.61, 0.63, 0.66  # signs and banners are mostly red or blue
_PAINT_HUES = 0.06, 0.08, 0.1, 0.11, 0.13, 0.14, 0.28, 0.5, 0.58, 0.0  # walls are mostly warm
_SKIN = (1.0, 0.83, 0.74), (0.93, 0.7, 0.57), (0.75, 0.52, 0.38), (0.45, 0.3, 0.22)
_LAMPS = (1.0, 0.85, 0.6), (1.0, 0.95, 0.85), (0.9, 0.95, 1.0), (1.0, 0.7, 0.35)


def dimmed(color: Vector, gain: float) -> Vector:
    """Return the `color` times a `gain`."""
    return color[0] * gain, color[1] * gain, color[2] * gain


def paint(stage: Stage) -> Vector:
    """Return a wall's colour, drawn by the `stage`."""
    return colorsys.hsv_to_rgb(
        stage.one_of(_PAINT_HUES), 0.03 + 0.5 * stage.random() ** 2.5, 1.02 - 0.5 * stage.random() ** 2
    )


def dye(stage: Stage) -> Vector:
    """Return a colour of print or cloth, drawn by the `stage`."""
    if stage.random() < 0.3:
        return dimmed(WHITE, stage.one_of((0.1, 0.2, 0.55, 0.95, 1.0)))
    hue = (stage.one_of(_PRINT_HUES) + stage.between(-0.025, 0.025)) % 1
    return colorsys.hsv_to_rgb(hue, stage.between(0.25, 0.85), stage.between(0.25, 0.85))


def ink(stage: Stage, paper: Vector) -> Vector:
    """Return a colour that can be read on `paper`, drawn by the `stage`."""
    color = dye(stage)
    return color if abs(sum(color) - sum(paper)) > 1 else (0.1, 0.1, 0.12) if sum(paper) > 1.7 else WHITE


def shade(stage: Stage) -> Vector:
    """Return the gain on one thing of the `stage`, which stands in its own light."""
    gain, warmth = stage.between(0.7, 1.15), stage.between(-0.06, 0.08)
    return gain * (1 + warmth), gain, gain * (1 - warmth)


def uneven_light(stage: Stage, most: float, top_m: float = 0.0) -> None:
    """Shade the `stage`'s wall in patches, up to `top_m`, by at `most` this share."""
    stage.wall(
        stage.sprite("dapple"), BLACK, top_m, stage.span_m * stage.between(0.25, 0.6), most * stage.between(0.3, 1)
    )


def hang_things(stage: Stage, count: int, *groups: str) -> None:
    """Hang `count` things of the `groups` on the `stage`'s wall, each with its shadow."""
    for _ in range(count):
        sprite, zoom, x, y = stage.sprite(*groups), stage.scale(0.7, 1.6), stage.along(), stage.between(1.2, 2.3)
        width_m, height_m = sprite.width_m * zoom, sprite.height_m * zoom
        stage.hang(sprite, x + 0.015, y - 0.03, 1.03 * width_m, height_m, BLACK, 0.35)
        stage.hang(sprite, x, y, width_m, height_m, shade(stage))


def stand_things(stage: Stage, count: int, farthest: float, nearest: float, *groups: str) -> None:
    """Stand `count` things of the `groups` on the `stage`, from `farthest` to `nearest` as `Stage.stand` counts."""
    for k in range(count):
        sprite, side, zoom = stage.sprite(*groups), stage.between(-1.15, 1.15), stage.between(0.9, 1.25)
        nearer = farthest + (nearest - farthest) * (k + stage.random()) / count
        if stage.bottom_m < 0:
            shadow = stage.sprite("glow")._replace(width_m=1.7 * sprite.width_m, height_m=0.2 + 0.2 * sprite.width_m)
            stage.stand(shadow, side, nearer, -0.42 * shadow.height_m * zoom, zoom, BLACK, 0.8)
        stage.stand(sprite, side, nearer, 0, zoom, shade(stage))


def lettering(stage: Stage, count: int, paper: Vector) -> None:
    """Print `count` words and logos of many sizes on the `stage`'s wall, whose colour is `paper`."""
    for _ in range(count):
        sprite, height_m = stage.sprite("word", "word", "logo"), stage.span_m * stage.scale(0.035, 0.3)
        y = stage.between(max(stage.bottom_m, 0) + height_m / 2, stage.top_m)
        stage.hang(sprite, stage.along(), y, height_m * sprite.width_m / sprite.height_m, height_m, ink(stage, paper))


def decoys(stage: Stage) -> None:
    """Put round and skin-coloured things of a face's size on the `stage`, such as balloons, fruit and balls."""
    side, base_m, size_m = (
        stage.between(-1, 1),
        stage.between(stage.bottom_m, stage.top_m),
        stage.span_m * stage.scale(0.03, 0.14),
    )
    for _ in range(1 + int(5 * stage.random() ** 2)):
        sprite = stage.sprite("ball", "ball", "small", "socket")
        is_ball = sprite.width_m == sprite.height_m
        color = (stage.one_of(_SKIN) if stage.random() < 0.55 else dye(stage)) if is_ball else shade(stage)
        if is_ball:
            sprite = sprite._replace(width_m=sprite.width_m * stage.between(0.6, 1))
        zoom = size_m * stage.between(0.8, 1.3) / max(sprite.width_m, sprite.height_m)
        side, base_m = side + stage.between(-3, 3) * size_m / stage.span_m, base_m + stage.between(-1, 1) * size_m
        stage.stand(sprite, side, 0.1, max(base_m, 0), zoom, color)


def lamps(stage: Stage, count: int, colored: bool = False) -> None:
    """Put `count` small, glaring lamps in the upper part of the `stage`'s picture, `colored` or white."""
    disc, glow, color = stage.sprite("disc"), stage.sprite("glow"), stage.one_of(_LAMPS)
    for _ in range(count):
        x, y, size_m = (
            stage.along(),
            stage.between(stage.middle_m - 0.15 * stage.span_m, stage.top_m),
            stage.span_m * stage.scale(0.012, 0.04),
        )
        own = dimmed(dye(stage), 1.5) if colored else color
        stage.hang(glow, x, y, 7 * size_m, 7 * size_m, own, 0.35)
        stage.hang(disc, x, y, size_m, size_m, dimmed(own, stage.between(1.2, 2.6)))
