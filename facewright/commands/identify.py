"""`facewright identify`."""

from dataclasses import replace
from functools import partial

from facewright.commands.photo_options import number, photo_parser

EXAMPLES = """examples:
  facewright identify models/identifier.npz photo.jpg --draw marked
  facewright identify models/identifier.npz album --json --name-threshold 0.5"""


def main(argv: list[str]) -> int:
    parser = photo_parser("identify", "Name the faces in photos and videos.", EXAMPLES, model="an identifier.npz")
    parser.add_argument(
        "--name-threshold",
        type=number(),
        default=0.0,
        metavar="T",
        help="the lowest score that gets a name (default 0)",
    )
    options = parser.parse_intermixed_args(argv)
    if options.model.suffix != ".npz" and any(path.suffix == ".npz" for path in options.paths):
        parser.error("the model comes first")

    from facewright.commands.photo_runner import process
    from facewright.models.cascade.detector import Detector
    from facewright.models.identification.identifier import Identifier

    identifier = Identifier.load(options.model)
    if options.detector:
        identifier = replace(identifier, detector=Detector.load(options.detector))
    limits = {key: getattr(options, key) for key in ("min_face", "threshold", "name_threshold")}
    find = partial(identifier.identify, **limits)
    return process(options.paths, find, as_json=options.json, draw=options.draw, jobs=options.jobs)
