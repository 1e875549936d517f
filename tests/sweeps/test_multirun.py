import csv
import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
import yaml

import facewright
from facewright.cli import main
from facewright.commands.train import plan_training
from facewright.config.compose import compose
from facewright.config.hydra_command import HydraCommand
from facewright.config.sweeps import comparison
from facewright.config.sweeps.space import plan_sweep, values_of
from facewright.config.training import build_plan
from facewright.core.errors import InputError
from facewright.train.evaluation.exhibits import Section, Table, as_data
from facewright.train.evaluation.intervals import Estimate, share
from facewright.train.evaluation.paired import mean_by_group, resamples
from facewright.train.evaluation.rates import figures
from facewright.train.stages import open_stages, share_stages

FILES = {".lock", ".render-sweep", "comparison.csv", "comparison.html", "comparison.png"}
DATASET = {".lock", "images", "manifest.json", "metadata.jsonl", "preview.html"}


def names(folder):
    return {path.name for path in folder.iterdir()}


def rows(folder):
    with (folder / "comparison.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class StageResult:
    text: str


def toy_training(config, out):
    """Its AP is best at a seed of 3. It needs a stage that all runs share, and fails at seeds 7 and 8."""
    with open_stages(out) as stages:
        stages.run("common", "k", StageResult, lambda: StageResult("made"))
    score = {7: lambda: 1 / 0, 8: (out / "absent").read_text}.get(
        config["seed"], lambda: 1 / (1 + abs(config["seed"] - 3))
    )
    metrics = {"detection": {"ap": score(), "intervals": {"ap": [0, 1]}}, "reused": stages.reused}
    (out / "metrics.json").write_text(json.dumps(metrics))
    print("done")


TOY = HydraCommand("train", "", len, toy_training)


@pytest.fixture
def charts(monkeypatch):
    """What would be plotted."""
    drawn = []
    monkeypatch.setattr(comparison, "save_charts", lambda charts, path: drawn.extend(charts))
    return drawn


def test_a_sweep_fills_numbered_folders_and_compares_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    out = tmp_path / "a,b ${c} [é]"
    command = ["render", "-m", f"out={out.name}", "count=1", "pose.yaw_deg=-20,-5..5", "light.intensity=0.1,1"]
    assert main(command) == 0
    assert names(tmp_path) == {out.name} and names(out) == FILES | set("0123") and names(out / "3") == DATASET
    alone = facewright.render("alone", "count=1", "pose.yaw_deg=-5..5", "light.intensity=1")["train"]
    assert facewright.StoredDataset(out / "3").fingerprint == alone.fingerprint

    found = rows(out)
    assert [(row["pose.yaw_deg"], row["light.intensity"]) for row in found] == [
        (yaw, light) for yaw in ("-20", "'-5..5") for light in ("0.1", "1")
    ]
    assert float(found[3]["brightness"]) == pytest.approx(alone[0]["image"].mean(), abs=1e-3)
    table = capsys.readouterr().out.splitlines()
    assert table[0].split()[:3] == ["Run", "pose.yaw_deg", "light.intensity"] and len(table) == 6
    assert facewright.read_image(out / "comparison.png").std() > 10
    assert 'href="./3/preview.html"' in (out / "comparison.html").read_text("utf-8")


def test_failed_runs_lose_no_other(tmp_path, capsys, charts):
    assert TOY.main(["-m", f"out={tmp_path}", "seed=7,2,8,3", "hydra.sweeper.max_batch_size=1"]) == 1
    found, output = rows(tmp_path), capsys.readouterr()
    assert [row["detection.ap"] for row in found] == ["", "0.5", "", "1.0"]
    assert found[0]["error"].startswith("ZeroDivisionError") and "absent: No such file" in found[2]["error"]
    assert "run 0: ZeroDivisionError" in output.err and "done" not in output.out
    assert json.loads((tmp_path / "3" / "metrics.json").read_text())["reused"] == ["common"]
    [curve] = charts[0].curves
    assert (curve.x, curve.y, curve.high) == ((2, 3), (0.5, 1), (1, 1))


def test_a_curve_joins_runs_that_differ_in_one_key(tmp_path, charts):
    assert TOY.main(["-m", f"out={tmp_path}", "seed=3,2", "test.sweep=grid,wild"]) == 0
    by_seed, by_name = charts
    assert [(c.name, c.x, c.y) for c in by_seed.curves] == [
        (f"test.sweep={n}", (2, 3), (0.5, 1)) for n in ("grid", "wild")
    ]
    assert by_name.x.names == ["grid", "wild"]


def toy_study(config, out):
    rows = [[f"Row {n}", "text", Estimate(config["seed"] / 10 + n / 100, 0, 1)] for n in range(13)]
    out.mkdir()
    tables = [Table("Table 2: named rightly", ["Identifier", "Kind", "Here"], rows)]
    (out / "metrics.json").write_text(json.dumps({"study": [as_data(Section("", "", tables))]}))


def test_a_papers_tables_are_compared_row_by_row(tmp_path, capsys, monkeypatch, charts):
    monkeypatch.setattr(comparison, "write_page", lambda *_: None)
    assert HydraCommand("train", "", len, toy_study).main(["-m", f"out={tmp_path}", "seed=1,2"]) == 0
    assert [row["study.table_2.row_3"] for row in rows(tmp_path)] == ["0.13", "0.23"]
    assert ["Table", "2:", "Row", "3", "13.0%", "23.0%"] in map(str.split, capsys.readouterr().out.splitlines())
    assert len(charts) == 13


def test_users_text_stays_text(tmp_path, charts):
    assert TOY.main(["-m", f"out={tmp_path}", "dataset==1+1,<b>x</b>,@é"]) == 0
    assert [row["dataset"] for row in rows(tmp_path)] == ["'=1+1", "<b>x</b>", "'@é"]
    assert "<b>x" not in (tmp_path / "comparison.html").read_text("utf-8")


def test_optuna_seeks_the_best_and_outlives_failures(tmp_path, capsys, charts):
    search = "hydra/sweeper=optuna", "hydra.sweeper.n_trials=8", "hydra.sweeper.sampler.seed=1"
    assert TOY.main(["-m", f"out={tmp_path}", "seed=3,5,7", *search, "--maximize", "detection.ap"]) == 1
    found = rows(tmp_path)
    assert len(found) == 8 and {row["seed"] for row in found if row["error"]} == {"7"}
    assert "Best detection.ap: 1.000" in capsys.readouterr().out
    assert ".sweep" not in names(tmp_path)
    assert "hydra.sweeper.direction=minimize" in plan_sweep("train", search, [], ["detection.ap"]).overrides


@pytest.mark.parametrize("launcher", [["joblib", "hydra.launcher.n_jobs=2"], ["submitit_local"]], ids=lambda x: x[0])
def test_a_launcher_gives_the_same_datasets(tmp_path, launcher):
    (tmp_path / "conf" / "hair").mkdir(parents=True)
    (tmp_path / "conf" / "hair" / "long.yaml").write_text("length: 1")
    arguments = "out=a b", "count=1", "seed=1,2", "hair=long", "config_dir=conf", f"hydra/launcher={launcher[0]}"
    command = [sys.executable, "-m", "facewright", "render", "-m", *arguments, *launcher[1:]]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=300)
    assert names(tmp_path) == {"conf", "a b"} and names(tmp_path / "a b") == FILES | {"0", "1"}
    expected = facewright.faces("seed=2", "hair.length=1")[0]["image"]
    assert (facewright.StoredDataset(tmp_path / "a b" / "1")[0]["image"] == expected).all()


