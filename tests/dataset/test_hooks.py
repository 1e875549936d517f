import json
import pickle
import tarfile

import numpy as np
import pytest

import facewright
from facewright.cli import main

SMALL = "camera.width=32", "camera.height=32"
CODE = """
import numpy as np

def brightness(sample, scale=1):
    return scale * sample["image"].mean()

def invert(image):
    return 255 - image

def draws(sample, rng, sequence_rng):
    return {"own": rng.random(2), "shared": sequence_rng.random()}

def share_of_width(face, sample):
    return face["box"][2] / sample["camera"]["width"]

def meddle(sample):
    sample["image"][:] = 0
    sample["faces"][0]["box"][0] = -99
    sample["camera"] = None

def divide(sample):
    return 1 / 0

def crop(image):
    return image[1:]

def unlisted(sample):
    return {1, 2}

def areas(sample):
    return dict(zip(*np.unique(sample["instances"], return_counts=True)))
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(CODE)
    return tmp_path / "mine.py"


def test_effects_come_before_labels_and_arguments_arrive(file):
    keys = (
        "hooks.labels.light=mine.py:brightness",
        "hooks.labels.light.scale=2",
        "hooks.effects.negative=mine.py:invert",
    )
    plain, hooked = facewright.faces(*SMALL)[0], facewright.faces(*SMALL, *keys)[0]
    np.testing.assert_array_equal(hooked["image"], 255 - plain["image"])
    assert hooked["light"] == pytest.approx(2 * (255 - plain["image"].mean()))
    assert type(hooked["light"]) is float


def test_numbers_can_be_the_keys_of_a_label(file):
    sample = facewright.faces(*SMALL, "labels.maps=[instances]", "hooks.labels.areas=mine.py:areas")[0]
    covered = np.count_nonzero(sample["instances"])
    assert sample["areas"] == {"0": 32 * 32 - covered, "1": covered}


def test_an_error_shows_the_arguments_as_they_arrived(file):
    with pytest.raises(facewright.InputError, match=r"raised TypeError .*; scale was '1\.\.2'"):
        facewright.faces(*SMALL, "hooks.labels.light=mine.py:brightness", "hooks.labels.light.scale=1..2")[0]


def test_a_function_cannot_change_the_other_labels(file):
    plain, hooked = facewright.faces(*SMALL)[0], facewright.faces(*SMALL, "hooks.labels.nothing=mine.py:meddle")[0]
    np.testing.assert_equal(hooked, plain | {"nothing": None})


def test_each_hook_has_seeded_streams_of_its_own(file):
    keys = *SMALL, "sequence.frames=2", "count=4", "hooks.labels.a=mine.py:draws"
    alone, both = facewright.faces(*keys)[:], facewright.faces("hooks.labels.b=mine.py:draws", *keys)[::-1][::-1]
    assert [each["a"] for each in alone] == [each["a"] for each in both]
    assert len({each[name]["own"][0] for each in both for name in "ab"}) == 8
    shared = [each["a"]["shared"] for each in alone]
    assert shared[0] == shared[1] != shared[2] == shared[3]


@pytest.mark.parametrize("name", ["mine.py:brightness", "mine.brightness", "mine:brightness"])
def test_a_dataset_carries_its_code(name, file, monkeypatch):
    monkeypatch.syspath_prepend(file.parent)
    dataset = facewright.faces(*SMALL, f"hooks.labels.light={name}")
    pickled = pickle.dumps(dataset)
    file.unlink()
    sample = pickle.loads(pickled)[1]
    assert sample["light"] == sample["image"].mean()


def test_a_function_of_an_installed_package_serves():
    plain, hooked = facewright.faces(*SMALL)[0], facewright.faces(*SMALL, "hooks.effects.not=cv2.bitwise_not")[0]
    np.testing.assert_array_equal(hooked["image"], 255 - plain["image"])


def test_the_file_may_lie_beside_the_config_also_in_a_sweep(file, tmp_path):
    (tmp_path / "conf/experiment").mkdir(parents=True)
    file.rename(tmp_path / "conf/experiment/mine.py")
    (tmp_path / "conf/experiment/lit.yaml").write_text("hooks: {labels: {light: {function: 'mine.py:brightness'}}}")
    words = "--config-dir", "conf", "experiment=lit", "hooks.labels.light.scale=1,3", "count=1", "out=out", "jobs=1"
    assert main(["render", "-m", *words, *SMALL]) == 0
    first, second = (facewright.StoredDataset(f"out/{run}")[0]["light"] for run in range(2))
    assert second == pytest.approx(3 * first)


def test_labels_are_stored_and_exported_and_the_code_is_checked_on_resuming(file, tmp_path):
    keys = *SMALL, "hooks.labels.drawn=mine.py:draws", "hooks.face_labels.share=mine.py:share_of_width"
    stored, rendered = facewright.render("set", *keys, "count=1")["train"][0], facewright.faces(*keys)
    np.testing.assert_equal(stored, rendered[0])
    assert stored["faces"][0]["share"] == stored["faces"][0]["box"][2] / 32
    facewright.export("set", "coco", "coco")
    coco = json.loads((tmp_path / "coco/annotations/train.json").read_text())
    assert (coco["images"][0]["drawn"], coco["annotations"][0]["share"]) == (
        stored["drawn"],
        stored["faces"][0]["share"],
    )
    facewright.export("set", "webdataset", "shards")
    with tarfile.open("shards/train-000000.tar") as shard:
        assert json.load(shard.extractfile("000000.json"))["drawn"] == stored["drawn"]

    file.rename("moved.py")
    keys = [key.replace("mine", "moved") for key in keys]
    assert len(facewright.render("set", *keys, "count=2")["train"]) == 2
    (tmp_path / "moved.py").write_text(CODE.replace("random(2)", "random(3)"))
    assert facewright.faces(*keys).fingerprint != rendered.fingerprint
    for words in (keys, SMALL):
        with pytest.raises(facewright.InputError, match="the files of the hooks have changed"):
            facewright.render("set", *words, "count=3")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("labels.faces=mine.py:brightness", r"hooks\.labels\.faces: .* has a label of that name"),
        ("labels.depth_file_name=mine.py:brightness", "has a label of that name"),
        ("face_labels.gaze=mine.py:brightness", "has a label of that name"),
        ("labels.a=mine.py:divide", r"mine\.py:divide on image 0 raised ZeroDivisionError at line 22 of"),
        ("labels.a=mine.py:unlisted", r"mine\.py:unlisted must return numbers"),
        ("effects.a=mine.py:crop", r"mine\.py:crop must return an array of uint8 of \(32, 32, 3\)"),
        ("labels.a=mine.py:absent", "has no function absent"),
        ("labels.a=other.py:f", "there is no file"),
        ("labels.a=no_such_module.f", "no module no_such_module"),
        ("labels.a=mine.py", "expected FILE.py:FUNCTION"),
        ("labels.a=mine.py:brightness labels.a.scal=2", r"brightness\(sample, scale=1\) cannot be called.*'scal'"),
        ("labels.a.scale=2", "function is missing"),
    ],
)
def test_errors_name_the_function(keys, message, file):
    with pytest.raises(facewright.InputError, match=message):
        facewright.faces(*SMALL, *(f"hooks.{key}" for key in keys.split()))[0]
