"""Layouts of places outdoors. Each function fills the stage that it is given."""

from facewright.synth.scene.surroundings.furnishings import (
    dimmed,
    dye,
    hang_things,
    lettering,
    paint,
    shade,
    stand_things,
    uneven_light,
)
from facewright.synth.scene.surroundings.stage import WHITE, Stage

_BLUE_SKY, _GREY_SKY = (0.42, 0.58, 0.85), (0.8, 0.83, 0.88)
_HAZE = 0.8, 0.86, 0.92
_HORIZON_M = 200


def street(stage: Stage) -> None:
    """Lay out houses, shops, vehicles and signs on the `stage`."""
    stage.frame(4, 20, 65)
    _sky(stage)
    stage.ground(stage.sprite("gravel", "gravel", "tiles", "masonry"), dimmed(WHITE, stage.between(0.6, 1)), _HORIZON_M)
    _tree_line(stage)
    x = -1.2 * stage.reach_m - 4 * stage.random()
    while x < 1.2 * stage.reach_m:
        facade, bays, color = (
            stage.sprite("facade"),
            stage.one_of((1, 1.5, 2)),
            dimmed(shade(stage), stage.between(0.8, 1.1)),
        )
        width_m, height_m = bays * facade.width_m, stage.one_of((1, 1, 1.5, 2, 3)) * facade.height_m
        if stage.random() < 0.85:
            stage.surface(facade, (x, height_m, 0), (width_m, 0, 0), (0, -height_m, 0), color, fade=(0, 0.25))
            if stage.random() < 0.6:
                for k in range(shops := int(bays + 0.5)):
                    stage.hang(
                        stage.sprite("shop"), x + (k + 0.5) * width_m / shops, 1.7, 0.9 * width_m / shops, 3.4, color
                    )
        x += width_m
    hang_things(stage, int(2.5 * stage.random()), "board", "poster")
    stand_things(stage, int(stage.span_m * 0.35 * stage.random()), 0.03, 0.15, "tree", "street", "street")
    stand_things(stage, int(1 + stage.span_m * 0.3 * stage.random()), 0.15, 0.45, "vehicle", "vehicle", "street")


def park(stage: Stage) -> None:
    """Lay out grass, bushes and trees on the `stage`."""
    stage.frame(4, 16)
    _sky(stage)
    is_wooded = stage.random() < 0.5
    ground = stage.sprite("grass", "grass", "gravel")
    stage.ground(ground, (stage.between(0.9, 1.35), stage.between(1, 1.2), stage.between(0.9, 1.2)), _HORIZON_M)
    _tree_line(stage)
    if is_wooded:
        stage.wall(stage.sprite("foliage"), shade(stage), stage.one_of((1.3, 2.0, 0.0)), stage.between(1, 2))
    elif stage.random() < 0.4:
        stage.wall(stage.sprite("fence"), dimmed(WHITE, stage.between(0.2, 1)), stage.between(1, 2.5))
    stand_things(stage, 2 + int(4 * stage.random()), 0, 0.3, "tree", "tree", "bush", "street")


def greenery(stage: Stage) -> None:
    """Lay out leaves that are close behind on the `stage`."""
    stage.frame(1.5, 5)
    stage.cover(stage.sprite("foliage"), (stage.random(), stage.random(), 0.9, 0.9), shade(stage))
    stage.ground(stage.sprite("grass", "gravel"))
    uneven_light(stage, 0.8)
    disc = stage.sprite("disc")
    for _ in range(int(14 * stage.random() ** 2)):  # the sky, through gaps
        size_m = stage.span_m * stage.scale(0.01, 0.04)
        stage.hang(disc, stage.along(), stage.between(stage.middle_m, stage.top_m), size_m, size_m, dimmed(_HAZE, 1.6))
    for _ in range(int(3 * stage.random())):
        plant = stage.sprite("tree", "bush")
        stage.stand(plant, stage.between(-1.2, 1.2), 0.1, 0, stage.between(2, 4) / plant.height_m, shade(stage))


