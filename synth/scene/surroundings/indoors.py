"""Layouts of places indoors. Each function fills the stage that it is given."""

from facewright.synth.scene.surroundings.furnishings import (
    dimmed,
    dye,
    hang_things,
    ink,
    lamps,
    lettering,
    paint,
    shade,
    stand_things,
    uneven_light,
)
from facewright.synth.scene.surroundings.stage import BLACK, WHITE, Stage, Vector

_MOST_LOGOS = 7  # in a row of a press wall


def room(stage: Stage) -> None:
    """Lay out a home or an office on the `stage`."""
    stage.frame(1.4, 6, 55)
    color, ceiling_m = paint(stage), stage.between(2.5, 3.3)
    stage.cover(stage.sprite("blank"), (0, 0, 1, 1), dimmed(WHITE, stage.between(0.5, 0.9)), 0.4)
    stage.ground(stage.sprite("wood", "wood", "tiles", "gravel", "wallpaper"), shade(stage))
    material = stage.one_of(("plaster",) * 6 + ("tiles", "wood", "wallpaper", "masonry"))
    stage.wall(stage.sprite(material), color if material in ("plaster", "tiles") else dimmed(WHITE, 0.9), ceiling_m)
    stage.wall(stage.sprite("wood", "tiles", "plaster"), paint(stage), stage.one_of((0.1, 0.1, 0.1, 1.0, 1.3)))
    uneven_light(stage, 0.6, ceiling_m)
    x = -stage.reach_m - stage.random()
    while x < stage.reach_m:
        x += stage.one_of((_window, _window, _door, _bookcase, _pictures, _pictures, _pillar))(
            stage, x
        ) + stage.between(0.1, 0.7)
    if stage.random() < 0.4:
        _side_wall(stage, dimmed(color, stage.between(0.6, 1.05)), ceiling_m)
    hang_things(stage, int(2.5 * stage.random()), "hanging", "socket", "poster")
    count = int(stage.span_m * stage.between(0.25, 1))
    stand_things(stage, count, 0.02, 0.12, "furniture")
    if stage.random() < 0.6:
        _table(stage)
    stand_things(stage, count, 0.15, 0.3, "seat")
    uneven_light(stage, 0.35)
    if stage.random() < 0.4:
        lamp = stage.sprite("lamp")
        stage.stand(lamp, stage.between(-1, 1), 0.2, ceiling_m - lamp.height_m - 0.1)


def hall(stage: Stage) -> None:
    """Lay out a shop, a station or a fair on the `stage`, with ceiling lamps and signs."""
    stage.frame(3, 11, 55)
    stage.cover_with_view(60, 70)
    stage.ground(stage.sprite("tiles", "tiles", "wood"), paint(stage))
    if stage.random() < 0.6:
        stage.wall(stage.sprite("plaster", "tiles", "facade", "slats"), paint(stage), opacity=0.85)
    if stage.random() < 0.75:
        material = stage.sprite("shelves", "jumble", "shop", "shop")
        stage.wall(material, shade(stage), material.height_m * (2 if material.height_m < 2 else 1))
    x = -stage.reach_m
    while (x := x + stage.between(0.5, 3)) < stage.reach_m:
        x += stage.one_of((_pillar, _pillar, _door, _bookcase))(stage, x)
    hang_things(stage, 1 + int(stage.span_m * 0.4 * stage.random()), "board", "poster")
    lamps(stage, int(7 * stage.random()))
    stand_things(stage, int(stage.span_m * 0.7 * stage.random()), 0.05, 0.35, "furniture", "seat", "flag")


def market(stage: Stage) -> None:
    """Lay out a stall or a storeroom on the `stage`, with things of all sizes that hide each other."""
    stage.frame(2, 6)
    _backcloth(stage, stage.one_of(("jumble", "shelves", "cloth", "wood")), dimmed(shade(stage), 0.7))
    hang_things(stage, 2 + int(5 * stage.random()), "poster", "hanging", "board", "picture")
    uneven_light(stage, 0.9)
    rows, shadow = 3 + int(4 * stage.random()), stage.sprite("glow")
    for row in range(rows):
        nearer, floor_m = (
            0.04 * row,
            max(stage.bottom_m, 0) + (stage.top_m - max(stage.bottom_m, 0)) * (1 - (row + 1) / rows) * 0.8,
        )
        size_m, sprite = stage.span_m * stage.scale(0.07, 0.25), stage.sprite("small")
        for _ in range(2 + int(6 * stage.random())):
            if stage.random() < 0.7:
                sprite = stage.sprite("small", "small", "small", "seat", "hanging", "street", "furniture")
            side, own_m = stage.between(-1, 1), size_m * stage.between(0.8, 1.5)
            stage.stand(shadow, side, nearer, floor_m - 0.5 * own_m, 1.7 * own_m, BLACK, 0.7)
            stage.stand(sprite, side, nearer, floor_m, own_m / max(sprite.width_m, sprite.height_m), shade(stage))
        cloth = stage.sprite("cloth", "curtain", "wood", "board")
        if stage.random() < 0.6:
            x, width_m = stage.along(), stage.reach_m * stage.between(0.8, 2.5)
            color = dye(stage) if stage.random() < 0.6 else WHITE
            stage.surface(
                cloth, (x - width_m / 2, floor_m, 0), (width_m, 0, 0), (0, -floor_m, 0), color, 0.7, fade=(0, 0.5)
            )