def test_runs_at_once_make_a_common_stage_once_and_keep_each_others(tmp_path):
    share_stages(tmp_path)
    made, together = [], threading.Barrier(3)

    def make(text):
        made.append(text)
        time.sleep(0.2)
        return StageResult(text)

    def run(number):
        with open_stages(tmp_path / str(number)) as stages:
            together.wait()
            key = "b" if number == 2 else "a"
            return stages.run("faces", key, StageResult, lambda: make(key)).text

    for _ in range(2):
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(run, range(3))) == ["a", "a", "b"]
    assert sorted(made) == ["a", "b"]


def test_the_test_scene_stays_fixed():
    changes = (
        "seed=5",
        "count=99",
        "sweep=wild",
        "camera.width=64",
        "heads.seed=3",
        "effects.noise=9",
        "shape.spread=0.3",
    )
    first, second = (build_plan(compose("train", overrides)) for overrides in ((), (*changes, "hair=none")))
    assert first.training.faces.fingerprint != second.training.faces.fingerprint
    assert first.test.faces.fingerprint == second.test.faces.fingerprint
    assert first.test.people.sweep == second.test.people.sweep
    assert (first.test.people[3]["image"] == second.test.people[3]["image"]).all()


def test_a_papers_test_scenes_stay_fixed():
    changes = "seed=5", "light.ambient=0.1", "effects.noise=9", "shape.spread=0.3"
    first, second, third = (
        plan_training(compose("train", ["experiment=huang2002", *overrides])).study.data
        for overrides in ((), changes, ["test.effects.noise=9"])
    )
    assert first.scenes["directed"].fingerprint != second.scenes["directed"].fingerprint
    assert first.scenes["regular"].fingerprint == second.scenes["regular"].fingerprint
    assert first.scenes["regular"].fingerprint != third.scenes["regular"].fingerprint
    assert first.test_seed == second.test_seed


def test_another_commands_sweep_is_left_alone(tmp_path, charts):
    assert TOY.main(["-m", f"out={tmp_path}", "seed=1,2"]) == 0
    with pytest.raises(InputError, match="holds other work"):
        HydraCommand("render", "", len, toy_training).main(["-m", f"out={tmp_path}", "seed=1,2"])
    assert [row["detection.ap"][:3] for row in rows(tmp_path)] == ["0.3", "0.5"]


def test_paths_are_swept_unless_the_whole_is_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c,d").mkdir()
    runs = plan_sweep("evaluate", ["model=a (1).npz,é/${b}.npz", "data=c,d"], [], []).runs
    expected = [{"model": model, "data": "c,d"} for model in ("a (1).npz", "é/${b}.npz")]
    assert [{key: config[key] for key in ("model", "data")} for _, config in runs] == expected
    assert [values_of(overrides) for overrides, _ in runs] == expected


