"""`facewright enroll`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.commands.arguments import command_parser
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.models.identification.identifier import Identifier

EXAMPLES = """examples:
  facewright enroll people --out team.npz       # people/Ada/front.jpg, people/Grace/scan.obj, ...
  facewright enroll people --out team.npz --set identifier.combiner.kind=vote
  facewright identify team.npz party.jpg

What is worked out for each person is kept in team.enrolled/, so the same command after adding or
removing someone is quick. Both hold biometric data: enrol only people who have agreed."""


def main(argv: list[str]) -> int:
    parser = command_parser("enroll", "Train an identifier on a few photos, or a mesh, of each person.", EXAMPLES)
    parser.add_argument("people", type=Path, metavar="PEOPLE", help="a folder with a sub-folder for each person")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL.npz")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as in identifier.renders=300")
    options = parser.parse_args(argv)
    identifier, faults = enroll(options.people, options.out, *options.set)
    for fault in faults:
        print(f"facewright: {fault}; the photo was left out", file=sys.stderr)
    print(f"{options.out}: {len(identifier.names)} enrolled: {'; '.join(identifier.names)}")
    return int(bool(faults))


def enroll(people: Path | str, out: Path | str, *overrides: str) -> tuple["Identifier", list[str]]:
    """`facewright enroll`. Returns the identifier, and each photo that was left out with the cause."""
    from facewright.config.compose import compose
    from facewright.config.people import as_strangers, read_mesh
    from facewright.config.scenes import build_dataset
    from facewright.config.settings import build, whole_number
    from facewright.config.workers import job_count
    from facewright.core.files import digest
    from facewright.models.cascade.detector import SHIPPED, landmark_detector
    from facewright.train.identification.enrolment import Enrolment
    from facewright.train.identification.sampling import SamplingSettings, WindowSampler
    from facewright.train.identification.training import IdentifierTrainer

    config, out = compose("enroll", overrides), Path(out)
    if out.suffix != ".npz":
        raise InputError(f"{out}: the model's file name must end in .npz")
    detector = Path(config["detector_path"] or SHIPPED)
    settings = config["identifier"]
    whole_number("identifier.strangers", settings["strangers"], least=100)
    scene, session = as_strangers(build_dataset(config)), build(SamplingSettings, "identifier", settings)
    enrolment = Enrolment(
        WindowSampler(landmark_detector(detector), scene, session),
        digest([detector]),
        build(IdentifierTrainer, "identifier", settings),
        read_mesh,
        job_count(config),
    )
    return enrolment.run(Path(people), out)