def press_wall(stage: Stage) -> None:
    """Lay out a wall of sponsors' logos on the `stage`."""
    stage.frame(0.8, 4)
    paper = dimmed(WHITE, stage.between(0.8, 1.05)) if stage.random() < 0.4 else dye(stage)
    _backcloth(stage, "plaster", paper)
    marks = [(stage.sprite("logo", "word"), ink(stage, paper)) for _ in range(1 + int(3 * stage.random()))]
    step_m = 2 * stage.reach_m / stage.between(2, _MOST_LOGOS)
    rise_m, y, row = max(step_m * stage.between(0.5, 0.8), stage.span_m / 9), max(stage.bottom_m, 0.2), 0
    while y < stage.top_m:
        for column in range(int(2 * stage.reach_m / step_m) + 2):
            sprite, color = marks[(row + column) % len(marks)]
            zoom = min(0.75 * step_m / sprite.width_m, 0.65 * rise_m / sprite.height_m)
            x = (column - row % 2 / 2) * step_m - stage.reach_m
            stage.hang(sprite, x, y, sprite.width_m * zoom, sprite.height_m * zoom, color)
        y, row = y + rise_m, row + 1
    uneven_light(stage, 0.35)


def podium(stage: Stage) -> None:
    """Lay out a curtain or a banner on the `stage`, with lettering or flags."""
    stage.frame(1.2, 5)
    color, material = dye(stage), stage.one_of(("curtain", "curtain", "plaster", "plaster", "cloth", "wood", "slats"))
    _backcloth(stage, material, shade(stage) if material == "wood" else color)
    if material == "plaster":
        stage.wall(stage.sprite("blank"), dye(stage), stage.between(0.5, 1.6))
        lettering(stage, 1 + int(5 * stage.random()), color)
    uneven_light(stage, 0.7)
    if stage.random() < 0.5:
        flag = stage.sprite("flag")
        for _ in range(1 + int(stage.span_m * stage.random())):
            stage.stand(
                flag if stage.random() < 0.5 else stage.sprite("flag"),
                stage.between(-1.1, 1.1),
                0.1,
                0,
                1.1,
                shade(stage),
            )


def bare_wall(stage: Stage) -> None:
    """Lay out a plain wall or a studio's paper on the `stage`, with a pool of light."""
    stage.frame(1.2, 4)
    color = paint(stage) if stage.random() < 0.6 else dye(stage)
    _backcloth(
        stage, stage.one_of(("plaster", "plaster", "plaster", "tiles", "curtain")), dimmed(color, stage.between(0.6, 1))
    )
    size_m = stage.span_m * stage.between(1, 2.2)
    stage.hang(
        stage.sprite("glow"), 0.5 * stage.along(), stage.middle_m, size_m, size_m, dimmed(color, 1.15), stage.random()
    )
    hang_things(stage, int(1.5 * stage.random()), "picture", "socket", "poster")


def dark_venue(stage: Stage) -> None:
    """Lay out a concert or a party on the `stage`, where little but the lamps shows."""
    stage.frame(2, 8)
    color = dimmed(dye(stage), stage.between(0.15, 0.6))
    _backcloth(stage, stage.one_of(("curtain", "jumble", "masonry", "shelves", "plaster")), color)
    for _ in range(int(3 * stage.random())):
        size_m = stage.span_m * stage.between(0.4, 1.2)
        stage.hang(
            stage.sprite("glow"),
            stage.along(),
            stage.middle_m + 0.3 * stage.along(),
            size_m,
            1.5 * size_m,
            dye(stage),
            0.5,
        )
    lettering(stage, int(1.6 * stage.random()), BLACK)
    lamps(stage, int(12 * stage.random() ** 2), stage.random() < 0.4)
    for _ in range(int(3 * stage.random())):
        stage.stand(stage.sprite("furniture", "seat"), stage.between(-1, 1), 0.2, 0.3, 1, dimmed(WHITE, 0.35))


def _backcloth(stage: Stage, material: str, color: Vector) -> None:
    stage.cover(stage.sprite("blank"), (0, 0, 1, 1), dimmed(color, 0.5))
    stage.ground(stage.sprite("gravel", "wood", "tiles"), dimmed(paint(stage), 0.7))
    stage.wall(stage.sprite(material), color)


