from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import facewright
from facewright import Part
from facewright.synth.heads.appearance.accessories import choice
from facewright.synth.heads.appearance.accessories.cover import HAIR_ROOM_M, cover_of
from facewright.synth.heads.appearance.accessories.dress import with_accessories
from facewright.synth.heads.appearance.accessories.fit import Hull
from facewright.synth.heads.builtin import BuiltinPopulation, anatomy
from facewright.synth.heads.head import Stance
from facewright.synth.heads.look import Earrings, Glasses, Hats, Look, Masks, Shape
from facewright.synth.heads.look.accessories import GlassesKind, HatKind
from facewright.synth.scene.pose import Pose

SCAN = Path(__file__).parents[1] / "formats/version1/head.glb"
GROUPS = {
    "glasses": Part.GLASSES,
    "hats": Part.HAT,
    "masks": Part.MASK,
    "headphones": Part.HEADPHONES,
    "earrings": Part.EARRING,
}
PLAIN = [f"{group}=none" for group in (*GROUPS, "hair", "facial_hair", "occluders", "hands", "expression", "effects")]
PLAIN += ["pose=frontal", "camera=fixed", "labels.maps=[segmentation]", "count=1"]
SHAPES = Shape(age=5, sex=0, build=0, spread=1), Shape(age=45, sex=1, build=1, spread=1.5)


@pytest.fixture(scope="module")
def people():
    looks = [Look((0, index), 192, shape=shape) for index, shape in enumerate(SHAPES)]
    return [(replace(BuiltinPopulation().head(0, look), attire=(), followers=()), look) for look in looks]


def worn(head, look, pose=Pose(), expression={}, **groups):  # noqa: B006, B008
    head = with_accessories(head, anatomy(), replace(look, **groups))
    stance = Stance(expression, pose.head_from_torso(), pose.head_from_torso(), 64)
    return head.expressing(expression).completed(stance)


def covered(points, centre, mesh, margin_m=0.0):
    """Whether the ray from the centre through each point meets the mesh more than the margin beyond that point."""
    a, b, c = (mesh.vertices[mesh.triangles] - centre).astype(float).transpose(1, 0, 2)
    rays, volume = points - centre, np.vecdot(a, np.cross(b, c))
    solid = np.abs(volume) > 1e-13
    weights = np.stack([rays @ np.cross(*pair)[solid].T for pair in ((b, c), (c, a), (a, b))]) / volume[solid]
    lengths = np.linalg.norm(rays, axis=1, keepdims=True)
    return ((weights >= -1e-9).all(0) & (weights.sum(0) < lengths / (lengths + margin_m))).any(1)


@pytest.mark.parametrize("kind", [kind for kind in get_args(HatKind)[1:] if kind != "headband"])
def test_headwear_leaves_room_for_flat_hair_all_over_its_cover(people, kind):
    x, y, z = anatomy().canonical.T
    for head, look in people:
        hats = Hats(1, kind)
        edge = cover_of(replace(look, hats=hats)).edge_m(np.arctan2(x, z + 0.085))
        scalp = head.mesh.vertices[np.flatnonzero(y > np.maximum(edge + 0.024, 0.085 * (z > -0.06) + 0.02))]
        (hat,) = worn(head, look, hats=hats).attire
        assert len(scalp) > 20
        assert covered(scalp, np.array([0, 0.02, -0.08]), hat, HAIR_ROOM_M / 2).all()


@pytest.mark.parametrize("kind", ["hood", "headscarf"])
def test_a_hood_hides_the_ears_and_its_lower_part_stays_with_the_body(people, kind):
    x, y, _ = anatomy().canonical.T
    for head, look in people:
        pose, hats = Pose(yaw_deg=30, neck=1), Hats(1, kind)
        (ahead,), (turned,) = worn(head, look, hats=hats).attire, worn(head, look, pose, hats=hats).attire
        ears = head.mesh.vertices[np.flatnonzero((np.abs(x) > 0.078) & (np.abs(y + 0.02) < 0.04))]
        assert len(ears) > 50
        assert covered(ears, np.array([0, -0.01, -0.08]), ahead).all()
        top, bottom = ahead.vertices[:, 1].argmax(), ahead.vertices[:, 1].argmin()
        assert turned.vertices[top] == pytest.approx(ahead.vertices[top], abs=1e-4)
        assert turned.vertices[bottom] == pytest.approx(pose.head_from_torso()(ahead.vertices[bottom]), abs=2e-3)


