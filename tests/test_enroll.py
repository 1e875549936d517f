import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from threadpoolctl import threadpool_limits

import facewright
from facewright.cli import main
from facewright.config.compose import compose
from facewright.config.scenes import build_dataset
from facewright.config.training import build_plan
from facewright.media.images import write_image
from facewright.models.identification.calibration import Calibration
from facewright.synth.fitting.head_fit import HeadFit
from facewright.train.identification import enrolment
from facewright.train.identification.sampling import WindowSampler
from facewright.train.stages import Stages

QUICK = ["identifier.strangers=192", "identifier.renders=40", "jobs=1"]
SCENE = [
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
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


@pytest.fixture(scope="module")
def probes(enrolled):
    """Images of the enrolled in turn, 30 lit as in their photos and 30 in any light, and 90 of 45 strangers."""
    detector = facewright.Identifier.load(enrolled / "team.npz").detector

    def faces(*overrides):
        images = (sample["image"] for sample in facewright.faces(*SCENE, "pose.yaw_deg=-35..35", *overrides))
        return [(image, detector.detect(image, min_face=80, threshold=-1)[:1]) for image in images]

    known, alike = ("heads.count=3", "count=30"), ("light=plain", "effects=none", "expression=none")
    strangers = [faces("heads.seed=10", "heads.count=45", "count=45", *look) for look in (alike, ())]
    return faces(*known, *alike), faces(*known), strangers[0] + strangers[1]


def assert_knows_only_the_enrolled(identifier, probes, intruders=0):
    """Nearly all faces rank first, and get their name in the photos' light. At most `intruders` strangers get one."""
    alike, varied, strangers = (np.concatenate([identifier.score_faces(*probe) for probe in own]) for own in probes)
    scores = np.concatenate([alike, varied])
    hits = np.array(identifier.names)[scores.argmax(axis=1)] == np.tile(NAMES, 20)
    assert hits.sum() >= 57
    assert (hits[:30] & (alike.max(axis=1) >= 0)).sum() >= 27
    assert len(strangers) == 90 and (strangers.max(axis=1) >= 0).sum() <= intruders


def test_nothing_covers_the_faces_that_an_enrolment_renders():
    scene = build_dataset(compose("enroll", [])).scene
    covers = "hats", "masks", "headphones", "occluders", "hands"
    assert [scene.groups[name].high("chance", 0.999) for name in covers] == [0] * 5
    assert scene.groups["glasses"].high("dark", 0.999) == 0


def test_the_enrolled_are_named_and_strangers_are_not(enrolled, probes):
    identifier = facewright.Identifier.load(enrolled / "team.npz")
    assert_knows_only_the_enrolled(identifier, probes)
    for photo in enrolled.glob("people/*/*"):
        assert identifier.identify(facewright.read_image(photo))[0].name == photo.parent.name


@pytest.mark.parametrize(
    ("machine", "combiner"),
    [
        ("ridge", "vote"),
        ("ridge", "stacked"),
        ("linearsvm", "svm"),
        ("linearsvm", "product"),
        ("polynomialsvm", "sum"),
        ("polynomialsvm", "stacked"),
    ],
)
def test_every_machine_and_combiner_names_at_most_one_stranger_in_ninety(
    folder, probes, monkeypatch, machine, combiner
):
    monkeypatch.delattr(WindowSampler, "placed")  # nothing is rendered again
    choices = f"--set=identifier.machine.kind={machine}", f"--set=identifier.combiner.kind={combiner}"
    assert main([*command(folder), *choices]) == 0
    assert_knows_only_the_enrolled(facewright.Identifier.load(folder / "team.npz"), probes, intruders=1)


def test_components_can_be_grown_on_the_gallery(folder, probes):
    given = facewright.Identifier.load(folder / "team.npz").components[0].hierarchy.components
    identifier = facewright.enroll(folder / "people", folder / "team.npz", *QUICK, "identifier=grown")[0]
    grown = identifier.hierarchy.components
    assert grown[0] == given[0] and grown[1:] != given[1:]
    assert max((own.left + own.right) * (own.up + own.down) for own in grown[1:]) <= 28 * 28
    assert_knows_only_the_enrolled(identifier, probes)


def test_a_cache_that_cannot_be_written_only_costs_time(folder, monkeypatch, caplog):
    before = (folder / "team.npz").read_bytes()
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "team.npz"))
    assert main(command(folder)) == 0
    assert "cannot be kept" in caplog.text
    assert (folder / "team.npz").read_bytes() == before


