from pathlib import Path

import hydra
import pytest

import facewright
from facewright.commands.train import plan_training
from facewright.config.compose import compose
from facewright.config.messages import nearest_key
from facewright.config.networks import build_network_plan
from facewright.config.scenes import build_dataset
from facewright.config.training import build_plan
from facewright.synth.heads.model_preset import read_preset

CONF = Path(__file__).parent.parent / "conf"
OPTIONS = sorted((path.parent.name, path.stem) for path in CONF.glob("*/*.yaml"))
PARTS = {"papers"}  # of experiments, which include them


@pytest.mark.parametrize(("group", "option"), [pair for pair in OPTIONS if pair[0] not in PARTS])
def test_every_option_is_instantiated(group, option, tmp_path):
    choice = f"{group}={option}"
    if group == "morphable_presets":
        assert read_preset(option)
    elif group in ("heads", "people") and compose("train", [choice])[group]["kind"] != "builtin":
        with pytest.raises(facewright.InputError, match=tmp_path.name):  # it gets as far as looking for files
            build_plan(compose("train", [choice, f"{group}.path={tmp_path}"]))
    elif group == "network" or option == "quick_network":
        pytest.importorskip("torch", reason="training networks needs the extra `networks`")
        overrides = [choice] if group == "network" else ["network=embedding", "experiment=quick"]
        plan = build_network_plan(compose("train_network", overrides))
        assert f"network={plan.recipe.header['kind']}" == overrides[0]
    elif group == "renderer":  # tests/render draws with each, where the machine can
        assert type(facewright.faces(choice).renderer).__name__.lower() == f"{option}backend"
    elif group == "sequence" or choice == "task=driver":
        assert facewright.faces(choice, "camera.width=48", "camera.height=40")[0]["image"].shape[:2] == (40, 48)
    elif group == "splits":
        assert len(facewright.faces(choice, split="test"))
    elif f"- {group}" in (CONF / "choices.yaml").read_text():
        assert facewright.faces(choice, "camera.width=48")[0]["image"].shape[1:] == (48, 3)
    else:
        assert len(plan_training(compose("train", [choice])).test.faces)


def test_every_commands_config_is_instantiated():
    assert {path.stem for path in CONF.glob("*.yaml")} == {
        "choices",
        "enroll",
        "evaluate",
        "render",
        "scene",
        "train",
        "train_network",
    }
    assert all(len(build_dataset(compose(name))) for name in ("render", "train", "enroll"))
    assert compose("evaluate", ["data=a,b"])["data"] == "a,b"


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
        ("camera.width=100000", "8 to 4096"),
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
        ("--fast", "KEY=VALUE"),
        ("--config-dir", "expected one argument"),
        ("config_dir=nowhere", "nowhere: no such folder"),
        ("experiment=quick", "is for `facewright train`"),
        ("hydra/launcher=joblib", "add -m"),
        ("--maximize=contrast", "add -m"),
        ("cluster=somewhere", "tcp://HOST:8786"),
    ],
)
def test_a_bad_override_is_explained_and_writes_nothing(tmp_path, refusal, override, message):
    assert message in refusal("render", f"out={tmp_path / 'set'}", override)
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("pose.yaw", "pose.yaw_deg"),
        ("camera_width", "camera.width"),
        ("width", "camera.width"),
        ("detector.leeway", None),  # only its group is like another key's
    ],
)
def test_only_a_like_key_is_suggested(key, meant):
    assert nearest_key(key, ["pose.yaw_deg", "camera.width", "detector.keep"]) == meant
