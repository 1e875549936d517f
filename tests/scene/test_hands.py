import json
from typing import get_args

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

import facewright
from facewright.core.face_points import POINT_NAMES
from facewright.core.streams import stream
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.head import Stance
from facewright.synth.heads.look import Look, Shape
from facewright.synth.heads.template import template
from facewright.synth.render.mesh import Part
from facewright.synth.render.transform import Transform
from facewright.synth.scene.gestures import GESTURES
from facewright.synth.scene.hands import Hands, HandsKind
from facewright.synth.scene.occluders import OccluderKind

BARE = [f"{group}=none" for group in ("hair", "hats", "glasses", "masks", "headphones", "effects")]
PLAIN = *BARE, "pose=frontal", "camera=fixed", "labels.maps=[segmentation,instances,albedo]", "shape=adults"
STILL = Transform(np.eye(3), np.zeros(3))


def test_every_kind_has_a_gesture():
    assert get_args(HandsKind)[1:] == tuple(GESTURES)


@pytest.mark.parametrize("kind", GESTURES)
def test_hands_and_what_they_hold_stay_out_of_the_face(kind):
    stance = Stance({}, STILL, Transform(np.diag([1.0, -1, -1]), np.array([0, 0, 1.0])), 200)
    for seed, shape in enumerate([Shape(age=5), Shape(sex=1, build=1), Shape(sex=0, build=0)]):
        bare = BuiltinPopulation().head(seed, Look((seed,), 128, shape))
        head, held, _ = Hands(1, kind).posed(bare, stance, True, stream("test", seed))
        hand = next(mesh for mesh in head.attire if mesh.materials[0].part is Part.HAND)
        count = len(template().openness)
        outer = np.flatnonzero((bare.mesh.openness[:count] > 0.8) & (bare.torso[:count] == 0))
        points = np.concatenate([mesh.vertices for mesh in (hand, *held)])
        distances, nearest = KDTree(bare.mesh.vertices[outer]).query(points)
        heights = np.vecdot(points - bare.mesh.vertices[outer[nearest]], bare.mesh.normals[outer[nearest]])
        assert heights[distances < 0.008].min(initial=0) > -0.002
        assert distances.min() < 0.016 or not GESTURES[kind].touches


def test_a_hand_over_the_mouth_is_the_persons_own_and_hides_the_lips():
    for sample in facewright.faces(*PLAIN, "occluders=none", "hands.chance=1", "hands.kind=mouth", "heads.images=1")[
        :4
    ]:
        face, is_hand = sample["faces"][0], sample["segmentation"] == Part.HAND
        assert (sample["instances"][is_hand] == 1).all()
        assert list(face["landmarks_visibility"][48:]).count("occluded") >= 10
        assert set(face["landmarks_visibility"][17:27]) == {"visible"}
        hand, skin = (np.median(sample["albedo"][sample["segmentation"] == part], 0) for part in (Part.HAND, Part.SKIN))
        np.testing.assert_allclose(hand, skin, rtol=0.2)


def test_what_is_held_is_an_occluder_and_nobodys():
    sample = facewright.faces(*PLAIN, "occluders=none", "hands.chance=1", "hands.kind=microphone")[0]
    is_held = sample["segmentation"] == Part.OCCLUDER
    assert is_held.sum() > 150
    assert not sample["instances"][is_held].any()


@pytest.mark.parametrize(("occluders", "chance"), [("0", 0), ("[0,1]", 0), ("0.01", 0.08), ("0..1", 0.08)])
def test_by_default_no_hand_is_raised_where_nothing_may_cover_a_face(occluders, chance):
    assert facewright.faces(f"occluders.chance={occluders}").scene.draw("view", 0, 0)["hands"].chance == chance


def test_hands_that_are_asked_for_are_raised_without_occluders():
    samples = facewright.faces(*PLAIN, "hands.chance=1", "occluders=none")[:8]
    assert sum((sample["segmentation"] == Part.HAND).any() for sample in samples) >= 5


def test_a_scan_gets_a_hand_of_its_own_colour(tmp_path):
    mean, color = template(), (150, 100, 70)
    trimesh.Trimesh(mean.vertices, mean.triangles, vertex_colors=color, process=False).export(tmp_path / "scan.ply")
    points = dict(zip(POINT_NAMES, mean.points.locate(mean.vertices).tolist(), strict=True))
    (tmp_path / "scan.points.json").write_text(json.dumps({"points": points}))
    keys = "heads=meshes", f"heads.path={tmp_path}", "occluders=none", "hands.chance=1", "hands.kind=mouth"
    sample = facewright.faces(*PLAIN[-4:-1], *keys)[0]
    np.testing.assert_allclose(np.median(sample["albedo"][sample["segmentation"] == Part.HAND], 0), color, atol=6)


@pytest.mark.parametrize("kind", get_args(OccluderKind)[1:])
def test_an_occluder_covers_about_its_size(kind):
    for size in (0.3, 0.6):
        keys = "hands=none", "occluders.chance=1", f"occluders.kind={kind}", f"occluders.size={size}"
        hidden = np.mean([sample["faces"][0]["hidden"] for sample in facewright.faces(*PLAIN, *keys)[:8]])
        assert 0.5 * size**2 < hidden < 2 * size**2


def test_the_labels_name_the_gesture_and_the_occluder():
    plain, waving, covered = (
        facewright.faces(*PLAIN, "occluders=none", *keys)[0]["faces"][0]
        for keys in ((), ("hands.chance=1", "hands.kind=wave"), ("occluders.chance=1", "hands.chance=0"))
    )
    assert [face["gesture"] for face in (plain, waving, covered)] == ["none", "wave", "none"]
    assert (plain["occluder"], waving["occluder"]) == ("none", "none")
    named = facewright.faces(*PLAIN, "occluders.chance=1", "hands.chance=0", f"occluders.kind={covered['occluder']}")
    assert named[0]["faces"][0] == covered


def test_bare_legs_are_no_hands():
    parts = facewright.faces(
        *PLAIN, "occluders=none", "clothes.kind=dress", "camera.face_size=0.07", "camera.shift_y=-0.4"
    )
    legs, hands = (np.nonzero(parts[0]["segmentation"] == part)[0] for part in (Part.LEG, Part.HAND))
    assert len(legs) > 50 and len(hands) > 20
    assert hands.max() < np.median(legs)
