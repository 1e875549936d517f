"""`facewright detect`."""

from functools import partial

from facewright.commands.photo_options import photo_parser

EXAMPLES = """examples:
  facewright detect photo.jpg --draw marked
  facewright detect album clip.mp4 --json --min-face 24
  facewright detect photo.jpg --detector models/detector.npz"""


def main(argv: list[str]) -> int:
    options = photo_parser("detect", "Find faces in photos and videos.", EXAMPLES).parse_intermixed_args(argv)

    from facewright.commands.photo_runner import process
    from facewright.models.cascade.detector import Detector

    find = partial(Detector.load(options.detector).detect, min_face=options.min_face, threshold=options.threshold)
    return process(options.paths, find, as_json=options.json, draw=options.draw, jobs=options.jobs)