def stadium(stage: Stage) -> None:
    """Lay out a pitch, advertising boards and stands on the `stage`."""
    stage.frame(5, 20, 55)
    _sky(stage)
    if stage.random() < 0.7:
        stage.ground(stage.sprite("grass"), (1, 1.2, 1.1), 1)
    else:
        stage.ground(stage.sprite("tiles", "cloth", "plaster"), dimmed(dye(stage), 0.8), 1, 3)
    stage.wall(
        stage.sprite("seats", "jumble"),
        dimmed(shade(stage), 0.8),
        stage.one_of((6.0, 0.0, 0.0)),
        stage.between(0.8, 1.4),
    )
    uneven_light(stage, 1, 6)
    for y in (0.5, stage.between(2.5, 6)):
        x, board = -1.2 * stage.reach_m - 3 * stage.random(), stage.sprite("board")
        while x < 1.2 * stage.reach_m:
            board = board if stage.random() < 0.5 else stage.sprite("board")
            stage.hang(board, x + 2, y, 4, 1)
            x += 4
    if stage.random() < 0.25:
        stage.wall(stage.sprite("fence"), dimmed(WHITE, stage.between(0.2, 1)), 3, 2)


def house_wall(stage: Stage) -> None:
    """Lay out a wall of brick, stone or boards on the `stage`, with notices or writing."""
    stage.frame(1.5, 6, 55)
    material = stage.one_of(("masonry", "masonry", "masonry", "slats", "wood", "plaster", "gravel"))
    _sky(stage)
    stage.ground(stage.sprite("gravel", "tiles"), shade(stage))
    stage.wall(stage.sprite(material), paint(stage) if material in ("slats", "plaster") else shade(stage))
    lettering(stage, int(4 * stage.random() ** 3), (0.5, 0.5, 0.5))
    hang_things(stage, int(stage.span_m * 0.6 * stage.random()), "poster", "board", "hanging")
    uneven_light(stage, 0.8)
    stand_things(stage, int(3 * stage.random()), 0.05, 0.2, "street", "bush", "tree")


def landscape(stage: Stage) -> None:
    """Lay out hills, woods or only the sky on the `stage`."""
    stage.frame(6, 20)
    if stage.random() < 0.3:
        _sky(stage)
    else:
        stage.cover_with_photo(stage.sprite("landscape"), 0.5)
    stand_things(stage, int(2.5 * stage.random()), 0, 0.3, "tree", "bush", "street")


def _sky(stage: Stage) -> None:
    is_blue = stage.random() < 0.55
    stage.cover(
        stage.sprite("blank"),
        (0, 0, 1, 1),
        _BLUE_SKY if is_blue else dimmed(_GREY_SKY, stage.between(0.85, 1.25)),
        -0.6 if is_blue else -0.2,
    )
    if stage.random() < 0.6:
        stage.cover(stage.sprite("clouds"), (stage.random(), stage.random(), 0.7, 1), dimmed(WHITE, 1.05))


def _tree_line(stage: Stage) -> None:
    """Hazy woods that hide the horizon."""
    distance_m, reach_m = 3 * stage.distance_m, 4 * (stage.reach_m + stage.distance_m)
    height_m = stage.eye_m + stage.span_m * stage.between(0.05, 0.3)
    wood = (-reach_m, height_m, distance_m), (2 * reach_m, 0, 0), (0, -height_m, 0)
    stage.surface(stage.sprite("foliage"), *wood, dimmed(_HAZE, 1.2), 3, fade=(0, 0.4))
    for k in range(4 + int(5 * stage.random())):
        tree = stage.sprite("tree")
        zoom = height_m * stage.between(1.8, 3) / tree.height_m
        stage.stand(tree, stage.between(-1.1, 1.1), -2.8 + 0.15 * k, 0, zoom, dimmed(_HAZE, stage.between(1, 1.4)))
