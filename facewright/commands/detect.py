"""`facewright detect`."""

from dataclasses import replace
from typing import Any

from facewright.commands.model_options import add_embedder_option
from facewright.commands.photo_options import photo_parser
from facewright.models.face import Face

EXAMPLES = """examples:
  facewright detect photo.jpg --draw marked
  facewright detect album clip.mp4 --json --min-face 24
  facewright detect photo.jpg --detector models/detector.npz
  facewright detect photo.jpg --json --embed"""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    parser = photo_parser("detect", "Find faces in photos and videos.", EXAMPLES)
    add_embedder_option(parser)
    parser.add_argument("--embed", action="store_true", help="add each face's embedding to --json")
    options = parser.parse_intermixed_args(argv)
    if (options.embedder and not options.embed) or (options.embed and not options.json):
        parser.error("embeddings are printed only with both --json and --embed")

    from facewright.commands.photo_runner import run_on_photos
    from facewright.models.embeddings import embeddings
    from facewright.models.loading import load_detector, load_embedder

    detector = load_detector(options.detector, options.landmarks)
    embedder = load_embedder(options.embedder) if options.embed else None

    def find(image: Any) -> list[Face]:
        faces = detector.detect(image, min_face=options.min_face, threshold=options.threshold)
        if embedder is None:
            return faces
        vectors = embeddings(embedder, image, faces).tolist()
        return [replace(face, embedding=tuple(vector)) for face, vector in zip(faces, vectors, strict=True)]

    return run_on_photos(options, find, needs_color=options.embed or getattr(detector, "needs_color", True))
