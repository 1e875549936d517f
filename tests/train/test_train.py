import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from facewright.cli import main
from facewright.config.compose import compose
from facewright.config.scenes import build_dataset
from facewright.config.training import build_plan
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import read_image, write_image
from facewright.models.identification.identifier import Identifier
from facewright.train.detection.procedural import dead_leaves
from facewright.train.evaluation.exhibits import Section, Table
from facewright.train.report.run import ConfigText
from facewright.train.training_run import run

TINY = ["count=150", "test.count=12", "identifier.renders=12", "identifier.strangers=24", "detector.images=4"]


def train(out, *overrides):
    assert main(["train", f"out={out}", "experiment=quick", *overrides]) == 0
    return json.loads((out / "metrics.json").read_text())


def test_the_models_work_on_unseen_renders(trained):
    metrics = json.loads((trained / "metrics.json").read_text())
    assert metrics["detection"]["ap"] > 0.9 and metrics["detection"]["recall"] > 0.88
    assert metrics["detection"]["point_error"] < 0.12
    assert metrics["identification"]["accuracy"] > 0.85
    assert metrics["identification"]["strangers_named"] < 0.3
    assert list(metrics["components"]["identification"]) == list(POINT_NAMES)
    low, high = metrics["detection"]["intervals"]["point_error"]
    assert low < metrics["detection"]["point_error"] < high


def test_a_rerun_repeats_only_what_changed(trained, tmp_path):
    out = shutil.copytree(trained, tmp_path / "run")
    assert train(out, "jobs=1")["seconds"] == {}
    assert (out / "identifier.npz").read_bytes() == (trained / "identifier.npz").read_bytes()
    before = json.loads((trained / "metrics.json").read_text())["identification"]
    changed = train(out, "identifier.machine.damping=0.1", "identifier.strangers_named=1")
    assert set(changed["seconds"]) == {"identifier", "test-people"}
    assert changed["identification"]["strangers_named"] > before["strangers_named"] + 0.3
    changes = "identifier.machine.damping=0.1", "identifier.strangers_named=1", "test.count=9"
    assert set(train(out, *changes)["seconds"]) == {"test-faces", "test-people"}
    (stage,) = (out / "stages").glob("test-people.*")
    stage.write_bytes(stage.read_bytes()[:500])
    assert set(train(out, *changes)["seconds"]) == {"test-people"}


def test_a_study_reaches_the_metrics_and_the_page(trained, tmp_path):
    class Counting:
        def run(self, plan, stages, jobs):
            table = Table("Sizes", ("Set", "Images"), [("test", len(plan.test.faces))])
            return plan, [Section("Counted", "", [table])]

    out = shutil.copytree(trained, tmp_path / "run")
    run(replace(build_plan(compose("train", ["experiment=quick"])), study=Counting()), ConfigText(""), out)
    (section,) = json.loads((out / "metrics.json").read_text())["study"]
    assert section["exhibits"][0]["rows"] == [["test", 60]]
    assert "<h2>Counted</h2>" in (out / "report.html").read_text("utf-8")


def test_a_stored_dataset_and_the_users_negatives(tmp_path):
    assert main(["render", f"out={tmp_path / 'data'}", "count=150", "pose.yaw_deg=-20..20", "jobs=1"]) == 0
    (tmp_path / "photos").mkdir()
    options = [*TINY, f"dataset={tmp_path / 'data'}", f"negatives.path={tmp_path / 'photos'}", "people.count=2"]
    for seed in (0, 1):  # the same name with other pixels is another input
        write_image(tmp_path / "photos/a.png", dead_leaves(np.random.default_rng(seed), 200))
        metrics = train(tmp_path / "run", *options)
        assert "detector" in metrics["seconds"] and ("faces" in metrics["reused"]) == bool(seed)
    assert metrics["detection"]["ap"] > 0.6


