import logging
from pathlib import Path

import pytest

import facewright
from facewright.config import ignored
from facewright.config.compose import compose
from facewright.config.training import build_plan

SCAN = Path(__file__).parent / "formats/version1/head.glb"


@pytest.fixture
def said(caplog):
    """Gives the keys that have been called ineffective."""
    ignored._warn_once.cache_clear()
    caplog.set_level(logging.WARNING)
    return lambda: {message.partition("=")[0] for message in caplog.messages if "has no effect" in message}


@pytest.mark.parametrize(
    ("overrides", "keys"),
    [
        ([], set()),
        (["sweep=grid", "glasses=none", "expression=none", "light=harsh"], set()),
        (["glasses.chance=1", "glasses.dark=1"], set()),
        (["glasses.dark=1"], {"glasses.dark"}),
        (["glasses.chance=0.5", "redraw.look=[glasses]", "redraw.every=2"], set()),
        (["redraw.look=[glasses]"], {"redraw.look"}),
        (["glasses.dark=0.15", "pose.yaw_deg=5"], {"glasses.dark"}),  # the default, but typed
        (["expression.blink=1", "skin.tone=0", "pose.neck=1"], {"expression.blink", "skin.tone", "pose.neck"}),
        (["shape=children"], {"shape.age"}),
        (["expression.eye_contact=1"], {"expression.eye_contact"}),
    ],
)
def test_keys_that_a_scan_cannot_honour_are_named(overrides, keys, said):
    facewright.faces("heads=meshes", f"heads.path={SCAN}", *overrides)
    assert said() == keys


@pytest.mark.parametrize(
    ("overrides", "keys"),
    [
        (["background.blur=0.1", "light=environment"], set()),
        (["background=none", "task=detection", "light.elevation_deg=10"], set()),
        (["background=none", "background.blur=0", "light.from_environment=false"], set()),
        (["background=none", "background.blur=0.1"], {"background.blur"}),
        (["background=none", "light=environment", "light.elevation_deg=10"], {"light.from_environment"}),
        (["light=environment", "light.elevation_deg=10"], {"light.elevation_deg"}),
        (["light.from_environment=[true,false]", "light.elevation_deg=10"], set()),
        (["light.offset_m=0.1", "driver.daylight=1"], {"light.offset_m", "driver.daylight"}),
        (["task=driver", "light.offset_m=0.1", "driver.daylight=1"], set()),
    ],
)
def test_keys_that_the_surroundings_cannot_honour_are_named(overrides, keys, said):
    facewright.faces(*overrides)
    assert said() == keys


def test_usual_keys_cost_no_second_config(monkeypatch):
    monkeypatch.setattr(ignored, "changed_by_user", lambda config: pytest.fail("the defaults were composed too"))
    assert len(facewright.faces("task=landmarks", "count=3", "camera.width=64", "pose.yaw_deg=10")) == 3


def test_a_key_from_the_users_own_file_is_named(tmp_path, said):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/hatted.yaml").write_text("hats: {kind: cap}\n")
    facewright.faces("heads=meshes", f"heads.path={SCAN}", f"config_dir={tmp_path}", "experiment=hatted")
    assert said() == {"hats.kind"}


@pytest.mark.parametrize(
    ("overrides", "keys"),
    [
        (["glasses.chance=1", "experiment=quick"], set()),
        (["experiment=huang2002"], set()),
        (["experiment=heisele2007"], set()),
        (["people=meshes", f"people.path={SCAN}"], set()),
        (["people=meshes", f"people.path={SCAN}", "people.look.hats.chance=1"], {"people.look.hats.chance"}),
        (["test.heads=meshes", f"test.heads.path={SCAN}", "test.hats.kind=cap"], {"test.hats.kind"}),
        (["identifier.machine.cost=10"], {"identifier.machine.cost"}),
        (["identifier.machine.cost=3", "identifier.machine.kind=linearsvm"], set()),
        (["identifier.combiner.knock_out=0.2"], {"identifier.combiner.knock_out"}),
        (["identifier=default", "identifier.grow.steps=2"], {"identifier.grow.steps"}),
        (["detector.features.kind=grey", "detector.features.ridges=1"], {"detector.features.ridges"}),
    ],
)
def test_keys_that_training_cannot_honour_are_named(overrides, keys, said):
    build_plan(compose("train", overrides))
    assert said() == keys


def test_keys_that_enrolment_cannot_honour_are_named(tmp_path, said):
    with pytest.raises(facewright.InputError, match="no folder of a person"):
        facewright.enroll(tmp_path, tmp_path / "team.npz", "identifier.machine.cost=3")
    assert said() == {"identifier.machine.cost"}
