import pytest
import yaml

import facewright
from facewright.cli import main
from facewright.config.compose import compose

DUSK = "# @package _global_\n# Lumière du soir\ndefaults:\n  - override /hair: none\nlight:\n  elevation_deg: 0..15\n"


@pytest.fixture
def folder(tmp_path):
    """Writes files into a config folder with an awkward name, and returns the override that names it."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "my, [é] conf" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return f"config_dir={tmp_path / 'my, [é] conf'}"

    return write


def test_it_adds_options_groups_and_experiments(folder, capsys):
    mine = folder(
        {
            "light/dim.yml": "intensity: 0.1",
            "studio/plain.yaml": "pose: {yaw_deg: 7}",
            "experiment/few.yaml": "count: 3",
        }
    )
    chosen = "light=dim", "studio=plain", "experiment=few"
    assert main(["render", "--config", "--config-dir", mine.partition("=")[2], *chosen]) == 0
    expected = "light.intensity=0.1", "pose.yaw_deg=7", "count=3"
    assert yaml.safe_load(capsys.readouterr().out) == compose("render", expected)
    assert facewright.faces(mine, *chosen).fingerprint == facewright.faces(*expected).fingerprint
    assert compose("train", [mine, "test.light=dim"]) == compose("train", ["test.light.intensity=0.1"])


def test_numbers_in_quotes_are_numbers(folder):
    mine = folder({"experiment/x.yaml": "count: '3'\ncamera: {width: '96'}\nlight: {intensity: '0.25'}"})
    expected = facewright.faces("count=3", "camera.width=96", "light.intensity=0.25")
    assert (facewright.faces(mine, "experiment=x")[-1]["image"] == expected[-1]["image"]).all()


def test_a_file_builds_on_built_in_ones(folder):
    mine = folder(
        {
            "experiment/mine.yaml": "defaults: [quick, _self_]\nseed: 4\nheads: {points: {chin: [0, -0.1, 0]}}",
            "people/three.yaml": "count: 3",
        }
    )
    expected = ["experiment=quick", "seed=4", "heads.points.chin=[0,-0.1,0]", "people.count=3"]
    assert compose("train", [mine, "experiment=mine", "people=three"]) == compose("train", expected)


def test_an_experiment_chooses_options_and_the_command_line_wins(folder):
    choices = (
        "override /sweep: wild",
        "override /light: harsh",
        "override /people: meshes",
        "override /hats@test.hats: none",
    )
    mine = folder({"experiment/x.yaml": f"defaults: [_self_, {', '.join(choices)}]\nlight: {{intensity: 2}}"})
    expected = ["sweep=wild", "light=harsh", "people=meshes", "test.hats=none", "light.intensity=2"]
    assert compose("train", [mine, "experiment=x"]) == compose("train", expected)
    config = compose("train", [mine, "experiment=x", "light=plain", "people=builtin"])
    assert config["people"]["kind"] == "builtin"
    assert config["light"]["azimuth_deg"] == compose("render", ["light=plain"])["light"]["azimuth_deg"]


@pytest.mark.parametrize(
    "saved",
    [
        DUSK.encode("utf-8-sig"),
        DUSK.encode("utf-16"),
        DUSK.replace("\n", "\r\n").encode(),
        DUSK.replace("\n", "\r").encode(),
        ("\n" + DUSK.replace("\n", "  \n") + "\n\n").encode(),
        DUSK.rstrip().encode(),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "spaces", "no-last-newline"],
)
def test_a_file_as_editors_save_it_reads_the_same(folder, saved):
    mine = folder({"experiment/dusk.yaml": saved, "experiment/._dusk.yaml": b"\0\5", ".DS_Store": b"\0"})
    assert compose("render", [mine, "experiment=dusk"]) == compose("render", ["hair=none", "light.elevation_deg=0..15"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("experiment/x", "pose: {yaw: 3}", "x.yaml: pose.yaw is not a setting; did you mean pose.yaw_deg?"),
        ("light/x", "intensty: 3", "x.yaml: light.intensty is not a setting"),
        ("experiment/x", "pose:\nseed: 3", "x.yaml: pose is a group"),
        ("experiment/x", "pose:\n\tyaw_deg: 3", "x.yaml, line 2: not valid YAML"),
        ("experiment/x", "seed: 1\nseed: 2", "duplicate key seed"),
        ("experiment/x", "seed: 1\n# é".encode("cp1252"), "x.yaml, line 2: not UTF-8"),
        ("experiment/x", "", "x.yaml: the file is empty"),
        ("experiment/x", "- 1", "x.yaml: expected lines of"),
        ("experiment/x", "seed: !!python/object/apply:os.getpid []", "not valid YAML"),
        ("experiment/x", "seed: ${nothing}", "nothing"),
        ("experiment/x", "defaults: [nothing]", "nothing"),
        ("experiment/x", "#" * 200_000, "100,000 bytes at most"),
        (
            "experiment/x",
            "a0: &a0 [0]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "x.yaml",
        ),
        ("light/soft", "intensity: 3", "rename the file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_the_cause(folder, refusal, name, content, message):
    assert message in refusal("render", "--config", folder({f"{name}.yaml": content}), name.replace("/", "="))


def test_a_file_can_name_attachments_and_factors_of_its_own(tmp_path):
    (tmp_path / "experiment").mkdir()
    text = "heads: {attachments: {badge: {path: badge.obj}}}\naudit: {factors: {pose: {neck: [0, 1]}}}\n"
    (tmp_path / "experiment/own.yaml").write_text(text)
    config = compose("render", [f"config_dir={tmp_path}", "experiment=own"])
    assert config["heads"]["attachments"] == {"badge": {"path": "badge.obj"}}
    assert config["audit"]["factors"] == {"pose": {"neck": [0, 1]}}
