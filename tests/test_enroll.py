import shutil

import pytest

import facewright
from facewright.cli import main
from facewright.synth.images import write_image
from facewright.train.identification import enrolment

QUICK = ["identifier.strangers=192", "identifier.renders=40", "jobs=1"]
SCENE = [
    "hats=none",
    "glasses=none",
    "occluders=none",
    "heads.seed=9",
    "heads.count=6",
    "camera.width=240",
    "camera.height=280",
]
NAMES = ["Ada", "=1+1", "Zoë, 顔"]


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("enrolled")
    photos = facewright.faces(*SCENE, "pose=frontal", "pose.yaw_deg=[0,40]", "light=plain", "expression=none")
    for index, sample in enumerate(photos[:6]):
        (folder / "people" / NAMES[index // 2]).mkdir(parents=True, exist_ok=True)
        write_image(folder / "people" / NAMES[index // 2] / f"{index}.png", sample["image"])
    assert facewright.enroll(folder / "people", folder / "team.npz", *QUICK)[1] == []
    return folder


@pytest.fixture
def folder(enrolled, tmp_path):
    return shutil.copytree(enrolled, tmp_path / "copy")


def command(folder):
    return [
        "enroll",
        str(folder / "people"),
        "--out",
        str(folder / "team.npz"),
        *(f"--set={setting}" for setting in QUICK),
    ]


def test_the_enrolled_are_named_and_strangers_are_not(enrolled):
    identifier, probes = (
        facewright.Identifier.load(enrolled / "team.npz"),
        facewright.faces(*SCENE, "pose.yaw_deg=-35..35", "count=60"),
    )
    found = [identifier.identify(sample["image"]) for sample in probes]
    known = [(faces, NAMES[index % 6]) for index, faces in enumerate(found) if index % 6 < 3]
    assert sum([face.candidates[0].name for face in faces] == [name] for faces, name in known) >= 28
    assert {face.name for index, faces in enumerate(found) if index % 6 >= 3 for face in faces} == {None}
    for photo in enrolled.glob("people/*/*"):
        assert identifier.identify(facewright.read_image(photo))[0].name == photo.parent.name


def test_removing_someone_deletes_their_windows_and_refits_nobody(folder, monkeypatch):
    before = set((folder / "team.enrolled").glob("*.npz"))
    for name in NAMES[1:]:
        shutil.rmtree(folder / "people" / name)
    monkeypatch.delattr(enrolment, "read_sittings")
    assert main(command(folder)) == 0
    assert facewright.Identifier.load(folder / "team.npz").names == ("Ada",)
    after = set((folder / "team.enrolled").glob("*.npz"))
    assert (len(before - after), after - before) == (2, set())


def test_a_bad_photo_is_named_and_the_rest_are_used(folder, capsys):
    (folder / "people/Ada/broken.jpg").write_bytes(b"no")
    assert main(command(folder)) == 1
    assert "broken.jpg: not an image" in capsys.readouterr().err
    assert "Ada" in facewright.Identifier.load(folder / "team.npz").names


def test_nobody_is_dropped_and_the_earlier_model_stays(folder, refusal):
    before = (folder / "team.npz").read_bytes()
    (folder / "people/Wall").mkdir()
    assert "Wall: a person needs photos" in refusal(*command(folder))
    write_image(folder / "people/Wall/wall.png", facewright.faces("crowd=none")[0]["image"])
    assert "wall.png: no face" in refusal(*command(folder))
    assert (folder / "team.npz").read_bytes() == before


def test_a_removed_persons_windows_go_even_if_the_run_fails(folder, refusal):
    shutil.rmtree(folder / "people/Ada")
    (folder / "people/Empty").mkdir()
    assert "Empty" in refusal(*command(folder))
    assert len(list((folder / "team.enrolled").glob("person-*"))) == 2


def test_another_gallery_is_not_replaced(folder, refusal):
    for number, person in enumerate(sorted((folder / "people").iterdir())):
        person.rename(person.with_name(str(number)))
    assert "give up that gallery" in refusal(*command(folder))


def test_one_set_of_photos_cannot_have_two_names(folder, refusal):
    shutil.copytree(folder / "people/Ada", folder / "people/Bob")
    assert "same files" in refusal(*command(folder))


def test_a_person_can_be_a_mesh(folder):
    facewright.fit(sorted((folder / "people/Ada").iterdir()), folder / "people/Ada/head.glb")
    identifier = facewright.enroll(folder / "people", folder / "team.npz", *QUICK)[0]
    assert identifier.identify(facewright.read_image(folder / "people/Ada/0.png"))[0].name == "Ada"


def test_another_file_is_not_overwritten(folder, refusal):
    (folder / "team.npz").write_text("notes")
    assert "left alone" in refusal(*command(folder))
    assert (folder / "team.npz").read_text() == "notes"
