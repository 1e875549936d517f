"""`facewright enroll`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.commands.arguments import command_parser
from facewright.commands.model_options import add_embedder_option, add_model_options
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.models.identification.identifier import Identifier
    from facewright.models.loading import DetectorSource, EmbedderSource, LandmarkSource

EXAMPLES = """examples:
  facewright enroll people --out team.npz       # people/Ada/front.jpg, people/Grace/scan.obj, ...
  facewright enroll people --out team.npz --embedder arcface.onnx
  facewright identify team.npz party.jpg

What is worked out for each person is kept in team.enrolled/, so the same command after adding or
removing someone is quick. Both hold biometric data: enrol only people who have agreed."""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    parser = command_parser("enroll", "Train an identifier on a few photos, or a mesh, of each person.", EXAMPLES)
    parser.add_argument("people", type=Path, metavar="PEOPLE", help="a folder with a sub-folder for each person")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL.npz")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as in identifier.renders=300")
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (default: one for each core)")
    add_model_options(parser)
    add_embedder_option(parser)
    options = parser.parse_args(argv)
    overrides = options.set if options.jobs is None else [*options.set, f"jobs={options.jobs}"]
    models = {key: getattr(options, key) for key in ("detector", "landmarks", "embedder")}
    identifier, problems = enroll(options.people, options.out, *overrides, **models)
    for problem in problems:
        print(f"facewright: {problem}", file=sys.stderr)
    print(f"{options.out}: {len(identifier.names)} enrolled: {'; '.join(identifier.names)}")
    return int(bool(problems))


def enroll(
    people: Path | str,
    out: Path | str,
    *overrides: str,
    detector: "DetectorSource" = None,
    landmarks: "LandmarkSource" = None,
    embedder: "EmbedderSource" = None,
) -> tuple["Identifier", list[str]]:
    """`facewright enroll`. Returns the identifier, and a message for each photo that was left out or is in doubt.

    The identifier carries its detector, its landmark model and its embedder. If one is an object of your own, the
    identifier that is returned uses it, but the file holds only its name: give it again to `load_identifier`.

    Args:
        people: A folder with a sub-folder of photos, or a mesh, for each person.
        out: The `.npz` file to write.
        overrides: Settings, as in `identifier.renders=300`.
        detector: A model file or any `FaceDetector`; by default the one that comes with Facewright.
        landmarks: A model file or any `LandmarkModel`; by default the detector's own, or else the shipped one.
        embedder: A Facewright embedding network, an ArcFace-style ONNX file, or any `Embedder`; by default the shipped
            network. Any but a Facewright network names faces alone, without components.
    """
    from facewright.config.compose import compose
    from facewright.config.enrolment import build_enrolment

    config, out = compose("enroll", overrides), Path(out)
    if out.suffix != ".npz":
        raise InputError(f"{out}: the model's file name must end in .npz")
    return build_enrolment(config, detector, landmarks, embedder).run(Path(people), out)
