import json
from importlib.resources import files

import hydra
import pytest

import facewright
from facewright.cli import main
from facewright.config import compose

CONF = files("facewright.conf")
SCENE_GROUPS = [
    line.split()[1].rstrip(":").split("@")[0]
    for line in (CONF / "choices.yaml").read_text().splitlines()
    if "null" in line
]
OPTIONS = [
    f"{group}={entry.name.removesuffix('.yaml')}"
    for group in SCENE_GROUPS
    if group != "heads"
    for entry in (CONF / group).iterdir()
]


@pytest.mark.parametrize("option", sorted(OPTIONS))
def test_every_option_renders(option):
    assert facewright.faces(option, "camera.width=48")[0]["image"].shape == (128, 48, 3)


def test_a_choice_wins_over_a_sweep_and_a_value_over_both():
    config = compose("render", ["light.intensity=2", "light=harsh", "sweep=grid"])
    assert (config["light"]["azimuth_deg"], config["light"]["intensity"], config["pose"]["roll_deg"]) == (
        "-100..100",
        2,
        0,
    )


def test_the_test_scene_is_set_apart_from_the_training_scene():
    plain, changed = compose("train"), compose("train", ["test.sweep=wild", "test.hats=none", "test.camera.width=99"])
    assert (changed["test"]["pose"]["yaw_deg"], changed["test"]["hats"]["chance"]) == ("-100..100", 0)
    assert changed | {"test": None} == plain | {"test": None}


@pytest.mark.parametrize("name", ["a,b [c] (d)", "café 顔", 'it\'s "x"', "a=b", "${x}", "123", "back\\slash"])
def test_paths_are_taken_as_typed(name):
    assert compose("render", [f"out={name}"])["out"] == name


def test_a_program_that_uses_hydra_itself_keeps_its_own(tmp_path):
    (tmp_path / "mine.yaml").write_text("rate: 3")
    with hydra.initialize_config_dir(str(tmp_path), version_base="1.3"):
        assert len(facewright.faces("count=2")) == 2
        assert hydra.compose("mine").rate == 3


def test_a_multirun_leaves_other_work_alone(tmp_path, refusal):
    facewright.render(tmp_path, "count=1")
    assert "other work" in refusal("render", "-m", f"out={tmp_path}", "count=1", "seed=1,2")


def test_a_multirun_fills_numbered_folders(tmp_path):
    assert main(["render", "-m", f"out={tmp_path / 'a,b'}", "count=1", "pose.yaw_deg=-20,0..0", "seed=3,4"]) == 0
    manifests = [json.loads((tmp_path / "a,b" / str(n) / "manifest.json").read_text())["config"] for n in range(4)]
    assert [(m["pose"]["yaw_deg"], m["seed"]) for m in manifests] == [(-20, 3), (-20, 4), ("0..0", 3), ("0..0", 4)]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("pose.yaw=3", "did you mean pose.yaw_deg?"),
        ("+colour=red", "colour is not a setting"),
        ("hair=red", "choose from none"),
        ("sweep=nope", "grid, random, wild"),
        ("pose.yaw_deg=[]", "empty"),
        ("pose.yaw_deg=1,2", "[a,b]"),
        ("pose.yaw_deg=(", "pose.yaw_deg=("),
        ("count=0", "count=0"),
        ("count=many", "count=many"),
        ("jobs=0", "jobs=0"),
        ("camera.width=100000", "limits"),
        ("renderer=blender", "cpu, pyrender"),
        ("heads=meshes", "needs a path"),
        ("heads.path=scans", "take no path"),
        ("labels.maps=[colour]", "there is no colour"),
        ("background.path=nowhere", "nowhere"),
        ("splits.test=1", "less than 1"),
        ("heads=3", "choose from builtin"),
        ("heads.points=3", "NAME=[x,y,z]"),
        ("heads.points.nose=[0,0,0]", "cannot be moved"),
        ("heads.points.chin=[0,-11,0]", "in metres"),
        ("labels.points=68", "not a setting"),
        ("heads.preset=ict", "heads=morphable"),
        ("background.kind=folder", "background.path"),
        ("fast", "KEY=VALUE"),
    ],
)
def test_a_bad_override_is_explained_and_writes_nothing(tmp_path, refusal, override, message):
    assert message in refusal("render", f"out={tmp_path / 'set'}", override)
    assert not (tmp_path / "set").exists()
