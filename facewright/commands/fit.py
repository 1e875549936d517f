"""`facewright fit`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.commands.arguments import command_parser
from facewright.commands.model_options import add_model_options
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.models.loading import DetectorSource, LandmarkSource

MOST_PHOTOS = 3
EXAMPLES = """examples:
  facewright fit front.jpg --out ada.glb
  facewright fit front.jpg half.jpg profile.jpg --out heads/ada.glb

Also writes ada.points.json, for heads=meshes, and ada.fit.jpg, with each photo beside its fit."""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    parser = command_parser("fit", "Fit a textured 3D head to one to three photos of a person, in any order.", EXAMPLES)
    parser.add_argument("photos", type=Path, nargs="+", metavar="PHOTO", help="or a folder of them")
    parser.add_argument("--out", type=Path, required=True, metavar="HEAD.glb")
    add_model_options(parser)
    options = parser.parse_intermixed_args(argv)
    print(*fit(options.photos, options.out, options.detector, options.landmarks), sep="\n")
    return 0


def fit(
    photos: Path | str | Sequence[Path | str],
    out: Path | str,
    detector: "DetectorSource" = None,
    landmarks: "LandmarkSource" = None,
) -> list[Path]:
    """`facewright fit`. Returns the files written: the head, its sidecar and the picture of the fit.

    Args:
        photos: One to three photos of a person, or a folder of them.
        out: A new `.glb` file.
        detector: A model file or any `FaceDetector`; by default the one that comes with Facewright.
        landmarks: A model file or any `LandmarkModel`; by default the detector's own, or else the shipped one.
    """
    import cv2

    from facewright.core.files import create_together
    from facewright.core.parallel import one_thread
    from facewright.media.images import find_images
    from facewright.models.loading import load_detector
    from facewright.synth.fitting.glb import head_files
    from facewright.synth.fitting.head_fit import HeadFit
    from facewright.synth.heads.sidecar import sidecar_path
    from facewright.train.identification.photo_subjects import read_face_crop

    photos, out = [photos] if isinstance(photos, Path | str) else photos, Path(out)
    photos = [photo for path in map(Path, photos) for photo in (find_images(path) if path.is_dir() else [path])]
    if out.suffix.lower() != ".glb":
        raise InputError(f"{out}: the head's file name must end in .glb")
    if not 1 <= len(photos) <= MOST_PHOTOS:
        raise InputError(
            f"give 1 to {MOST_PHOTOS} photos, not {len(photos)}: from the front, half turned, and in profile"
        )
    picture = out.with_suffix(".fit.jpg")
    if taken := [path for path in (out, sidecar_path(out), picture) if os.path.lexists(path)]:
        raise InputError(f"{taken[0]}: the file exists; delete it, or choose another --out")

    model = load_detector(detector, landmarks, needs_landmarks=True)
    with one_thread():
        head_fit = HeadFit.fit([read_face_crop(Path(photo), model) for photo in photos])
        files = head_files(head_fit.head(out.stem), out)
        files[picture] = cv2.imencode(".jpg", head_fit.preview()[..., ::-1])[1].tobytes()
    create_together(files)
    return list(files)
