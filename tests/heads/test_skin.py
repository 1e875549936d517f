from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facewright.synth.heads.appearance import chart, palette
from facewright.synth.heads.appearance.regions import regions
from facewright.synth.heads.appearance.skin.creases import strains
from facewright.synth.heads.appearance.skin.makeup import Cosmetics, makeup_strength
from facewright.synth.heads.appearance.skin.material import SkinMaterials
from facewright.synth.heads.appearance.skin.noise import CELLS_MM, noise_planes
from facewright.synth.heads.appearance.skin.pigments import color_of, to_colors
from facewright.synth.heads.appearance.skin.spots import add_spots
from facewright.synth.heads.appearance.skin.surface import surface
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.head import Stance
from facewright.synth.heads.look import Look, Makeup, Shape, Skin
from facewright.synth.heads.template import template
from facewright.synth.render.mesh import Part
from facewright.synth.render.transform import Transform

SMILE = {"mouthSmileLeft": 1.0, "mouthSmileRight": 1.0}
shares = st.floats(0, 1)


def person(number=0, size=192, age=30, **skin):
    return Look((0, number), size, Shape(age=age, sex=0), Skin(**skin))


def materials(look):
    return SkinMaterials(look, Cosmetics.of(look))


def area(size, sides, heights):
    """The texels of the face between two distances from the midline and two heights, in millimetres."""
    where = regions(size)
    return (sides[0] <= where.side) & (where.side < sides[1]) & (heights[0] < where.y) & (where.y < heights[1])


def lab(color):
    return cv2.cvtColor(np.float32(color).reshape(1, 1, 3) / 255, cv2.COLOR_RGB2Lab)[0, 0]


@given(shares, shares, shares)
def test_every_skin_has_the_hue_and_chroma_of_real_skin(tone, redness, undertone):
    lightness, a, b = lab(palette.skin_color(person(tone=tone, redness=redness, undertone=undertone)))
    assert 22 < lightness < 82
    assert 20 < np.degrees(np.arctan2(b, a)) < 75
    assert 11 < np.hypot(a, b) < 34


def test_tone_darkens_in_even_steps():
    steps = -np.diff([lab(color_of(Skin(tone)))[0] for tone in np.linspace(0, 1, 6)])
    assert 6 < steps.min() < steps.max() < 17


def test_the_kernel_and_the_formula_give_one_colour():
    skin, planes = Skin(tone=0.6, undertone=0.9), np.zeros((4, 16, 16), np.float32)
    planes[:3] = np.reshape([0.5, 0.3, 0.1], (3, 1, 1))
    to_colors(planes, skin, 1, 0.5)
    assert planes[:, 3, 5] == pytest.approx([*color_of(skin, 0.5, 0.3, 0.1), 127.5], abs=0.5)


@pytest.mark.parametrize("tone", [0, 0.5, 1])
def test_the_palette_gives_the_mean_colour_of_cheeks_and_chest(tone):
    textures = np.array([materials(person(k, 128, tone=tone)).relaxed.texture[..., :3] for k in range(8)])
    for texels in (area(128, (30, 55), (-60, -22)), area(128, (0, 60), (-240, -170))):
        assert textures[:, texels].mean((0, 1)) == pytest.approx(palette.skin_color(person(tone=tone)), rel=0.07)


def test_a_person_is_the_same_at_every_detail_and_unlike_others():
    def face(number, size):
        texture = materials(person(number, size, 60, moles=1, blemishes=0.7)).relaxed.texture[..., :3]
        return cv2.resize(texture, (32, 32), interpolation=cv2.INTER_AREA)[area(32, (28, 60), (-90, -12))].astype(float)

    same, other = (np.abs(face(1, 128) - each).mean() for each in (face(1, 512), face(2, 128)))
    assert same < 1.5
    assert other > 3 * same


def test_an_outfit_leaves_the_skin_alone():
    look = person(3, moles=1, freckles=0.5, scars=1, birthmarks=1)
    outfit = replace(look, outfit=(7,), redrawn=frozenset({"makeup", "makeup.chance", "clothes", "skin.shine"}))
    assert np.array_equal(materials(look).relaxed.texture, materials(outfit).relaxed.texture)


def test_freckles_are_round_on_the_side_of_the_face():
    """There a texel is two to three times as wide as it is high."""
    texels, ratios = surface(768), []
    planes = np.zeros((6, 768, 768), np.float32)
    add_spots(planes, person(size=768, age=1, freckles=0.8), texels)
    count, labels = cv2.connectedComponents((planes[0] * (regions(768).turn > 45) > 0.1).astype(np.uint8))
    points, labels = texels.points[:, labels > 0], labels[labels > 0]
    for label in range(1, count):
        if (own := labels == label).sum() >= 10:
            _, short, long = np.linalg.eigvalsh(np.cov(points[:, own]))
            ratios.append(np.sqrt(long / short))
    assert len(ratios) >= 5
    assert np.median(ratios) < 1.3


