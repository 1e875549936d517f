"""The manual's commands and Python examples, run at small sizes with no network.

A page's `sh` and `python` blocks run in order, in a folder of its own. After `<!-- not run: reason -->`, a block's
settings are only composed, or its code only compiled.
"""

import re
import shlex
import shutil
import socket
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
import trimesh

import facewright
from facewright.cli import main
from facewright.media.video import Frame
from facewright.media.video_writer import writing_video

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: [^\n]* -->\n+)?```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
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
        shutil.copytree(people / "Ada", folder, dirs_exist_ok=True)
        for name in ("photo.jpg", "party.jpg"):
            shutil.copy(folder / "front.jpg", folder / name)
        shutil.copytree(ROOT / "assets/scenery", folder / "backgrounds")
        with (folder / "clip.mp4").open("wb") as file, writing_video(file, Fraction(10)) as write:
            write(Frame(0, facewright.read_image(folder / "photo.jpg"), Fraction(0), Fraction(1, 10)))
        dataset = facewright.faces("heads.count=2")
        for person, name in enumerate(("ada", "grace")):
            mesh = dataset.cast.head(dataset.scene, person, 0).mesh
            for path in (folder / "scans" / f"{name}.obj", folder / "registered" / f"{name}.ply"):
                path.parent.mkdir(exist_ok=True)
                trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).export(path)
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

    names = {}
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_described():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in facewright.__all__ if not re.search(rf"`{name}\b", text)] == []