def _window(stage: Stage, left_m: float) -> float:
    """This and the like of it put something on the wall, from `left_m` on, and return its width."""
    frame, height_m, sill_m = stage.sprite("window"), stage.between(1.2, 1.5), stage.between(0.8, 1)
    width_m, glare = height_m * frame.width_m / frame.height_m, stage.between(1.1, 2.1)
    x, y = left_m + width_m / 2, sill_m + height_m / 2
    pane = (left_m + 0.03, sill_m + height_m - 0.03, 0), (width_m - 0.06, 0, 0), (0, 0.06 - height_m, 0)
    stage.hang(stage.sprite("glow"), x, y, 2.4 * width_m, 2.4 * height_m, WHITE, 0.4)
    stage.surface(stage.sprite("landscape", "foliage", "facade"), *pane, dimmed((0.97, 1, 1.06), glare), 0.9)
    stage.hang(
        stage.sprite("blank"), x, y, width_m - 0.06, height_m - 0.06, dimmed(WHITE, glare), stage.between(0.1, 0.5)
    )
    stage.hang(frame, x, y, width_m, height_m, shade(stage) if stage.random() < 0.7 else (0.4, 0.3, 0.22))
    if (kind := stage.random()) < 0.25:
        stage.surface(
            stage.sprite("slats"), pane[0], pane[1], (0, -height_m * stage.between(0.3, 1), 0), WHITE, 0.7, 0.9
        )
    elif kind < 0.7:
        cloth, color, drawn_m = stage.sprite("curtain"), stage.one_of((paint, dye))(stage), stage.between(0.3, 0.6)
        for edge_m in (left_m - 0.2, left_m + width_m + 0.2 - drawn_m):
            stage.surface(cloth, (edge_m, sill_m + height_m + 0.12, 0), (drawn_m, 0, 0), (0, -2.1, 0), color, 0.6)
    return width_m + 0.2


def _door(stage: Stage, left_m: float) -> float:
    door = stage.sprite("door")
    width_m = 2.1 * door.width_m / door.height_m
    stage.hang(stage.sprite("blank"), left_m + width_m / 2, 1.07, width_m + 0.1, 2.16, paint(stage))
    stage.hang(
        stage.sprite("shelves", "jumble", "plaster"), left_m + width_m / 2, 1.05, width_m, 2.1, dimmed(WHITE, 0.25)
    )
    if stage.random() < 0.7:
        stage.hang(door, left_m + width_m / 2, 1.05, width_m - 0.03, 2.08, shade(stage))
    return width_m


def _bookcase(stage: Stage, left_m: float) -> float:
    width_m, height_m = stage.between(0.8, 2), 1.1 * stage.one_of((4, 5, 6, 6)) / 3
    stage.hang(stage.sprite("glow"), left_m + width_m / 2, height_m / 2, 2 * width_m, 2 * height_m, BLACK, 0.9)
    stage.surface(
        stage.sprite("shelves"), (left_m, height_m, 0), (width_m, 0, 0), (0, -height_m, 0), shade(stage), fade=(0, 0.25)
    )
    return width_m


def _pictures(stage: Stage, left_m: float) -> float:
    sprite, zoom, y = (
        stage.sprite("picture", "picture", "poster", "hanging"),
        stage.scale(0.7, 1.5),
        stage.between(1.4, 1.9),
    )
    width_m, height_m = sprite.width_m * zoom, sprite.height_m * zoom
    stage.hang(sprite, left_m + width_m / 2 + 0.015, y - 0.025, 1.03 * width_m, height_m, BLACK, 0.4)
    stage.hang(sprite, left_m + width_m / 2, y, width_m, height_m, shade(stage))
    return width_m


def _pillar(stage: Stage, left_m: float) -> float:
    width_m, top_m, material, color = (
        stage.between(0.25, 0.6),
        2 * stage.top_m,
        stage.sprite("plaster", "tiles"),
        paint(stage),
    )
    stage.surface(material, (left_m, top_m, 0), (width_m, 0, 0), (0, -top_m, 0), color, fade=(0.2, 0.2))
    stage.surface(material, (left_m + width_m, top_m, 0), (0.12, 0, 0), (0, -top_m, 0), dimmed(color, 0.55))
    return width_m


def _side_wall(stage: Stage, color: Vector, ceiling_m: float) -> None:
    side = stage.one_of((-1, 1))
    x, length_m = side * stage.reach_m * stage.between(0.2, 0.8), stage.distance_m
    across = side * 0.8 * length_m, 0, -0.6 * length_m  # splayed, so that the camera is never behind it
    stage.surface(
        stage.sprite("plaster", "plaster", "shelves", "curtain"),
        (x, ceiling_m + 0.01, 0),
        across,
        (0, -ceiling_m, 0),
        color,
        fade=(-0.8, 0.15),
    )


def _table(stage: Stage) -> None:
    table, side = stage.sprite("table"), stage.between(-1, 1)
    stage.stand(table, side, 0.14, 0, 0.95 / table.height_m, shade(stage))
    for _ in range(1 + int(4 * stage.random())):
        thing, beside = stage.sprite("small"), stage.between(-1, 1) * table.width_m / stage.span_m
        stage.stand(
            thing,
            side + beside,
            0.14,
            0.88,
            stage.between(0.3, 0.55) / max(thing.width_m, thing.height_m),
            shade(stage),
        )