def test_noise_is_as_fine_across_the_side_of_the_face_as_down_it():
    texels, gains = surface(512), (CELLS_MM == 7.5).astype(np.float32)[:, None]
    noise, side = noise_planes(texels, gains, 5)[0], (regions(512).turn > 45) & area(512, (50, 72), (-40, 60))
    across, down = (
        np.abs(np.gradient(noise, axis=axis)[side])
        / np.linalg.norm(np.gradient(texels.points, axis=axis + 1)[:, side], axis=0)
        for axis in (1, 0)
    )
    assert noise[side].std() == pytest.approx(1, abs=0.2)
    assert across.mean() == pytest.approx(down.mean(), rel=0.2)


def fold_depth_mm(material):
    return -1000 * material.relief[area(len(material.relief), (20, 38), (-60, -46))].min()


def test_folds_deepen_with_age_unless_wrinkles_are_off():
    young, middle, old, smooth = (
        np.mean([fold_depth_mm(materials(person(k, age=age, wrinkles=wrinkles)).relaxed) for k in range(6)])
        for age, wrinkles in ((15, 1), (45, 1), (75, 1), (75, 0))
    )
    assert young < 0.25
    assert 2 * young < middle < old / 1.5
    assert 0.8 < old < 3
    assert smooth < 0.3


def test_a_smile_deepens_and_darkens_the_folds_and_leaves_the_forehead():
    skin = materials(person(size=256))
    rest, smiling = skin.relaxed, skin.under(strains(SMILE, 0.5))
    darker = rest.texture[..., 1].astype(int) - smiling.texture[..., 1]
    assert fold_depth_mm(smiling) > fold_depth_mm(rest) + 0.3
    assert darker[area(256, (20, 38), (-60, -46))].max() > 10
    assert not darker[area(256, (0, 50), (25, 60))].any()
    assert not any(strains({"jawOpen": 1, "mouthSmileLeft": 0.1}, 0.5))


def test_a_head_takes_the_material_that_suits_its_expression_and_size():
    head, still = BuiltinPopulation().head(0, person()), Transform(np.eye(3), np.zeros(3))

    def skin(expression, box_px):
        return head.completed(Stance(expression, still, still, box_px)).mesh.materials[0]

    assert skin({}, 70) is head.mesh.materials[0]
    assert skin(SMILE, 70) is skin(dict.fromkeys(SMILE, 0.9), 70) is not skin({}, 70)
    assert skin(SMILE, 16) is skin({}, 70)


@pytest.mark.parametrize("key", ["moles", "scars", "birthmarks"])
def test_a_mark_changes_only_a_small_part_of_the_skin(key):
    plain, marked = (materials(person(size=256, **{key: amount})).relaxed.texture[..., :3] for amount in (0, 1))
    change = np.abs(plain.astype(int) - marked).max(-1)
    assert change.max() > 12
    assert (change > 0).mean() < 0.01


def test_women_get_makeup_first_and_its_chance_is_kept():
    def share(chance, sex):
        looks = (Look((0, k), shape=Shape(sex=sex), makeup=Makeup(chance, 1)) for k in range(400))
        return np.mean([makeup_strength(look) for look in looks])

    assert (share(0, 0), share(0.21, 1), share(1, 1)) == (0, 0, 1)
    assert share(0.21, 0) == pytest.approx(0.5, abs=0.07)


def test_foundation_evens_the_skin_and_lipstick_stays_on_the_lips():
    look, cheeks = person(freckles=1, blemishes=1), area(192, (25, 55), (-50, -18))
    bare, founded, painted = (
        SkinMaterials(look, cosmetics).relaxed.texture[..., :3].astype(int)
        for cosmetics in (Cosmetics(), Cosmetics(1, foundation=1), Cosmetics(1, lipstick=1))
    )
    assert founded[cheeks].std(0).max() < 0.6 * bare[cheeks].std(0).max()
    changed, lips = np.abs(painted - bare).max(-1) > 3, np.isin(regions(192).parts, (Part.UPPER_LIP, Part.LOWER_LIP))
    assert (changed & lips).sum() / (changed | lips).sum() > 0.8


def test_parts_lie_where_the_landmarks_say():
    mean, size = template(), 768
    landmarks = mean.landmarks.locate(mean.vertices)

    def parts(points):
        columns, rows = chart.column_of(chart.azimuth_of(points)), chart.row_of(points[:, 1])
        return set(regions(size).parts[(size * rows).astype(int), (size * columns).astype(int)].tolist())

    up, upper, lower = np.array([0, 0.0012, 0]), landmarks[49:54], landmarks[55:60]
    assert parts(upper - up) == {Part.UPPER_LIP}
    assert parts(lower + up) == {Part.LOWER_LIP}
    assert parts(upper + up) == parts(lower - up) == {Part.SKIN}
    assert parts(landmarks[28:36] + up) == {Part.NOSE}
    assert parts(landmarks[[2, 4, 6, 8]] + 2 * up) == {Part.SKIN}
    assert parts(landmarks[[6, 8, 10]] - 10 * up) == {Part.NECK}
    assert parts(mean.vertices[(np.abs(mean.vertices[:, 0]) > 0.08) & (mean.vertices[:, 1] > -0.06)]) == {Part.EAR}
