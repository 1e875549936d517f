"""The detector's recall on labelled photos, when part of each face is covered.

    uv run benchmarks/detect_occlusion.py TRUTH.json [--detector FILE]

TRUTH.json is COCO keypoints that include both eyes, with file names relative to it. The occluders are a plain
patch of 10 to 30% of the box's width and height, and a woven pattern, unknown to training, over the nose and mouth.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import BOX_PER_EYE_DISTANCE
from facewright.core.threads import in_threads
from facewright.media.augment.occlusion import cover_polygon
from facewright.media.images import read_grey
from facewright.models.loading import load_detector


def occlude(image: NDArray, eyes: NDArray, kind: str, rng: np.random.Generator) -> NDArray:
    """The grey `image` with an occluder of this `kind`, drawn from `rng`, over the face with these `eyes`.

    The eyes are (2, 2), right then left. Lengths are in eye distances from the point between them, as complex numbers.
    """
    origin, unit = complex(*eyes.mean(axis=0)), complex(*(eyes[1] - eyes[0]))
    if kind == "patch":
        half = BOX_PER_EYE_DISTANCE * rng.uniform(0.1, 0.3, 2) / 2
        centre = rng.uniform(-1, 1, 2) * (BOX_PER_EYE_DISTANCE / 2 - half) + (0, 0.5)
        fill = np.full_like(image, rng.integers(256))
    elif kind == "nose and mouth":
        half, centre = np.array([0.85, 0.6]), np.array([0, 1])
        rows, columns = np.indices(image.shape) + 0.5
        phase = 14 * (columns + 1j * rows - origin) / unit
        weave = np.sin(phase.real + phase.imag) + np.sin(phase.real - phase.imag)
        fill = (rng.uniform(70, 190) + 25 * weave).astype(np.uint8)
    else:
        return image
    corners = origin + unit * ((centre + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ (1, 1j))
    return cover_polygon(image, np.column_stack([corners.real, corners.imag]), fill)


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--detector", type=Path)
    options = parser.parse_args()
    coco, detector = json.loads(options.truth.read_text()), load_detector(options.detector)
    eye_indices = [coco["categories"][0]["keypoints"].index(name) for name in ("right_eye", "left_eye")]

    def recalled(task: tuple[dict, str]) -> list[bool]:
        entry, kind = task
        image, rng = read_grey(options.truth.parent / entry["file_name"]), np.random.default_rng(entry["id"])
        faces = [
            np.reshape(a["keypoints"], (-1, 3))[eye_indices, :2]
            for a in coco["annotations"]
            if a["image_id"] == entry["id"]
        ]
        eye_distances = [np.linalg.norm(eyes[0] - eyes[1]) for eyes in faces]
        for eyes in faces:
            image = occlude(image, eyes, kind, rng)
        min_face = max(14, 1.5 * min(eye_distances, default=min(image.shape)))
        detected = [
            np.array([f.points["right_eye"], f.points["left_eye"]]) for f in detector.detect(image, min_face=min_face)
        ]
        return [
            any(abs(eyes - other).mean() < eye_distance / 2 for other in detected)
            for eyes, eye_distance in zip(faces, eye_distances, strict=True)
        ]

    for kind in ("nothing", "patch", "nose and mouth"):
        hits = np.concatenate(list(in_threads(recalled, [(entry, kind) for entry in coco["images"]], None)))
        print(f"{kind:15} recall {hits.mean():.3f} of {len(hits)} faces")


if __name__ == "__main__":
    main()