def test_train_learns_from_the_same_folders(folder, probes, caplog):
    (folder / "people/Ada/broken.jpg").write_bytes(b"no")
    plan = build_plan(compose("train", ["people=photos", f"people.path={folder / 'people'}", *QUICK]))
    plan.identifier.check()
    assert "broken.jpg: not an image" in caplog.text
    identifier = plan.identifier.run(facewright.Detector.load(), "", Stages(folder), 1)[0]
    assert_knows_only_the_enrolled(identifier, probes)
    tests = plan.test.people[:6]
    names = [identifier.identify(sample["image"])[0].candidates[0].name for sample in tests]
    assert names == [sample["faces"][0]["head"] for sample in tests] == 2 * sorted(NAMES)


def test_train_drops_nobody_either(folder, refusal):
    (folder / "people/Wall").mkdir()
    (folder / "people/Wall/wall.jpg").write_bytes(b"no")
    message = refusal("train", f"out={folder / 'run'}", "people=photos", f"people.path={folder / 'people'}")
    assert "Wall: none of the photos can be used" in message
    assert not (folder / "run").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("identifier.machine.kind=forest", "choose from ridge, linearsvm, polynomialsvm"),
        ("identifier.components=[[4,4,4,4]]", "all 14 points"),
        ("identifier.patch=2", "patch=2: expected a number from 0 to 1"),
    ],
)
def test_bad_settings_are_refused(folder, refusal, setting, message):
    assert message in refusal(*command(folder), f"--set={setting}")


def test_removing_someone_deletes_their_windows_and_refits_nobody(folder, monkeypatch):
    before = set((folder / "team.enrolled").glob("*.npz"))
    for name in NAMES[1:]:
        shutil.rmtree(folder / "people" / name)
    monkeypatch.delattr(enrolment, "read_face_crops")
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


def test_a_removed_persons_windows_go_even_if_the_run_fails(folder, refusal, caplog):
    shutil.rmtree(folder / "people/Ada")
    (folder / "people/Empty").mkdir()
    message = refusal(*command(folder))
    assert "Empty" in message and "team.npz is unchanged, and still names Ada" in message
    assert "no longer holds Ada" in caplog.text
    assert len(list((folder / "team.enrolled").glob("person-*"))) == 2


def test_another_gallery_is_not_replaced(folder, refusal):
    for number, person in enumerate(sorted((folder / "people").iterdir())):
        person.rename(person.with_name(str(number)))
    assert "give up that gallery" in refusal(*command(folder))


def test_one_set_of_photos_cannot_have_two_names(folder, refusal):
    shutil.copytree(folder / "people/Ada", folder / "people/Bob")
    assert "same files" in refusal(*command(folder))


def test_one_photo_cannot_show_two_people(folder):
    shutil.copy(folder / "people/Ada/0.png", folder / "people/=1+1/copy.png")
    identifier, problems = facewright.enroll(folder / "people", folder / "team.npz", *QUICK)
    assert len(identifier.names) == 3 and ["holds the same file" in problem for problem in problems] == [True, True]


def new_photo(person, path):
    """Write one more frontal photo of the head with the number `person`."""
    view = "pose=frontal", "pose.yaw_deg=[8]", "light=plain", "expression=none"
    path.parent.mkdir(exist_ok=True)
    write_image(path, facewright.faces(*SCENE, *view)[person]["image"])
    return facewright.read_image(path)


@pytest.mark.parametrize(("person", "whom"), [(4, "someone else"), (1, "=1+1")])
def test_a_misfiled_photo_is_named_and_not_learned(folder, capsys, person, whom):
    before, photo = (folder / "team.npz").read_bytes(), folder / "people/Ada/other.png"
    new_photo(person, photo)
    for _ in ("fitted", "cached"):
        assert main(command(folder)) == 1
        assert f"{photo}: it seems to show {whom}, not Ada; the photo was left out" in capsys.readouterr().err
        assert (folder / "team.npz").read_bytes() == before


