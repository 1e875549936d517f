"""`facewright enroll`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from facewright.commands.arguments import command_parser
from facewright.commands.model_options import add_model_options
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.models.identification.identifier import Identifier
    from facewright.models.loading import DetectorSource, LandmarkSource

EXAMPLES = """examples:
  facewright enroll people --out team.npz       # people/Ada/front.jpg, people/Grace/scan.obj, ...
  facewright enroll people --out team.npz --set identifier.combiner.kind=vote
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
    options = parser.parse_args(argv)
    overrides = options.set if options.jobs is None else [*options.set, f"jobs={options.jobs}"]
    identifier, problems = enroll(
        options.people, options.out, *overrides, detector=options.detector, landmarks=options.landmarks
    )
    for problem in problems:
        print(f"facewright: {problem}; the photo was left out", file=sys.stderr)
    print(f"{options.out}: {len(identifier.names)} enrolled: {'; '.join(identifier.names)}")
    return int(bool(problems))


def enroll(
    people: Path | str,
    out: Path | str,
    *overrides: str,
    detector: "DetectorSource" = None,
    landmarks: "LandmarkSource" = None,
) -> tuple["Identifier", list[str]]:
    """`facewright enroll`. Returns the identifier, and each photo that was left out with the cause.

    The identifier carries its detector and its landmark model. If one is an object of your own, the identifier that is
    returned uses it, but the file holds only its name: open that with `load_identifier(out, detector=...)`.

    Args:
        people: A folder with a sub-folder of photos, or a mesh, for each person.
        out: The `.npz` file to write.
        overrides: Settings, as in `identifier.renders=300`.
        detector: A model file or any `FaceDetector`; by default the one that comes with Facewright.
        landmarks: A model file or any `LandmarkModel`; by default the detector's own, or else the shipped one.
    """
    from facewright.config.compose import compose
    from facewright.config.ignored import ignored_by_identifier, warn_of_ignored
    from facewright.config.people import as_strangers, read_mesh
    from facewright.config.scenes import build_dataset
    from facewright.config.workers import job_count
    from facewright.core.limits import Within
    from facewright.core.validation import validate
    from facewright.models.loading import load_detector
    from facewright.train.identification.enrolment import Enrolment
    from facewright.train.identification.sampling import SamplingSettings, WindowSampler
    from facewright.train.identification.training import IdentifierTrainer

    config, out = compose("enroll", overrides), Path(out)
    if out.suffix != ".npz":
        raise InputError(f"{out}: the model's file name must end in .npz")
    if detector is None:
        detector = validate(Path | None, "detector_path", config["detector_path"])
    settings = config["identifier"]
    validate(Annotated[int, Within(100)], "identifier.strangers", settings["strangers"])
    sampler = WindowSampler(
        load_detector(detector, landmarks, needs_landmarks=True),
        as_strangers(build_dataset(config)),
        validate(SamplingSettings, "identifier", settings),
    )
    trainer = validate(IdentifierTrainer, "identifier", settings)
    warn_of_ignored(config, ignored_by_identifier(settings, trainer))
    return Enrolment(sampler, trainer, read_mesh, job_count(config)).run(Path(people), out)
