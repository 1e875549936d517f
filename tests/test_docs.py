"""The manual's commands and Python examples, run at small sizes with no network.

A page's `sh` and `python` blocks run in order, in a folder of its own. After `<!-- not run: reason -->`, a block's
settings are only composed, or its code only compiled.
"""

import contextlib
import io
import re
import runpy
import shlex
import shutil
import socket
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import cv2
import numpy as np
import pytest
import trimesh
from PIL import Image, ImageOps

import facewright
from facewright.cli import COMMANDS, main
from facewright.media.video import TimedFrame
from facewright.media.video_writer import writing_video
from facewright.synth.scene.pose import CAMERA_FROM_FRONTAL, Pose
from facewright.synth.scene.scene import GROUPS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: [^\n]* -->\n+)?```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
# What bash or zsh would expand or take as an operator, and the places in which neither does.
SHELL_SYNTAX = re.compile(r"[][*?(){}<>|&;!$^`#]|(?<!\S)[~=]")
QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"$`!]*"|(?<!\S)#.*""")
SMALL = {
    "render": ["count=10"],
    "train": ["count=200", "test.count=6", "identifier.renders=8", "detector.images=4", "detector.keep=200"],
    "enroll": ["identifier.strangers=100", "identifier.renders=12"],
    "evaluate": [],
}
TEXTS = {
    "my-conf/experiment/dusk.yaml": "# @package _global_\nlight: {elevation_deg: 0..15, intensity: 0.2..0.5}\n",
    "my-conf/studio/passport.yaml": "pose: {yaw_deg: 0, pitch_deg: 0, roll_deg: 0}\nbackground: {kind: plain}\n",
}
CALIBRATION = {
    "image_width": 400,
    "image_height": 300,
    "camera_matrix": np.array([(260, 0, 201.5), (0, 258, 148.2), (0, 0, 1)]),
    "distortion_coefficients": np.array([[-0.3, 0.09, 0.001, 0, 0]]),
}


def small(command, words):
    """The words with the sizes of `SMALL` in place of their own."""
    keys = {setting.partition("=")[0] for setting in SMALL[command]}
    kept = [word for word in words if str(word).partition("=")[0] not in keys]
    is_plain = command == "train" and not any(str(word).startswith("experiment=") for word in words)
    return [*kept, *["experiment=quick"] * is_plain, *SMALL[command]]


def commands_in(code):
    for line in code.replace("\\\n", " ").splitlines():
        if match := re.match(r"(?:uv run )?facewright (.*)", line):
            yield shlex.split(match[1], comments=True)


@pytest.fixture(scope="session")
def props(made_once, people):
    """The files that the pages take a reader to have."""

    def make(folder):
        for name in ("people", "album", "new-photos"):
            shutil.copytree(people, folder / name)
        for path in (folder / "new-photos").glob("*/*.jpg"):  # `evaluate` leaves out the enrolled photos
            ImageOps.mirror(Image.fromarray(facewright.read_image(path))).save(path)
        shutil.copytree(people / "Ada", folder, dirs_exist_ok=True)
        for name in ("photo.jpg", "party.jpg"):
            shutil.copy(folder / "front.jpg", folder / name)
        shutil.copytree(ROOT / "assets/scenery", folder / "backgrounds")
        with (folder / "clip.mp4").open("wb") as file, writing_video(file, Fraction(10)) as write:
            write(TimedFrame(0, facewright.read_image(folder / "photo.jpg"), Fraction(0), Fraction(1, 10)))
        dataset = facewright.faces("heads.count=2")
        for person, name in enumerate(("ada", "grace")):
            mesh = dataset.cast.head(dataset.scene, person, 0).mesh
            for path in (folder / "scans" / f"{name}.obj", folder / "registered" / f"{name}.ply"):
                path.parent.mkdir(exist_ok=True)
                trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).export(path)
        trimesh.creation.cylinder(radius=1.5, height=0.3).export(folder / "badge.obj")
        (folder / "my_hooks.py").write_text(example("extending.md", "def scan_lines"))
        calibration = cv2.FileStorage(str(folder / "camera.yml"), cv2.FILE_STORAGE_WRITE)
        for entry in CALIBRATION.items():
            calibration.write(*entry)
        calibration.release()
        (folder / "maps").mkdir()
        sky = np.linspace((2.0, 1.4, 1.0), (0.1, 0.2, 0.2), 32, dtype=np.float32)[:, None].repeat(64, axis=1)
        sky[8, 20] = 500
        assert cv2.imwrite(str(folder / "maps/sun.hdr"), sky)
        for name, text in TEXTS.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    return made_once("props", make)