def test_the_check_of_folders_can_be_turned_off(folder):
    new_photo(4, folder / "people/Ada/other.png")
    identifier, problems = facewright.enroll(folder / "people", folder / "team.npz", *QUICK, "check_folders=false")
    assert not problems and len(identifier.photos.faces) == 7


def test_one_person_in_two_folders_is_reported(folder):
    new_photo(0, folder / "people/Augusta/0.png")
    (problem,) = facewright.enroll(folder / "people", folder / "team.npz", *QUICK)[1]
    assert problem.startswith(f"{folder / 'people/Ada'} and {folder / 'people/Augusta'}: they seem to show one person")


def test_a_folder_of_drawn_photos_is_nobody(folder, capsys):
    assert main(["detect", str(folder / "people"), "--draw", str(folder / "people/marked")]) == 0
    assert main(command(folder)) == 0
    assert f"3 enrolled: {'; '.join(sorted(NAMES))}" in capsys.readouterr().out


def test_a_renamed_bad_photo_is_reported_by_its_new_name(folder):
    (folder / "people/Ada/z1.jpg").write_bytes(b"no")
    facewright.enroll(folder / "people", folder / "team.npz", *QUICK)
    (folder / "people/Ada/z1.jpg").rename(folder / "people/Ada/z2.jpg")
    assert "z2.jpg" in facewright.enroll(folder / "people", folder / "team.npz", *QUICK)[1][0]


def test_adding_someone_with_five_photos_fits_only_them(folder, monkeypatch):
    (folder / "people/Eve").mkdir()
    views = "pose=frontal", "pose.yaw_deg=[-20,0,20,45,80]", "light=plain", "expression=none"
    for index, sample in enumerate(facewright.faces(*SCENE, *views)[15:20]):
        write_image(folder / f"people/Eve/{index}.png", sample["image"])
    fits, fit = [], HeadFit.fit
    monkeypatch.setattr(HeadFit, "fit", lambda face_crops: fits.append(face_crops) or fit(face_crops))
    identifier, problems = facewright.enroll(folder / "people", folder / "team.npz", *QUICK, "identifier.strangers=200")
    (face_crops,) = fits
    assert [face_crop.pose.yaw_deg for face_crop in face_crops] == pytest.approx([0, 45, 80], abs=10) and not problems
    assert identifier.identify(facewright.read_image(folder / "people/Eve/0.png"))[0].name == "Eve"


def test_the_model_can_lie_among_the_people(folder):
    for name in ("team.npz", "team.enrolled"):
        (folder / name).rename(folder / "people" / name)
    assert len(facewright.enroll(folder / "people", folder / "people/team.npz", *QUICK)[0].names) == 3


def test_a_person_can_be_a_mesh(folder):
    facewright.fit(sorted((folder / "people/Ada").iterdir()), folder / "people/Ada/head.glb")
    identifier, problems = facewright.enroll(folder / "people", folder / "team.npz", *QUICK)
    assert ["not both" in problem for problem in problems] == [True, True]
    assert identifier.identify(facewright.read_image(folder / "people/Ada/0.png"))[0].name == "Ada"


def test_another_file_is_not_overwritten(folder, refusal):
    (folder / "team.npz").write_text("notes")
    assert "left alone" in refusal(*command(folder))
    assert (folder / "team.npz").read_text() == "notes"


def test_a_face_that_looks_like_several_people_has_no_evidence():
    calibration = Calibration(np.zeros((5, 1)), np.ones((5, 1)))
    evidence = calibration.evidence(np.array([[2, 2, 0, 2, 2], [0, 2, 0, 0, 0]])[..., None])
    assert evidence.max(axis=1).tolist() == [0, 2]


def files_in(folder):
    return {path: path.read_bytes() for path in (folder / "team.npz", *folder.glob("team.enrolled/*"))}


