from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

import facewright
from facewright.synth.heads.appearance.body import limbs
from facewright.synth.heads.appearance.body.figure import Figure
from facewright.synth.heads.appearance.body.garments import STYLES, Garments, pattern_of
from facewright.synth.heads.appearance.body.panel import TILE_M, Fabric
from facewright.synth.heads.appearance.body.trunk import LEVELS_M, Trunk, skin_places
from facewright.synth.heads.appearance.body.wardrobe import Outfit
from facewright.synth.heads.appearance.prints import DESIGNS, Print
from facewright.synth.heads.builtin import BuiltinPopulation, anatomy
from facewright.synth.heads.look import Clothes, Look, Shape
from facewright.synth.heads.look.clothes import ClothesKind
from facewright.synth.render.mesh import Part

KINDS = get_args(ClothesKind)[1:]
BARE = [f"{group}=none" for group in ("hair", "hats", "masks", "headphones", "occluders", "effects")]
LABELLED = *BARE, "labels.maps=[segmentation]", "heads.images=1", "clothes.scarf=0", "clothes.necklace=0"


def parts(*keys, count=1):
    return [sample["segmentation"] for sample in facewright.faces(*LABELLED, *keys)[:count]]


def figure_of(**shape):
    head = BuiltinPopulation().head(0, Look(shape=Shape(**shape)))
    return head, next(follower for follower in head.followers if isinstance(follower, Figure))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_joins_the_neck_without_a_hole(kind):
    keys = f"clothes.kind={kind}", "camera=fixed", "camera.face_size=0.3", "pose=frontal", "shape=adults"
    for labels in parts(*keys, "camera.shift_y=0", count=3):
        below_the_eyes = labels[64:, 54:74]
        assert (below_the_eyes != Part.BACKGROUND).all()
        assert (labels[-2:, 54:74] == Part.CLOTHES).mean() > 0.5 or kind in ("vest", "dress", "v_neck")


def test_necklines_show_less_skin_the_higher_they_are():
    keys = "camera=fixed", "camera.face_size=0.3", "camera.shift_y=-0.1", "pose=frontal", "shape=adults"
    kinds = "roll_neck", "t_shirt", "v_neck", "vest"
    skin = [np.sum(np.equal(parts(*keys, f"clothes.kind={kind}", count=4), Part.NECK)) for kind in kinds]
    assert skin == sorted(skin)
    assert skin[-1] > 3 * skin[0] > 0


@pytest.mark.parametrize("shape", [{"age": 2}, {"sex": 1, "build": 1, "spread": 2}, {"sex": 0, "build": 0, "age": 80}])
def test_the_trunk_follows_the_heads_own_neck(shape):
    head, figure = figure_of(**shape)
    neck = head.mesh.vertices[skin_places(anatomy())[0]]
    ring = figure.trunk.grid[LEVELS_M == 0][0, :, :3]
    assert np.linalg.norm(ring[:, None] - neck, axis=2).min(1).max() < 0.011  # the vertices are about 15 mm apart
    assert np.ptp(ring[:, 0]) < 0.17


def test_bodies_follow_age_sex_and_build():
    def waist(trunk: Trunk):
        return np.ptp(trunk.grid[-5, :, 0])

    child, woman, man, heavy = (
        figure_of(**shape)[1].trunk for shape in ({"age": 5}, {"sex": 0}, {"sex": 1}, {"sex": 1, "build": 1})
    )
    assert child.size < 0.75 < woman.size < man.size < 1.25
    assert child.joints[0, 0] < woman.joints[0, 0] < man.joints[0, 0]
    assert waist(heavy) > 1.05 * waist(man)


@pytest.mark.parametrize("kind", KINDS)
def test_tiny_people_have_few_triangles(kind):
    for style in range(STYLES):
        assert 200 < len(pattern_of(Garments(kind, style), 0, True, True)[1].triangles) < 700


def test_a_sleeve_does_not_squeeze_its_cloth_at_the_shoulder():
    sleeve = limbs.arm(0, 2, limbs.SLEEVES["long"], 0.005, 3)[0]
    widths_on_tile_m, widths_m = TILE_M * np.ptp(sleeve.uvs[..., 0], axis=1), np.ptp(sleeve.places[..., 1], axis=1)
    np.testing.assert_allclose(widths_on_tile_m, widths_m, rtol=0.15)


def test_a_collar_has_a_material_of_its_own_where_its_edge_shows():
    coarse, fine = (pattern_of(Garments("shirt"), detail, False, True)[1] for detail in (1, 2))
    assert coarse.material_fabrics.count(Fabric.TOP) == 1
    assert fine.material_fabrics.count(Fabric.TOP) == 5  # the bodice, the collar, the placket and two sleeves
    for pattern in (coarse, fine):
        fabrics = np.take(pattern.material_fabrics, pattern.material_ids)
        np.testing.assert_array_equal(fabrics, pattern.fabrics[pattern.triangles[:, 0]])


def test_a_far_person_stands_on_two_legs():
    keys = "camera=fixed", "camera.face_size=0.06", "camera.shift_y=-0.4", "camera.width=200", "camera.height=200"
    heights, outlines = [], set()
    for labels in parts(*keys, "pose=frontal", "shape=adults", "clothes.kind=suit", count=6):
        rows = np.flatnonzero((labels != Part.BACKGROUND).any(1))
        heights.append(np.ptp(rows) / 12)
        shins = labels[rows[-1] - 14] != Part.BACKGROUND
        outlines.add(int((np.diff(shins.astype(int)) == 1).sum()))
    assert 8 < min(heights) < max(heights) < 14  # in face boxes; some sit
    assert max(outlines) == 2


def test_clothes_are_redrawn_only_when_asked():
    look = Look(seed=(3,), clothes=Clothes(prints=0.5))
    kept = {Outfit.of(replace(look, outfit=(k,))).garments for k in range(12)}
    redrawn = {Outfit.of(replace(look, outfit=(k,), redrawn=frozenset({"clothes"}))).garments for k in range(12)}
    assert len(kept) == 1
    assert len(redrawn) > 6


def test_a_print_changes_nothing_else():
    for seed in range(20):
        plain, printed = (Outfit.of(Look((seed,), clothes=Clothes("shirt", chance))) for chance in (0, 1))
        assert (plain.top, bool(printed.top), plain.garments) == (None, True, printed.garments)
        np.testing.assert_array_equal(plain.colors, printed.colors)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_print_has_ink_and_is_the_same_at_every_size(design):
    colors = np.array([(0.0, 0, 0), (255, 255, 255), (255, 255, 255)])
    small, large = (Print(design, colors, 1).texture(side).mean() for side in (32, 384))
    assert 1 < large < 220
    assert small == pytest.approx(large, abs=1.5)


def test_no_shirt_shows_through_a_tie():
    keys = "clothes.kind=suit", "clothes.prints=0", "pose=frontal", "camera=fixed", "shape.age=40", "shape.sex=1"
    framing = "camera.width=360", "camera.height=360", "camera.face_size=0.33", "camera.shift_y=-0.2"
    for sample in facewright.faces(*BARE, *keys, *framing, "labels.maps=[albedo]", "heads.images=1", "count=6"):
        chin = int(sample["faces"][0]["landmarks"][8][1])
        tie = sample["albedo"][chin + 70 : chin + 115, 174:186].astype(int)
        assert np.ptp(tie, axis=(0, 1)).max() < 40
