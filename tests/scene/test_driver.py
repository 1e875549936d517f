from collections import Counter

import numpy as np
import pytest

import facewright
from facewright import Part
from facewright.config.compose import compose
from facewright.config.scenes import build_dataset
from facewright.synth.scene.driver import ZONES, Driver
from facewright.synth.scene.motion import Motion, movement_at

SMALL = "task=driver", "camera.width=160", "camera.height=120"
BARE = "glasses=none", "hats=none", "hands=none", "masks=none", "facial_hair=none", "driver.drowsiness=0"
STILL = "sequence=none", "sequence.blinks_per_minute=0", "sequence.speech=0"


def mean_of(sample, part, name="image"):
    return sample[name][sample["segmentation"] == part].mean()


def test_the_camera_is_fixed_and_the_lamp_is_beside_it():
    samples = facewright.faces(*SMALL, "sequence.frames=2", "count=12", "light.intensity=1")[:]
    assert [sample["sequence"] for sample in samples[::2]] == list(range(6))
    assert len({str(sample["camera"]) for sample in samples}) == 1
    places = np.array([sample["faces"][0]["translation"] for sample in samples])
    assert 0.02 < places[:, 2].std() < 0.1
    assert np.abs(places - (0, 0, 0.52)).max() < 0.2
    for sample in samples:
        (face,), key = sample["faces"], sample["lights"][0]
        assert sample["image"].shape == (120, 160)
        assert face.keys() >= {"gaze", "eye_openness", "iris", "glance", "drowsiness"}
        assert key["intensity"] * key["distance_m"] ** 2 == pytest.approx(0.52**2)
        assert key["distance_m"] == pytest.approx(np.linalg.norm(face["translation"]), abs=0.08)


def test_light_falls_off_into_a_dark_cabin():
    keys = "driver.forward_m=[0.1,-0.1]", "effects=none", "light.ambient=0", "light.extra_count=0", "driver.daylight=0"
    near, far = facewright.faces(*SMALL, *BARE, *STILL, *keys, "driver.glance=road", "labels.maps=[segmentation,depth]")
    linear = (mean_of(near, Part.NOSE) / mean_of(far, Part.NOSE)) ** 2.3
    assert linear == pytest.approx((mean_of(far, Part.NOSE, "depth") / mean_of(near, Part.NOSE, "depth")) ** 2, rel=0.2)
    assert mean_of(far, Part.BACKGROUND) < 0.4 * mean_of(far, Part.SKIN)


def test_the_near_infrared_evens_out_skin_and_lightens_hair_and_irises():
    keys = (
        "camera.infrared=[false,true]",
        "skin.tone=[0,1]",
        "eyes.color=1",
        "hair.color=1",
        "hair.dyed=0",
        "shape.age=25",
    )
    scene = *BARE[:-1], "hair.chance=1", "pose=frontal", "expression=none", "camera.face_size=1.2", "eyes.pupil=0.6"
    samples = facewright.faces(*keys, *scene, "camera.width=192", "camera.height=256", "labels=all")
    fair, fair_infrared, dark, dark_infrared = samples
    assert mean_of(dark, Part.NOSE, "albedo") < 0.5 * mean_of(fair, Part.NOSE, "albedo")
    assert mean_of(dark_infrared, Part.NOSE, "albedo") > 0.8 * mean_of(fair_infrared, Part.NOSE, "albedo")
    assert mean_of(dark_infrared, Part.HAIR, "albedo") > 2 * mean_of(dark, Part.HAIR, "albedo")
    assert dark["faces"] == dark_infrared["faces"]
    pupil, edge = np.array(dark["faces"][0]["iris"][0])[[0, 1]]
    (x, y), (across, down) = pupil.astype(int), (pupil + 0.7 * (edge - pupil)).astype(int)
    assert dark_infrared["albedo"][down, across, 0] > 2 * dark["albedo"][down, across, 0]
    assert dark_infrared["albedo"][down, across, 0] > 2.5 * dark_infrared["albedo"][y, x, 0]


def test_the_lamp_leaves_a_glint_in_each_eye():
    keys = "pose=frontal", "expression=none", "effects=none", "count=3", "light.intensity=0.7"
    for sample in facewright.faces("task=driver", *BARE, *STILL, *keys):
        for iris in sample["faces"][0]["iris"]:
            x, y = map(int, iris[0])
            assert sample["image"][y - 3 : y + 4, x - 3 : x + 4].max() > 230


def test_most_sunglasses_are_clear_in_the_near_infrared():
    keys = "glasses.chance=1", "glasses.dark=1", "pose=frontal", "count=16", "hair=none"
    faces = [sample["faces"][0] for sample in facewright.faces(*SMALL, *BARE, *STILL, *keys)]
    assert 0.5 <= np.mean([face["visible"]["left_eye"] for face in faces]) < 1


@pytest.mark.parametrize(("glance", "side"), [("near_mirror", "left"), ("console", "right"), ("lap", "left")])
def test_a_glance_is_aimed_at_its_place_in_the_car(glance, side):
    keys = f"driver.glance={glance}", f"driver.side={side}", "sequence.head=1", "count=3"
    car, zone = Driver(side=side, camera_azimuth_deg=10, camera_elevation_deg=-15), ZONES[glance]
    for sample in facewright.faces(*SMALL, *STILL, *keys):
        x, y, z = np.array(sample["faces"][0]["gaze"][0]) @ car.camera_from_car.rotation
        assert sample["faces"][0]["glance"] == glance
        assert np.degrees(np.arctan2(x, z)) == pytest.approx(
            car.mirror * zone.yaw_deg, abs=2 * zone.spread_deg[0] + 0.1
        )
        assert np.degrees(np.arcsin(y)) == pytest.approx(zone.pitch_deg, abs=2 * zone.spread_deg[1] + 0.1)


def test_drivers_mostly_watch_the_road():
    glances = Driver().glances
    counts = Counter(movement_at(step / 2, Motion(), glances, 0, (0,)).target for step in range(1200))
    assert counts.keys() == ZONES.keys()
    assert 0.6 < counts["road"] / 1200 < 0.85


def test_a_pose_that_the_user_sets_is_the_labelled_one():
    samples = facewright.faces(*SMALL, "sequence=none", "pose.yaw_deg=[-30,45]")[:]
    assert [sample["faces"][0]["yaw_deg"] for sample in samples] == pytest.approx([-30, 45])
    assert samples[0]["faces"][0]["glance"] == "none"


def test_a_passenger_takes_the_other_seat():
    faces = facewright.faces(*SMALL, "crowd.faces=2")[0]["faces"]
    assert faces[0]["translation"][0] - faces[1]["translation"][0] == pytest.approx(0.74, abs=0.15)
    with pytest.raises(facewright.InputError, match="a car has 2 front seats"):
        facewright.faces(*SMALL, "crowd.faces=3")


def test_models_are_trained_on_stills_of_drivers():
    first, second = build_dataset(compose("train", SMALL))[:2]
    assert "sequence" not in first
    assert first["faces"][0]["head"] != second["faces"][0]["head"]


def test_a_passenger_beside_or_behind_the_camera_is_left_out():
    keys = "crowd.faces=2", "driver.camera_azimuth_deg=[0,55]"
    ahead, from_console = facewright.faces(*SMALL, *STILL, *keys)
    assert len(ahead["faces"]) == 2
    (driver,) = from_console["faces"]
    assert driver["head"] == ahead["faces"][0]["head"]
    assert from_console["effects"]["focus_m"] == pytest.approx(0.52, abs=0.15)
