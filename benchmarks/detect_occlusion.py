"""The detector's recall on labelled photos, when part of each face is covered.

    uv run benchmarks/detect_occlusion.py TRUTH.json [--detector FILE]

TRUTH.json is COCO keypoints that include both eyes, with file names relative to it. Covers are a plain patch of
10 to 30% of the box's width and height, and a woven pattern that training never shows over the nose and mouth.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import BOX_PER_EYE_DISTANCE
from facewright.core.threads import in_threads
from facewright.media.images import read_grey
from facewright.models.cascade.detector import Detector


def cover(image: NDArray, eyes: NDArray, kind: str, rng: np.random.Generator) -> None:
    """Paint over the face with these (2, 2) eyes, right then left. Lengths are in eye distances from between them."""
    across = complex(*(eyes[1] - eyes[0]))
    rows, columns = np.indices(image.shape) + 0.5
    place = (columns + 1j * rows - complex(*eyes.mean(axis=0))) / across
    x, y = place.real, place.imag
    if kind == "patch":
        half = BOX_PER_EYE_DISTANCE * rng.uniform(0.1, 0.3, 2) / 2
        centre = rng.uniform(-1, 1, 2) * (BOX_PER_EYE_DISTANCE / 2 - half) + (0, 0.5)
        image[(abs(x - centre[0]) < half[0]) & (abs(y - centre[1]) < half[1])] = rng.integers(256)
    elif kind == "nose and mouth":
        inside = (abs(x) < 0.85) & (y > 0.4) & (y < 1.6)
        x, y = x[inside], y[inside]
        image[inside] = rng.uniform(70, 190) + 25 * np.sin(14 * (x + y)) + 25 * np.sin(14 * (x - y))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--detector", type=Path)
    options = parser.parse_args()
    coco, detector = json.loads(options.truth.read_text()), Detector.load(options.detector)
    both = [coco["categories"][0]["keypoints"].index(name) for name in ("right_eye", "left_eye")]

    def found(task: tuple[dict, str]) -> list[bool]:
        entry, kind = task
        image, rng = read_grey(options.truth.parent / entry["file_name"]), np.random.default_rng(entry["id"])
        faces = [
            np.reshape(a["keypoints"], (-1, 3))[both, :2] for a in coco["annotations"] if a["image_id"] == entry["id"]
        ]
        spans = [np.linalg.norm(eyes[0] - eyes[1]) for eyes in faces]
        for eyes in faces:
            cover(image, eyes, kind, rng)
        min_face = max(14, 1.5 * min(spans, default=min(image.shape)))
        seen = [
            np.array([f.points["right_eye"], f.points["left_eye"]]) for f in detector.detect(image, min_face=min_face)
        ]
        return [
            any(abs(eyes - other).mean() < span / 2 for other in seen) for eyes, span in zip(faces, spans, strict=True)
        ]

    for kind in ("nothing", "patch", "nose and mouth"):
        hits = np.concatenate(list(in_threads(found, [(entry, kind) for entry in coco["images"]], None)))
        print(f"{kind:15} recall {hits.mean():.3f} of {len(hits)} faces")


if __name__ == "__main__":
    main()