@pytest.mark.parametrize("moved", ["Ada", "Ada/0.png", "Ada/*"])
def test_what_lies_on_an_absent_drive_is_not_taken_for_removed(folder, refusal, moved):
    before = files_in(folder)
    (folder / "drive").mkdir()
    for path in list((folder / "people").glob(moved)):
        path.symlink_to(path.rename(folder / "drive" / path.name))
    (folder / "drive").rename(folder / "unmounted")
    assert "out of reach" in refusal(*command(folder))
    assert files_in(folder) == before
    (folder / "unmounted").rename(folder / "drive")
    assert main(command(folder)) == 0
    assert files_in(folder) == before


def test_the_users_files_stay_and_a_killed_runs_drafts_go(folder):
    names = "team.enrolled/person-notes.txt", f"team.enrolled/person-{'0' * 16}.{'0' * 20}.npz", ".team.npz.7.part"
    for name in names:
        (folder / name).write_text("mine")
    drafts = [folder / ".team.npz.8.part", folder / f".{'0' * 16}.facewright-draft"]
    for draft in drafts:
        draft.write_bytes((folder / "team.npz").read_bytes()[:5000])
    assert main(command(folder)) == 0
    assert [(folder / name).read_text() for name in names] == ["mine"] * 3
    assert not any(draft.exists() for draft in drafts)


def test_a_changed_model_or_a_link_is_not_replaced(folder, refusal):
    model = folder / "team.npz"
    model.symlink_to(model.rename(folder / "real.npz"))
    assert "did not write" in refusal(*command(folder)) and model.is_symlink()
    replace(facewright.Identifier.load(model), runners_up_weight=0.5).save(model)
    assert "did not write" in refusal(*command(folder))
    shutil.rmtree(folder / "team.enrolled")
    assert main(command(folder)) == 0


def test_the_model_depends_on_neither_jobs_nor_threads(folder):
    before = (folder / "team.npz").read_bytes()
    for jobs, threads in ((2, 1), (1, 3)):
        shutil.rmtree(folder / "team.enrolled")
        with threadpool_limits(threads):
            facewright.enroll(folder / "people", folder / "team.npz", *QUICK[:2], f"jobs={jobs}")
        assert (folder / "team.npz").read_bytes() == before


def test_enrolled_photos_count_in_no_figure(folder, refusal, capsys):
    arguments = "evaluate", f"model={folder / 'team.npz'}", f"data={folder / 'people'}", f"out={folder / 'scores'}"
    assert "0.png" in refusal(*arguments) and not (folder / "scores/metrics.json").exists()
    Image.open(folder / "people/Ada/0.png").resize((180, 210)).save(folder / "people/Ada/small.jpg", quality=70)
    turned = facewright.faces(*SCENE, "pose=frontal", "pose.yaw_deg=[8,48]", "light=plain", "expression=none")
    write_image(folder / "people/Ada/new.png", turned[0]["image"])
    assert main(list(arguments)) == 0
    metrics = json.loads((folder / "scores/metrics.json").read_bytes())
    assert (len(metrics["enrolled"]), metrics["identification"]["faces"], metrics["detection"]["images"]) == (7, 1, 1)
    assert "small.jpg: the identifier was enrolled from" in capsys.readouterr().err


def test_identify_names_the_enrolled_and_none_of_forty_strangers(enrolled, tmp_path, capsys):
    plain = *SCENE, "pose.yaw_deg=-30..30", "light=plain", "effects=none", "expression=none"
    known = facewright.faces(*plain, "heads.count=3", "count=21")
    for number, sample in enumerate([*known, *facewright.faces(*plain, "heads.seed=11", "heads.count=40", "count=40")]):
        write_image(tmp_path / f"{number:02}.jpg", sample["image"])
    assert main(["identify", str(enrolled / "team.npz"), str(tmp_path), "--json", "--min-face", "80"]) == 0
    names = [json.loads(line)["faces"][0]["name"] for line in capsys.readouterr().out.splitlines()]
    assert sum(name == true for name, true in zip(names, 7 * NAMES, strict=False)) >= 17
    assert names[21:] == [None] * 40
