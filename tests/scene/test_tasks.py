"""The presets for the usual tasks, and the keys that they are made of."""

import numpy as np
import pytest

import facewright
from facewright import InputError
from facewright.config.compose import compose

TINY = "camera.width=32", "camera.height=32"


def test_detection_scenes_have_faces_of_every_size_and_side():
    images = [sample["faces"] for sample in facewright.faces("task=detection", "count=150", "labels=points")]
    faces, counts = [face for image in images for face in image], [len(image) for image in images]
    sides, yaws = [face["box"][2] for face in faces], np.abs([face["yaw_deg"] for face in faces])
    assert min(counts) == 0 and max(counts) >= 24
    assert 7.9 < min(sides) < 9 and max(sides) > 320
    assert np.median([np.ptp(np.log2([face["box"][2] for face in image])) for image in images if len(image) > 5]) > 2.5
    assert 0.65 < (yaws < 45).mean() < 0.78 and (yaws > 150).mean() > 0.015 and yaws.max() <= 180
    assert all(face["face_box"] is None for face in faces if abs(face["yaw_deg"]) > 130)
    hidden = np.array([face["hidden"] for face in faces])[yaws < 90]
    assert (hidden < 0.5).mean() > 0.65 and ((hidden > 0.3) & (hidden < 0.9)).mean() > 0.1


def test_a_scattered_crowd_takes_the_size_that_is_asked_for():
    sample = facewright.faces("task=detection", "camera.face_size=0.1", "crowd.faces=5")[0]
    assert [face["box"][2] for face in sample["faces"]] == pytest.approx([32] * 5, rel=0.05)


@pytest.mark.parametrize("task", ["detection", "recognition"])
def test_a_sample_does_not_depend_on_those_before_it(task):
    in_order, alone = (facewright.faces(f"task={task}", "camera.width=96", "camera.height=96") for _ in range(2))
    expected, found = in_order[:11][10], alone[10]
    np.testing.assert_array_equal(found["image"], expected["image"])
    assert found["faces"] == expected["faces"]


def test_outfits_change_within_an_identity_and_the_face_does_not():
    faces = [sample["faces"][0] for sample in facewright.faces("task=recognition", "labels.weights=true", *TINY)[:240]]
    changed = set()
    for own in (faces[start : start + 24] for start in range(0, 240, 24)):
        assert len({(face["head"], *face["identity"]) for face in own}) == 1
        assert all(face["traits"] == own[k - k % 3]["traits"] for k, face in enumerate(own))
        assert 0 < np.ptp([face["traits"]["skin_tone"] for face in own]) <= 0.2
        assert 2 < np.ptp([face["traits"]["age"] for face in own]) <= 10
        changed |= {name for name in own[0]["traits"] if len({face["traits"][name] for face in own}) > 1}
    worn = {"glasses", "glasses_kind", "hat", "hat_kind", "earrings", "earrings_kind"}
    worn |= {"clothes", "clothes_print", "necklace", "makeup"}
    grown = {"age", "facial_hair", "facial_hair_style", "hair_style", "hair_curl"}
    rare = {"sunglasses", "hair", "mask", "mask_kind", "headphones", "headphones_kind", "scarf"}
    with_age = {"hair_grey", "baldness", "build", "skin_tone", "eye_color"}
    assert changed - rare - with_age == worn | grown


@pytest.mark.parametrize("people", ["null", "1"])
def test_traits_say_what_each_image_shows(people):
    keys = "redraw.look=[hats,glasses.chance]", "hats.chance=0.5", "glasses.chance=0.5", f"heads.count={people}"
    samples = facewright.faces(*keys, "heads.images=16", "labels.maps=[segmentation]", "occluders=none")[:16]
    for trait, part in (("hat", facewright.Part.HAT), ("glasses", facewright.Part.GLASSES)):
        stated = [sample["faces"][0]["traits"][trait] for sample in samples]
        assert stated == [(sample["segmentation"] == part).any() for sample in samples]
        assert set(stated) == {0, 1}


def test_brows_keep_their_colour_when_the_hair_changes_its_own():
    dataset = facewright.faces("redraw.look=[hair.color]", "hair.chance=1", "shape.age=30")
    materials = [dataset.cast.head(dataset.scene, 0, 0, (outfit,)).mesh.materials[0] for outfit in range(4)]

    def colours(part):
        return np.array([np.median(material.texture[material.part == part], axis=0) for material in materials])

    assert np.ptp(colours(facewright.Part.LEFT_EYEBROW), axis=0).max() == 0
    assert np.ptp(colours(facewright.Part.HAIR), axis=0).max() > 10


@pytest.mark.parametrize(("entry", "cause"), [("beard", "facial_hair"), ("hair.cut", "hair.length"), ("hair@5", "%")])
def test_an_unknown_part_of_a_look_is_refused(entry, cause):
    with pytest.raises(InputError, match=rf"redraw\.look.*{cause}"):
        facewright.faces(f"redraw.look=[{entry}]")


def test_landmarks_and_parsing():
    sample = facewright.faces("task=landmarks")[0]
    assert sample["image"].shape == (160, 160, 3)
    assert sample["faces"][0]["box"][2] == pytest.approx(76, abs=4)
    assert facewright.faces("task=parsing")[0]["segmentation"].shape == (256, 256)


@pytest.mark.parametrize(("command", "prefix"), [("render", ""), ("train", ""), ("train", "test.")])
def test_other_keys_win_over_a_task(command, prefix):
    config = compose(command, [prefix + key for key in ("hats=none", "task=detection", "expression.smile=1@5%")])
    scene = config["test"] if prefix else config
    assert (scene["crowd"]["layout"], scene["hats"]["chance"], scene["expression"]["smile"]) == ("scattered", 0, "1@5%")
