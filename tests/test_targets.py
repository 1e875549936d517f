"""A user's own head source and back end, from one module and a YAML file each."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import facewright
from facewright.config.compose import compose
from facewright.config.training import build_plan
from facewright.synth.dataset.stored import open_splits

MODULE = """
import os
from dataclasses import dataclass, replace

from facewright.core.limits import Count, Share
from facewright.synth.heads.builtin import BuiltinPopulation


@dataclass(frozen=True)
class Twins:
    size: Count = 2
    fingerprint = "twins"

    def population(self):
        return self

    def head(self, index, look):
        return replace(BuiltinPopulation().head(0, look), name=f"twin {index} in process {os.getpid()}")


@dataclass(frozen=True)
class Flat:
    level: Share

    def create_renderer(self):
        return self

    def rasterise(self, screen, zoom, faces, nearness, ids):
        nearness[:] = self.level  # 0 sees nothing
"""


@pytest.fixture
def conf(tmp_path, monkeypatch):
    files = {
        "my_parts.py": MODULE,
        "conf/heads/twins.yaml": "_target_: my_parts.Twins\nsize: 3",
        "conf/people/twins.yaml": "_target_: my_parts.Twins\nsize: 12",
        "conf/heads/mistyped.yaml": "_target_: my_parts.Twins\nsise: 3",
        "conf/heads/absent.yaml": "_target_: no_such_module.Heads",
        "conf/heads/function.yaml": "_target_: os.getcwd",
        "conf/renderer/flat.yaml": "_target_: my_parts.Flat\nlevel: 1",
        "conf/renderer/heads.yaml": "_target_: my_parts.Twins",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "conf"
    sys.modules.pop("my_parts", None)


def test_workers_render_with_the_users_classes(conf, tmp_path):
    keys = "heads=twins heads.size=5 heads.images=1 renderer=flat renderer.level=0 effects=none count=40 jobs=2"
    keys += " background=none background.level=0.2 hair=none facial_hair=none"  # strands need no back end
    command = [sys.executable, "-m", "facewright", "render", "out=set", "--config-dir", str(conf), *keys.split()]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as process:
        assert process.wait() == 0
    samples = list(open_splits(tmp_path / "set")["train"])
    names = [sample["faces"][0]["head"].split() for sample in samples]
    assert {name[1] for name in names} == set("01234")
    assert {name[-1] for name in names} - {str(process.pid)}
    assert np.unique([sample["image"] for sample in samples]).tolist() == [51]
    assert "my_parts.Flat" in (tmp_path / "set" / "manifest.json").read_text()
    assert "my_parts" not in sys.modules  # reading a dataset resolves no `_target_`


def test_training_takes_the_users_people_and_builtin_strangers(conf):
    plan = build_plan(compose("train", [f"config_dir={conf}", "people=twins", "test.renderer=flat"]))
    assert (plan.training.people.cast.population.size, plan.training.strangers.cast.population.size) == (12, None)
    assert plan.test.faces.renderer.level == 1
    assert plan.training.faces.renderer != plan.test.faces.renderer


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("heads=twins heads.size=0", "heads.size=0: expected a whole number from 1 up"),
        ("heads=twins heads.path=scans", "take no path"),
        ("heads=mistyped", "heads.sise is not a setting of Twins, which takes size"),
        ("heads=absent", "no_such_module.Heads: cannot be imported"),
        ("heads=function", "expected a dataclass with `population"),
        ("renderer=flat renderer.level=2", "renderer.level=2: expected a number from 0 to 1"),
        ("renderer=heads", "expected a dataclass with `create_renderer"),
    ],
)
def test_a_bad_target_is_explained(conf, keys, message):
    with pytest.raises(facewright.InputError, match=message):
        facewright.faces(f"config_dir={conf}", *keys.split())


def test_builtin_targets_are_known_by_name_as_in_version_1_manifests():
    config = compose("render", ["heads=meshes", "renderer=pyrender"])
    assert config == compose("render", ["heads.kind=meshes"]) | {"renderer": "pyrender"}
    stored = json.loads((Path(__file__).parent / "formats/version1/dataset/manifest.json").read_text())["config"]
    chosen = compose("render", ["heads=builtin", "renderer=cpu"])
    assert chosen["heads"].keys() - {"wear", "attachments"} == stored["heads"].keys()  # those two came later
    assert chosen["renderer"] == stored["renderer"]
    assert compose("train", ["test.renderer=pyrender"])["test"]["renderer"] == "pyrender"