def test_an_experiment_can_hold_a_sweep(tmp_path, capsys):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment" / "bare.yaml").write_text("hydra:\n  sweeper:\n    params:\n      seed: 1,2\n")
    assert main(["render", "-m", "--config", "experiment=bare", "--config-dir", str(tmp_path)]) == 0
    assert [config["seed"] for config in yaml.safe_load_all(capsys.readouterr().out)] == [1, 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("render pose.yaw_deg=0,10,ten", "with pose.yaw_deg=ten: "),
        ("render renderer=cpu,blender", "cpu, pyrender"),
        ("render pose.yaw=0,1", "did you mean pose.yaw_deg?"),
        ("render light=soft,sofft", "light=sofft: choose from"),
        ("render seed=range(3,3)", "the sweep is empty"),
        ("render seed=range(1000000000)", "10,000 runs at most"),
        ("render seed=interval(0,9)", "needs hydra/sweeper=optuna"),
        ("render seed=1,2 hydra.sweep.dir=x", "out=DIR"),
        ("render seed=1,2 hydra/launcher=ray", "choose from basic"),
        ("render seed=1,2 hydra/sweeper=optuna", "--maximize"),
        ("render seed=1,2 hydra/sweeper=optuna --maximize beauty", "choose from images"),
        ("render count=int(interval(0,9)) hydra/sweeper=optuna --maximize images", "count=0"),
        ("train count=500,many", "count=many"),
        ("evaluate model=a.npz,b.npz data=.", "a.npz"),
    ],
)
def test_a_mistake_in_any_run_is_refused_before_work(tmp_path, refusal, arguments, message):
    assert message in refusal(*arguments.split(), "-m", f"out={tmp_path / 'runs'}")
    assert not any(tmp_path.iterdir())


def test_a_sweep_leaves_other_work_alone(tmp_path, refusal):
    facewright.render(tmp_path, "count=1")
    assert "other work" in refusal("render", "-m", f"out={tmp_path}", "count=1", "seed=1,2")
    assert names(tmp_path) == DATASET


def test_a_rerun_keeps_an_edited_comparison_and_the_users_files(tmp_path, charts):
    command = ["-m", f"out={tmp_path}", "seed=1,2"]
    assert TOY.main(command) == 0
    (tmp_path / ".sweep").mkdir()
    (tmp_path / ".sweep/notes.txt").write_text("mine")
    assert TOY.main(command) == 0
    (tmp_path / "comparison.csv").write_text("edited")
    with pytest.raises(InputError, match=r"comparison\.csv: Facewright did not write"):
        TOY.main(command)
    (tmp_path / ".train-sweep").write_text("")  # as release 0.1.0 left it
    assert TOY.main(command) == 0
    assert [(tmp_path / name).read_text() for name in (".sweep/notes.txt", "earlier-1/comparison.csv")] == [
        "mine",
        "edited",
    ]


def test_optuna_keeps_its_trials_in_a_database(tmp_path, monkeypatch, charts):
    import optuna

    monkeypatch.chdir(tmp_path)
    search = "hydra/sweeper=optuna", "hydra.sweeper.n_trials=2", "hydra.sweeper.study_name=s", "--maximize=detection.ap"
    for out in "ab":
        assert TOY.main(["-m", f"out={out}", "seed=2,4", "hydra.sweeper.storage=sqlite:///o.db", *search]) == 0
    assert [trial.value for trial in optuna.load_study("s", f"sqlite:///{tmp_path / 'o.db'}").trials] == [0.5] * 4


def toy_scoring(config, out):
    """Forty people differ a lot, and each seed finds two more of everyone's fifty faces. Seed 9 tests other people."""
    people = np.arange(40).repeat(50)
    found = np.arange(2000) % 50 < people + 2 * min(config["seed"], 2)
    names = [f"{config['seed'] // 9}-{person}" for person in range(40)]
    metrics = figures({"recall": share(found, people)}) | resamples(
        {"recall": mean_by_group(found, people)}, names, 2000
    )
    out.mkdir()
    (out / "metrics.json").write_text(json.dumps({"detection": metrics}))


def test_runs_on_the_same_people_get_paired_differences(tmp_path, capsys, charts):
    assert HydraCommand("train", "", len, toy_scoring).main(["-m", f"out={tmp_path}", "seed=0,1,9"]) == 0
    first, second, other = rows(tmp_path)
    assert float(first["detection.recall.high"]) > float(second["detection.recall"])
    assert [row["paired_with"] for row in (first, second, other)] == ["", "0", ""]
    change = [float(second[f"detection.recall.change{end}"]) for end in ("", ".low", ".high")]
    assert change == pytest.approx([0.04, 0.03, 0.05], abs=0.001)
    assert "1 less 0  1     +4.0% (+3.0 to +5.0%)" in capsys.readouterr().out
    assert "Paired differences" in (tmp_path / "comparison.html").read_text("utf-8")