@pytest.mark.parametrize("kind", ["surgical", "cloth", "respirator"])
@pytest.mark.parametrize("expression", [{}, {"jawOpen": 1.0}])
def test_a_mask_covers_nose_lips_and_chin_however_far_the_jaw_drops(people, kind, expression):
    for head, look in people:
        masked = worn(head, look, expression=expression, masks=Masks(1, kind))
        landmarks = masked.landmarks.locate(masked.mesh.vertices)
        assert covered(
            landmarks[[8, *range(30, 36), *range(48, 60)]], np.array([0, -0.05, -0.05]), *masked.attire
        ).all()
        assert not covered(landmarks[36:48], np.array([0, 0, -0.05]), *masked.attire).any()


@pytest.mark.parametrize("kind", get_args(GlassesKind)[1:])
def test_the_arms_of_glasses_lie_along_the_head_and_end_behind_the_ears(people, kind):
    x, y, z = anatomy().canonical.T
    for head, look in people:
        frame, lenses = worn(head, look, glasses=Glasses(1, 0, kind)).attire
        skin = head.mesh.vertices
        ears = skin[np.flatnonzero((np.abs(x) > 0.078) & (np.abs(y + 0.02) < 0.04) & (z < -0.06))]
        arms = frame.vertices[frame.vertices[:, 2] < ears[:, 2].max()]
        assert np.linalg.norm(arms[:, None] - skin, axis=2).min(1).max() < 0.014
        assert np.abs(frame.vertices[:, 0]).max() < np.abs(ears[:, 0]).max()
        assert arms[:, 2].min() < ears[:, 2].mean() - 0.008
        assert arms[:, 1].min() < ears[:, 1].max() - 0.015
        assert covered(head.points.locate(skin)[:2], np.array([0, 0, -0.5]), lenses, 0.008).all()


def test_a_hull_is_the_convex_surface_around_its_points():
    directions = np.random.default_rng(0).normal(size=(3000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    dented = directions * np.where(directions[:, :1] > 0.99, 0.05, 0.1)
    assert Hull.around(dented, np.zeros(3)).radii(directions) == pytest.approx(0.1, abs=0.0015)


@pytest.mark.parametrize(("group", "part"), GROUPS.items())
def test_each_accessory_is_labelled_and_only_its_chance_adds_it(group, part):
    keys = *PLAIN, "pose.yaw_deg=50", "camera.width=192", "camera.height=192"
    bare, dressed = facewright.faces(*keys)[0], facewright.faces(*keys, f"{group}.chance=1")[0]
    assert set(np.unique(dressed["segmentation"])) & set(GROUPS.values()) == {part}
    assert not set(np.unique(bare["segmentation"])) & set(GROUPS.values())


def test_clear_lenses_hide_no_eye():
    face = facewright.faces(*PLAIN, "glasses.chance=1", "glasses.dark=0")[0]["faces"][0]
    assert face["visible"]["left_eye"]
    assert face["visible"]["right_eye"]


def test_chances_are_shares_of_all_people_and_kinds_lean_by_sex():
    looks = [Look((0, k), shape=Shape(sex=k % 100 / 99), hats=Hats(1), earrings=Earrings(0.2)) for k in range(3000)]
    rings = np.array([bool(choice.earrings_of(replace(look, hats=Hats()))) for look in looks])
    is_male = np.array([look.shape.sex > 0.5 for look in looks])
    assert rings.mean() == pytest.approx(0.2, abs=0.02)
    assert rings[~is_male].mean() > 4 * rings[is_male].mean()
    kinds = Counter(map(choice.hat_of, looks))
    assert set(kinds) == set(get_args(HatKind)[1:])
    assert kinds.most_common(1)[0][0] == "cap"


def test_a_scan_wears_only_what_the_user_asks_for():
    scan = "heads=meshes", f"heads.path={SCAN}", "labels.maps=[segmentation]", "pose=frontal", "count=1"

    def parts(*keys):
        return set(np.unique(facewright.faces(*scan, *keys)[0]["segmentation"])) & set(GROUPS.values())

    assert not any(parts(f"heads.seed={seed}") for seed in range(8))
    assert parts("glasses.chance=1", "masks.chance=1", "hats.chance=1") == {Part.GLASSES, Part.MASK, Part.HAT}
    assert parts("glasses.chance=1", "hats.chance=1", "heads.wear=[hats]") == {Part.HAT}
