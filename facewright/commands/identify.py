"""`facewright identify`."""

from functools import partial

from facewright.commands.photo_options import number, photo_parser

EXAMPLES = """examples:
  facewright identify models/identifier.npz photo.jpg --draw marked
  facewright identify models/identifier.npz album --json --name-threshold 0.5"""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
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

    from facewright.commands.photo_runner import run_on_photos
    from facewright.models.loading import load_identifier

    identifier = load_identifier(options.model, options.detector, options.landmarks)
    limits = {key: getattr(options, key) for key in ("min_face", "threshold", "name_threshold")}
    return run_on_photos(options, partial(identifier.identify, **limits), needs_color=identifier.needs_color)
