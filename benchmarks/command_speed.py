"""Every command and its Python twin on a small and a ten-times-larger input, start-up included.

    python benchmarks/command_speed.py [WORD ...] [--cpu] [--no-twins]

With words, only the rows whose names start with one of them are run. Training a network needs the extra `networks`.
"""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

import command_inputs as inputs
from timing import FACEWRIGHT, print_table, timed

PHOTOS = "map(fw.read_image, sorted(Path('{}').glob('*.jpg')))"
HOOKS = "hooks.effects.copied=copy.copy hooks.face_labels.text=reprlib.repr"


@dataclass(frozen=True)
class Case:
    """One row of the table.

    Attributes:
        name: The row's title.
        size: The size of the small input.
        unit: What the size counts.
        make: Makes an input of a given size.
        command: The arguments of `facewright`. `{}` stands for the input, and `{gallery}` for an identifier.
        twin: The Python call that does the same, with the same placeholders, or None if there is none.
    """

    name: str
    size: int
    unit: str
    make: Callable[[int], object]
    command: str
    twin: str | None


def keyed_case(name: str, size: int, unit: str, make: Callable[[int], object], keys: str) -> Case:
    """The case of `render`, `train` or `evaluate`, whichever its `name` starts with, with these `keys`."""
    command = name.partition(",")[0]
    function = "train_models" if command == "train" else command
    arguments = [repr(key.removeprefix("data=")) for key in keys.split()]
    return Case(name, size, unit, make, f"{command} out=out {keys}", f"fw.{function}('out', {', '.join(arguments)})")


def export_case(format: str, size: int = 300, make: Callable[[int], object] = inputs.dataset) -> Case:
    """The case that exports a dataset in this `format`. The other arguments are those of `Case`."""
    command, twin = f"export {{}} --format {format} --out out", f"fw.export('{{}}', '{format}', 'out')"
    return Case(f"export, {format}", size, "images", make, command, twin)


CASES = [
    keyed_case("render", 300, "images", int, "count={}"),
    keyed_case(
        "render, all labels at 512²", 20, "images", int, "count={} labels=all camera.width=512 camera.height=512"
    ),
    keyed_case("render, a lens", 300, "images", int, "count={} camera.distortion=[-0.3,0.09,0.001,0,0]"),
    keyed_case("render, hooks", 300, "images", int, f"count={{}} {HOOKS}"),
    keyed_case("render, detection", 30, "images", int, "task=detection count={}"),
    keyed_case("render, driver", 60, "frames", int, "task=driver count={}"),
    keyed_case("render, audit", 2, "people", int, "task=audit heads.count={}"),
    keyed_case("render, a scan", 25_000, "triangles", inputs.scan, "count=100 heads=meshes heads.path={}"),
    *map(export_case, ("coco", "yolo", "dlib", "webdataset", "aligned")),
    export_case("video", 60, inputs.drives),
    Case("annotate", 25_000, "triangles", inputs.scan, "annotate {} --out out.json", "fw.annotate('{}', 'out.json')"),
    keyed_case("train, quick", 500, "renders", int, "experiment=quick count={}"),
    keyed_case("train, a network", 2000, "examples", int, "network=landmarks count=200 network.samples={}"),
    keyed_case("evaluate", 300, "images", inputs.dataset, "data={}"),
    keyed_case("evaluate, an audit", 2, "people", inputs.audit, "data={}"),
    Case(
        "evaluate, predictions",
        300,
        "images",
        inputs.predicted,
        "evaluate out=out data={0}/data predictions={0}/found.jsonl",
        "fw.evaluate('out', '{0}/data', predictions='{0}/found.jsonl')",
    ),
    Case(
        "detect, a photo",
        640 * 480,
        "pixels",
        inputs.photo,
        "detect {}",
        "fw.Detector.load().detect(fw.read_image('{}'))",
    ),
    Case("detect --draw", 640 * 480, "pixels", inputs.photo, "detect {} --draw out", None),
    Case("detect, a folder", 10, "photos", inputs.album, "detect {}", f"[*map(fw.Detector.load().detect, {PHOTOS})]"),
    Case("detect --embed", 10, "photos", inputs.album, "detect {} --json --embed", None),
    Case("detect, a video", 10, "frames", inputs.video, "detect {}", None),
    Case("fit", 640 * 480, "pixels", inputs.photo, "fit {} --out out.glb", "fw.fit('{}', 'out.glb')"),
    Case("enroll", 2, "people", inputs.people, "enroll {} --out out.npz", "fw.enroll('{}', 'out.npz')"),
    Case(
        "identify",
        10,
        "photos",
        inputs.album,
        "identify {gallery} {}",
        f"[*map(fw.Identifier.load('{{gallery}}').identify, {PHOTOS})]",
    ),
]


def row(case: Case, options: argparse.Namespace) -> list[str]:
    """Time a `case` at both sizes, as the command line's `options` say."""

    def seconds(text: str, size: int) -> float:
        filled = text.format(case.make(size), gallery=inputs.gallery(2) if "{gallery}" in text else None)
        if text == case.command:
            command = [*FACEWRIGHT, *shlex.split(filled)]
        else:
            command = [sys.executable, "-c", f"from pathlib import Path; import facewright as fw; {filled}"]
        with tempfile.TemporaryDirectory() as folder:
            timing = timed(command, folder)
        return timing.cpu_seconds if options.cpu else timing.seconds

    def pair(text: str | None) -> list[str]:
        return [f"{seconds(text, size):.2f}" if text else "" for size in (case.size, 10 * case.size)]

    seconds(case.command, case.size)  # compiles
    return [
        case.name,
        f"{case.size:,} {case.unit}",
        *pair(case.command),
        *pair(None if options.no_twins else case.twin),
    ]


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--cpu", action="store_true", help="give CPU-seconds, for a busy machine")
    parser.add_argument("--no-twins", action="store_true")
    options = parser.parse_args()
    rows = (row(case, options) for case in CASES if case.name.startswith(tuple(options.words) or ""))
    title = f"Every command, in {'CPU-' * options.cpu}seconds"
    print_table(title, ["Command", "Small input", "Small", "× 10", "Python, small", "× 10"], rows)
    print(f"\n`--help` takes {min(timed([*FACEWRIGHT, '--help']).seconds for _ in range(3)):.2f} s.")


if __name__ == "__main__":
    main()