@pytest.fixture
def offline(monkeypatch):
    create = socket.socket.__init__

    def refuse(self, family=socket.AF_INET, *arguments, **options):
        if family in (socket.AF_INET, socket.AF_INET6):
            pytest.fail("a command opened a socket")
        create(self, family, *arguments, **options)

    monkeypatch.setattr(socket.socket, "__init__", refuse)


def provide(code, request):
    """Make what a page uses, but leaves another page to make."""
    if re.search(r"(?<!out=)\bmodels/", code) and not re.search(r'out=models|\("models"', code):
        shutil.copytree(request.getfixturevalue("trained"), "models", dirs_exist_ok=True)
    if re.search(r'(?:[ "]|data=|dataset=)faces\b(?![-/.])', code) and "out=faces" not in code:
        facewright.render("faces", "count=10")
    if "team.npz" in code and not re.search(r"enroll.*team\.npz", code):
        facewright.enroll("people", "team.npz", *SMALL["enroll"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples(page, props, request, tmp_path, monkeypatch, offline):
    monkeypatch.chdir(shutil.copytree(props, tmp_path / "reader"))
    blocks = BLOCK.findall(page.read_text("utf-8"))
    provide("".join(re.sub(r" #.*", "", code) for skip, kind, code in blocks if kind != "json" and not skip), request)
    for name, command in (("render", "render"), ("train_models", "train"), ("enroll", "enroll")):
        shrunk = partial(lambda call, command, *words: call(*small(command, words)), getattr(facewright, name), command)
        monkeypatch.setattr(facewright, name, shrunk)

    names = {"__name__": "__main__"}
    for is_skipped, kind, code in blocks:
        if kind == "python":
            program = compile(code, page.name, "exec")
            if not is_skipped:
                exec(program, names)
        for command, *words in commands_in(code) if kind in ("sh", "") else ():
            if command == "enroll":
                words += [f"--set={setting}" for setting in SMALL[command]]
            elif command in SMALL:
                words = [*words, "--config"] if is_skipped else small(command, words)
            if not is_skipped or "--config" in words:
                assert main([command, *words]) == 0, shlex.join([command, *words])


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """The names by which GitHub links to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def expanded_by_a_shell(lines):
    return [line for line in lines if SHELL_SYNTAX.search(QUOTED_OR_COMMENT.sub("_", line))]


def test_unquoted_shell_syntax_is_noticed():
    unquoted = ["render labels.maps=[depth]", "render -m seed=range(3)", "pip install .[networks]", "detect *.jpg"]
    quoted = ["render 'labels.maps=[depth]' hair.curl=0..1@10%  # (a comment)", 'pip install ".[networks]"']
    assert expanded_by_a_shell([*unquoted, *quoted]) == unquoted


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_shell_examples_are_quoted(page):
    blocks = [code for _, kind, code in BLOCK.findall(page.read_text("utf-8")) if kind == "sh"]
    settings = re.findall(r"`('?[\w./]+=[^`\n]*)`", prose_of(page))
    assert expanded_by_a_shell([*"".join(blocks).splitlines(), *settings]) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_in_help_are_quoted(command):
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        main([command, "--help"])
    examples = re.findall(r"^ +facewright .*", printed.getvalue(), re.MULTILINE)
    assert examples
    assert expanded_by_a_shell(examples) == []


def example(page, marker):
    """The one block of a `page` that has `marker` in it."""
    (code,) = [code for _, _, code in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")) if marker in code]
    return code


def rotation_of_300w_lp(pitch, yaw, roll):
    """Its model has x to the image's right, y up and z to the viewer, and each angle turns clockwise about its axis."""

    def clockwise(angle, first, second):
        matrix = np.eye(3)
        matrix[first, first] = matrix[second, second] = np.cos(angle)
        matrix[first, second], matrix[second, first] = np.sin(angle), -np.sin(angle)
        return matrix

    return clockwise(pitch, 1, 2) @ clockwise(yaw, 2, 0) @ clockwise(roll, 0, 1)


def test_the_converted_pose_is_the_same_rotation():
    exec(example("formats.md", "def to_300w_lp"), names := {})
    convert = names["to_300w_lp"]
    for angles in np.random.default_rng(0).uniform(-1, 1, (100, 3)) * (180, 80, 80):
        ours = CAMERA_FROM_FRONTAL.T @ Pose(*angles).rotation(np.array([0.0, 0.0, 1.0]))
        np.testing.assert_allclose(rotation_of_300w_lp(*convert(*angles)), ours, atol=1e-9)
    alone = np.degrees([convert(30, 0, 0), convert(0, 30, 0), convert(0, 0, 30)])
    np.testing.assert_allclose(alone, [(0, -30, 0), (30, 0, 0), (0, 0, 30)], atol=1e-9)
    np.testing.assert_allclose(convert(60, 0, 20), (-0.53, -0.95, 0.63), atol=0.005)


def test_the_example_of_a_head_source_plugs_in(tmp_path, monkeypatch):
    (tmp_path / "heads").mkdir()
    for name, marker in (("my_heads.py", "class Twins"), ("heads/twins.yaml", "_target_")):
        (tmp_path / name).write_text(example("configuration.md", marker))
    monkeypatch.syspath_prepend(tmp_path)
    samples = facewright.faces(f"config_dir={tmp_path}", "heads=twins", "count=3", "heads.images=1")
    assert {sample["faces"][0]["head"] for sample in samples} == {"twin-0", "twin-1", "twin-2"}


def test_the_example_of_hooks_in_a_config_file_runs(tmp_path):
    (tmp_path / "experiment").mkdir()
    for name, marker in (("my_hooks.py", "def scan_lines"), ("experiment/hooked.yaml", "hooks:")):
        (tmp_path / name).write_text(example("extending.md", marker))
    hooked, plain = facewright.faces(f"config_dir={tmp_path}", "experiment=hooked")[0], facewright.faces()[0]
    assert hooked["is_dark"] == (hooked["image"].mean() < 60)
    assert hooked["image"].mean() == pytest.approx(0.85 * plain["image"].mean(), rel=0.05)


def test_every_public_name_is_described():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in facewright.__all__ if not re.search(rf"`{name}\b", text)] == []


def test_every_kind_is_listed_in_the_order_that_its_trait_counts():
    text = (ROOT / "docs/people.md").read_text("utf-8").replace("` or `", "`, `")
    groups = GROUPS["head"] | {name: GROUPS["view"][name] for name in ("hands", "occluders")}
    hints = [hint for settings in groups.values() for hint in get_type_hints(settings).values()]
    lists = [", ".join(f"`{kind}`" for kind in get_args(hint)[1:]) for hint in hints if get_origin(hint) is Literal]
    assert len(lists) >= 10
    assert [kinds for kinds in lists if kinds not in text] == []


def test_every_label_is_described():
    text = (ROOT / "docs/formats.md").read_text("utf-8")
    sample = facewright.faces("labels=all")[0]
    (face,) = sample["faces"]
    traits = face["traits"].keys() - get_type_hints(GROUPS["head"]["shape"]).keys()
    parts = [part.name for part in facewright.Part if part]
    names = [*sample.keys() - {"image"}, *sample["lights"][0], *sample["surroundings"], *face, *traits, *parts]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_one_command_remakes_the_pictures(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["make.py", f"--out={tmp_path}"])
    runpy.run_path(str(ROOT / "docs/images/make.py"), run_name="__main__")
    kept = [path for path in (ROOT / "docs/images").glob("*.jpg") if not path.name.startswith("audit")]
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in kept}
    assert max(path.stat().st_size for path in kept) < 150_000
