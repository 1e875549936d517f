import json
import shutil

import pytest

import facewright
from facewright.cli import main
from facewright.commands.train import plan_training
from facewright.config.compose import compose
from facewright.media.images import read_image
from facewright.train.evaluation.exhibits import Table
from facewright.train.stages import open_stages

SMALL = [
    "jobs=1",
    "study.scales.count=4",
    "study.detectors.non_faces=300",
    "study.detectors.images=3",
    "detector.grow.steps=1",
]
HEISELE = [
    "experiment=heisele2007",
    *SMALL,
    *("count=200", "heads.count=8", "people.count=3", "test.count=24", "components=table1"),
    *("detector.images=4", "detector.keep=300", "detector.scanner.images=4", "detector.scanner.rounds=1"),
    *("detector.points.whole.probes=30", "detector.points.parts.probes=30", "detector.points.faces=200"),
    *("identifier.renders=20", "identifier.strangers=24", "study.detectors.bootstrapped=60"),
    *("study.detection_test.non_faces=30", "study.detection_test.images=1", "study.scenes.test.each=10"),
    *("study.scenes.training.pose.yaw_deg=[-20,20]", "study.scenes.validation.pose.yaw_deg=0"),
    *("study.detection_test.cascade.stages=4", "study.detection_test.cascade.samples=200"),
]
HUANG = [
    "experiment=huang2002",
    *SMALL,
    *("pose.yaw_deg=[0,17,34]", "light.azimuth_deg=-60..60/30", "light.elevation_deg=[0,30,60]"),
    *("study.scenes.regular.pose.yaw_deg=[-6,12]", "study.scenes.regular.light.azimuth_deg=20"),
]


def test_the_presets_have_the_papers_sample_counts():
    plan = plan_training(compose("train", ["experiment=heisele2007"]))
    sizes = {name: len(scene) for name, scene in plan.study.data.scenes.items()}
    assert (len(plan.training.faces), sizes) == (6843, {"training": 3080, "validation": 3960, "test": 2000})
    scenes = plan_training(compose("train", ["experiment=huang2002"])).study.data.scenes
    assert [len(scene) for scene in scenes.values()] == [6 * 18, 6 * 18 * 13 * 6, 6 * 13 * 4 * 8, 6 * 13 * 4 * 8]
    assert [scenes[name][0]["faces"][0]["roll_deg"] for name in ("regular", "rotated")] == pytest.approx([0, 4])


def test_heisele2007_gives_every_table_and_models_that_work(tmp_path, people):
    assert main(["train", f"out={tmp_path}", *HEISELE]) == 0
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    exhibits = {each["title"].split(":")[0]: each for section in metrics["study"] for each in section["exhibits"]}
    areas = {row[0].split(":")[0]: row[-1]["value"] for row in exhibits["Faces found"]["rows"]}
    assert len(areas) == 13 and min(areas["b1"], areas["Viola-Jones, by output"]) > 0.85
    assert areas["Viola-Jones, retrained"] > 0.6
    named = {row[0]: row[1]["value"] for row in exhibits["Table 2"]["rows"]}
    assert len(named) == 10 and named["Maximum sum"] > 0.7
    assert sum(map(sum, exhibits["Table 3"]["counts"])) == 30 and len(exhibits["Table 4"]["rows"]) == 3
    assert "Figure 12" in (tmp_path / "report.html").read_text("utf-8")
    identifier = facewright.Identifier.load(tmp_path / "identifier.npz")
    assert identifier.detector.cascade.views[0].hierarchy.components[-1].left == 31  # Table 1's left cheek
    assert identifier.identify(read_image(people / "Ada/front.jpg"), threshold=-1)


def test_huang2002_on_photos_keeps_its_stages(tmp_path, people):
    probes = shutil.copytree(people, tmp_path / "probes", ignore=shutil.ignore_patterns("profile.jpg"))
    shutil.copytree(probes / "Ada", probes / "A stranger")
    photos = "people=photos", f"people.path={people}", f"study.probes.path={probes}"

    def run(*overrides):
        plan = plan_training(compose("train", [*HUANG, *photos, *overrides]))
        with open_stages(tmp_path / "run") as stages:
            return *plan.study.run(plan, stages, 1), stages

    plan, (section,), _ = run()
    rows = {row[0]: row[1:] for row in next(each for each in section.exhibits if isinstance(each, Table)).rows}
    assert [rows[name][0] for name in ("Regular", "Rotated", "Photos", "Rotated photos")] == [16, 16, 4, 4]
    assert min(cell.value for cell in rows["Regular"][1:]) > 0.8
    assert [len(each.trainer.grow.growths) for each in (plan.detector, plan.identifier)] == [14, 10]
    assert set(run("study.cost=3")[2].seconds) == {"study-component-scores", "study-whole-scores"}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("study.probes.path=/no/such", "/no/such"),
        ("study.detection_test.backgrounds=/no/such", "/no/such"),
        ("study.photos=4", "study.photos=4"),
        ("study.scales.largest_px=50", "study.scales: largest_px"),
        ("study.scenes.training.pose.yaw_deg=[]", "study.scenes.training"),
        ("identifier.features.kind=gradients", "grey values"),
        ("people.count=1", "two people"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, refusal, override, message):
    assert message in refusal("train", f"out={tmp_path / 'run'}", "experiment=heisele2007", override)
    assert not (tmp_path / "run").exists()


def test_probes_of_nobody_who_is_enrolled_are_refused(tmp_path, refusal, people):
    assert "no photo of anyone" in refusal(
        "train", f"out={tmp_path}", "experiment=huang2002", f"study.probes.path={people}"
    )