def test_one_mesh_as_heads_and_people_with_the_papers_features(tmp_path):
    dataset = build_dataset(compose("render", []))
    head = dataset.cast.head(dataset.scene, 0, 0)
    trimesh.Trimesh(head.mesh.vertices, head.mesh.triangles, process=False).export(tmp_path / "ada.ply")
    points = dict(zip(POINT_NAMES, head.points.locate(head.mesh.vertices).tolist(), strict=True))
    (tmp_path / "ada.points.json").write_text(json.dumps({"points": points}))
    meshes = [f"{role}{key}" for role in ("heads", "people") for key in ("=meshes", f".path={tmp_path / 'ada.ply'}")]
    grey = ["detector.features.kind=grey", "detector.units.width=0"]
    more = ["identifier.renders=60", "identifier.strangers=60", "people.real=false"]
    metrics = train(tmp_path / "run", *TINY[:1], "test.count=40", *meshes, *grey, *more)
    assert metrics["identification"]["names"] == ["ada"] and metrics["identification"]["named_right"] > 0.5
    # One bare head teaches little of other people, so the threshold must give way to find them.
    assert metrics["detection"]["recall"] > 0.8 * metrics["detection"]["recall_at_10_false"] > 0.4
    assert metrics["detection"]["false_alarm_factor"] > 5
    page = (tmp_path / "run/report.html").read_text("utf-8")
    assert "times the false alarms" in page and "faces of 1 person (ada)." in page and "of 10 built-in heads" in page


def test_no_two_roles_share_a_head():
    plan = build_plan(compose("train", ["experiment=quick", "shape.sex=0"]))
    roles = plan.training.faces, plan.training.people, plan.training.strangers, plan.test.faces, plan.test.strangers
    assert len({tuple(role.cast.head(role.scene, 0, 0).identity) for role in roles}) == len(roles)
    seen, tested = plan.training.people, plan.test.people
    np.testing.assert_array_equal(*(d.cast.head(d.scene, 3, 0).mesh.vertices for d in (seen, tested)))
    assert seen[0]["lights"] != tested[0]["lights"]


def test_strangers_are_many_even_on_a_grid():
    plan = build_plan(compose("train", ["experiment=quick", "sweep=grid", "test.sweep=grid"]))
    for strangers in (plan.training.strangers, plan.test.strangers):
        assert len({sample["faces"][0]["head"] for sample in strangers[:12]}) == 4


def test_other_work_is_left_alone(tmp_path, refusal):
    (tmp_path / "detector.npz").write_text("mine")
    assert "holds other work" in refusal("train", f"out={tmp_path}", "experiment=quick")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("detector.cost=-1", "detector.cost=-1: expected a number above 0"),
        ("detector.features.kind=sift", "choose from grey, gradients"),
        ("detector.window.side_px=31", "detector.window: side_px"),
        ("detector.rounds=many", "detector.rounds=many"),
        ("detector.search=2", "search"),
        ("people=meshes", "people.path"),
        ("negatives=photos", "did you mean negatives.path=photos?"),
        ("test=grid", "a group of settings"),
        ("+people.look.wig=3", "people.look.wig"),
        ("test.pose.yaw_deg=[]", "test scene"),
        ("negatives.path=/no/such", "no such folder"),
        ("dataset=/no/such", "/no/such"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, refusal, override, message):
    assert message in refusal("train", f"out={tmp_path / 'run'}", override)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["detector.npz", "identifier.npz", "report.html", "config.yaml", "metrics.json"])
def test_a_changed_output_is_refused_before_any_work(trained, tmp_path, refusal, name):
    out = shutil.copytree(trained, tmp_path / "run")
    (out / name).write_text("mine")
    assert f"{name}: Facewright did not write" in refusal("train", f"out={out}", "experiment=quick", "seed=5")
    assert (out / name).read_text() == "mine" and len(list(out.iterdir())) == len(list(trained.iterdir()))


def test_a_photo_that_is_left_out_fails_every_run_that_writes_the_models(trained, people, tmp_path, capsys):
    out, folder = shutil.copytree(trained, tmp_path / "run"), shutil.copytree(people, tmp_path / "people")
    (folder / "Ada/broken.jpg").write_bytes(b"no")
    options = "experiment=quick", "people=photos", f"people.path={folder}", *TINY[1:4]
    for _ in range(2):
        assert main(["train", f"out={out}", *options]) == 1
        assert "broken.jpg: not an image" in capsys.readouterr().err
    metrics = json.loads((out / "metrics.json").read_text())
    assert "identifier" in metrics["reused"] and ["broken.jpg" in message for message in metrics["left_out"]] == [True]
    identifier = Identifier.load(out / "identifier.npz")
    assert identifier.names == ("Ada", "Grace") and read_image(folder / "Ada/front.jpg") in identifier.photos
