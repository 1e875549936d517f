"""Scalp hair, beards, brows and lashes on the built-in head."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import facewright
from facewright import Part
from facewright.synth.heads.appearance.hair.brows import Brows
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.haircut import Haircut
from facewright.synth.heads.appearance.hair.hairline import Hairline
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.head import Stance
from facewright.synth.heads.look import FacialHair, Hair, Look, Shape
from facewright.synth.heads.look.trait_names import TRAIT_NAMES
from facewright.synth.render.transform import Transform

BARE = [f"{group}=none" for group in ("hats", "glasses", "masks", "headphones", "earrings", "hands", "occluders")]
PLAIN = *BARE, "effects=none", "background=none", "expression=none", "heads.images=1", "labels.maps=[segmentation]"
FRONTAL = *PLAIN, "pose=frontal", "camera=fixed", "shape.age=30", "hair.chance=1", "hair.balding=0"
BRAIDED = "cornrows", "braids", "locs"
STILL = Transform(np.eye(3), np.zeros(3))


def samples(count, *keys):
    return facewright.faces(*FRONTAL, *keys, f"count={count}")[:count]


def posed(look, expression=None, head_from_torso=STILL, box_px=200):
    head = BuiltinPopulation().head(0, look).expressing(expression or {})
    return head.completed(Stance(expression or {}, head_from_torso, STILL, box_px))


def scalp_strands(head):
    return [strands for mesh in head.attire for strands in mesh.strands if strands.part == Part.HAIR]


def scalp_points(head):
    return np.hstack([strands.points[:, strands.opacity > 0.05] for strands in scalp_strands(head)])


@pytest.mark.parametrize("style", TRAIT_NAMES["hair_style"][1:])
def test_every_style_is_labelled_and_leaves_the_face_clear(style):
    (sample,) = samples(1, f"hair.style={style}", "hair.fringe=0", "camera.face_size=0.4")
    face = sample["faces"][0]
    assert TRAIT_NAMES["hair_style"][int(face["traits"]["hair_style"])] == style
    assert (sample["segmentation"] == Part.HAIR).sum() > (10 if style == "bald" else 150)
    assert set(face["landmarks_visibility"][27:48]) == {"visible"}


@pytest.mark.parametrize("style", TRAIT_NAMES["hair_style"][1:])
@pytest.mark.parametrize("detail_px", [128, 448])
def test_strands_are_finite_and_lie_near_the_head(style, detail_px):
    head = posed(Look(detail_px=detail_px, hair=Hair(1, length=1, volume=1, fringe=1, curl=0.8, style=style)))
    for strands in scalp_strands(head):
        assert np.abs(strands.points - np.reshape((0, -0.05, -0.09), (3, 1, 1))).max() < 0.3
        assert 0 <= strands.opacity.min() <= strands.opacity.max() <= 1
        assert np.isfinite([*strands.colors, strands.widths, strands.openness]).all()
    assert scalp_strands(head) or (style, detail_px) == ("buzz", 128) or style in BRAIDED


@pytest.mark.parametrize("style", BRAIDED)
@pytest.mark.parametrize("detail_px", [128, 448])
def test_braids_are_round_tubes_that_face_outwards(style, detail_px):
    mesh = posed(Look(detail_px=detail_px, hair=Hair(1, length=1, style=style))).attire[-1]
    sides = 3 if detail_px == 128 else 6
    rings = mesh.vertices.reshape(-1, sides, 3)
    spokes = rings - rings.mean(1, keepdims=True)
    radii = np.linalg.norm(spokes, axis=2)
    assert mesh.materials[0].part == Part.HAIR and 0.0025 < np.median(radii) < 0.007
    assert np.ptp(radii, axis=1).max() < 1e-3
    assert np.median((mesh.normals.reshape(spokes.shape) * spokes).sum(2) / (radii + 1e-9)) > 0.9


def test_ears_do_not_poke_through_hair_that_hangs_over_them():
    keys = "hair.style=long", "pose.yaw_deg=90", "shape.spread=2", "hair.volume=0", "hair.curl=0"
    dataset, covered = facewright.faces(*FRONTAL, *keys, "count=10"), 0
    for person in range(10):
        if not Haircut.of(Look((0, person), hair=Hair(style="long")), 0).tucked[0]:
            covered += 1
            assert not (dataset[person]["segmentation"] == Part.EAR).any()
    assert covered >= 5


def test_length_volume_and_fringe_keep_their_meanings():
    def points(**keys):
        return scalp_points(posed(Look(shape=Shape(sex=0), hair=Hair(1, **{"style": "long", **keys}))))

    def on_forehead(points):
        return ((np.abs(points[0]) < 0.025) & (points[1] < 0.04) & (points[2] > 0)).sum()

    assert points(length=1)[1].min() < points(length=0)[1].min() - 0.08
    assert points(volume=1)[1].max() > points(volume=0)[1].max() + 0.004
    assert on_forehead(points(fringe=1)) > 10 + 5 * on_forehead(points(fringe=0))


def test_long_hair_stays_on_the_shoulders_when_the_head_turns():
    look, shift = Look(hair=Hair(1, length=1, style="long")), Transform(np.eye(3), np.array([0.05, 0, 0]))
    still, turned = scalp_points(posed(look)), scalp_points(posed(look, head_from_torso=shift))
    assert (turned - still)[0, still[1] < -0.17] == pytest.approx(0.05, abs=1e-5)
    assert not (turned - still)[:, still[1] > -0.05].any()


@pytest.mark.parametrize("style", ["afro", "spiky", "long", "bun", "locs"])
def test_no_hair_pokes_through_a_hat(style):
    keys = f"hair.style={style}", "hair.volume=1", "hats.chance=1", "hats.kind=beanie", "camera.face_size=0.4"
    for sample, hairless in zip(samples(3, *keys), samples(3, *keys, "hair.chance=0"), strict=True):
        hat = hairless["segmentation"] == Part.HAT
        crown = np.flatnonzero(hat.any(1))[0]
        assert not (sample["segmentation"][: crown + 14] == Part.HAIR).any()


def test_styles_follow_sex_age_and_curl():
    def share(styles, curl=0.0, **shape):
        looks = [
            Look((0, k), shape=Shape(**shape), hair=Hair(1, length=k / 200, curl=curl, balding=k * 0.618 % 1))
            for k in range(200)
        ]
        return np.mean([Haircut.of(look, Hairline.of(look).baldness).style in styles for look in looks])

    long, coiled = ("long", "bob", "ponytail", "bun"), ("afro", "braids", "locs", "cornrows")
    assert share(long, sex=0) > 0.7
    assert share(long, sex=1) < 0.1
    assert share(["bald"], sex=1, age=70) > 0.1
    assert share(["bald"], sex=1, age=20) == share(["bald"], sex=0, age=70) == 0
    assert share(coiled, curl=1, sex=0) > 0.3
    assert share(coiled, sex=0) == 0


def test_hair_darkens_with_its_colour_key_and_greys_with_age():
    means = np.array([HairColor.of_scalp(Look(hair=Hair(color=color))).mean for color in np.linspace(0, 1, 6)])
    assert (np.diff(means, axis=0) < 0).all()
    assert means[0, 0] > 0.1 > 0.012 > means[-1, 0]
    assert [HairColor.of_scalp(Look(shape=Shape(age=age))).grey for age in (30, 95)] == [0, 0.97]


@pytest.mark.parametrize("style", TRAIT_NAMES["facial_hair_style"][1:])
def test_beards_are_labelled_below_the_eyes_and_off_the_neck(style):
    keys = f"facial_hair.style={style}", "facial_hair.chance=1", "facial_hair.density=1", "shape.sex=1"
    (sample,) = samples(1, *keys)
    face, rows = sample["faces"][0], np.nonzero(sample["segmentation"] == Part.FACIAL_HAIR)[0]
    eyes, (mouth, chin) = min(y for _, y in face["landmarks"][36:48]), (face["landmarks"][k][1] for k in (57, 8))
    assert len(rows) > 20
    assert rows.min() > eyes - 3
    assert rows.max() < {"moustache": mouth + 2, "long": 128}.get(style, 2 * chin - mouth)
    assert rows.max() > chin + 4 or style != "long"


def test_a_beard_follows_the_jaw_and_lashes_follow_a_blink():
    look = Look(detail_px=384, shape=Shape(sex=1), facial_hair=FacialHair(1, 1, "goatee"))
    (lashes, _, beard), moved = posed(look).mesh.strands, posed(look, {"jawOpen": 1, "eyeBlinkLeft": 1}).mesh.strands
    on_chin, drop = beard.points[1, :, 0] < -0.09, (lashes.points - moved[0].points)[1, :, -1]
    assert (beard.points - moved[2].points)[1, on_chin].mean() > 0.01
    assert drop[lashes.points[0, :, 0] > 0].max() > 0.008
    assert np.abs(drop[lashes.points[0, :, 0] < 0]).max() < 0.002


def test_brow_landmarks_lie_on_the_brows():
    for sample in samples(8, "hair.chance=0", "camera.width=256", "camera.height=256", "shape.age=8..80"):
        landmarks = np.array(sample["faces"][0]["landmarks"])
        pixel_mm = 62 / np.linalg.norm(landmarks[42:48].mean(0) - landmarks[36:42].mean(0))
        for part, points in ((Part.RIGHT_EYEBROW, landmarks[17:22]), (Part.LEFT_EYEBROW, landmarks[22:27])):
            distances = cv2.distanceTransform((sample["segmentation"] != part).view(np.uint8), cv2.DIST_L2, 5)
            assert distances[tuple(points.astype(int).T[::-1])].max() * pixel_mm < 2.5


def test_brows_differ_between_people_and_not_between_outfits():
    own = [Brows.of(Look((0, k), shape=Shape(sex=k % 2))) for k in range(40)]
    thicknesses = [2 * brows.halves.max() for brows in own]
    assert min(thicknesses) < 6.5
    assert max(thicknesses) > 9
    outfit = Brows.of(
        replace(Look((0, 0), shape=Shape(sex=0)), outfit=(5,), redrawn=frozenset({"hair", "facial_hair"}))
    )
    assert np.array_equal(outfit.heights, own[0].heights)


def test_strands_are_spent_by_the_size_of_the_face():
    look = Look(hair=Hair(1, style="side_part"))
    tiny, usual, large = (
        posed(look, box_px=12),
        posed(replace(look, detail_px=192)),
        posed(replace(look, detail_px=768)),
    )
    assert not scalp_strands(tiny)
    assert any(mesh.materials[0].part == Part.HAIR for mesh in tiny.attire)
    assert 150 < len(scalp_strands(usual)[0].widths) < 1500
    assert len(scalp_strands(large)[0].widths) > 3000
