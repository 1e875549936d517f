"""The surface error of `facewright fit` on renders of heads whose shape is known, beside the mean head's.

    python benchmarks/fit_error.py [PEOPLE]

The error is the mean distance over the face after a similarity alignment. Keypoints come from the shipped detector.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from trimesh.registration import procrustes

import facewright
from facewright.media.images import write_image
from facewright.models.loading import load_detector
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.fitting.model import face_model
from facewright.train.identification.photo_subjects import read_face_crop

SCENE = "pose.yaw_deg=[0,45,-85]", "pose.pitch_deg=0+-5", "camera.width=400", "camera.height=400", "seed=123"
PLAIN = (
    "expression=none",
    "occluders=none",
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
    "glasses=none",
    "light.azimuth_deg=0+-30",
)


def error_mm(vertices: NDArray[np.float32], true: NDArray[np.float32]) -> float:
    """The mean distance over the face between a head's `vertices` and the `true` ones, once they are aligned."""
    fitted, target = (face_model().samples.locate(shape) for shape in (vertices, true))
    return 1000 * float(np.linalg.norm(procrustes(fitted, target, reflection=False)[1] - target, axis=1).mean())


def main(people: int) -> None:
    """Fit so many `people` from one, two and three photos each, and print the mean errors."""
    dataset, detector, rows = facewright.faces(*SCENE, *PLAIN, f"heads.count={people}"), load_detector(), []
    with tempfile.TemporaryDirectory() as folder:
        for person in range(people):
            face_crops, photo = [], Path(folder, "photo.png")
            for sample in dataset[3 * person : 3 * person + 3]:
                write_image(photo, sample["image"])
                try:
                    face_crops.append(read_face_crop(photo, detector))
                except facewright.InputError as error:
                    print(f"person {person}: {error}", file=sys.stderr)
            fits = [HeadFit.fit(face_crops[:count]).head("").mesh.vertices for count in (1, 2, 3)]
            true = dataset.cast.head(dataset.scene, person, 0).mesh.vertices
            rows.append([error_mm(shape, true) for shape in (face_model().vertices.mean, *fits)])
    for name, error_of_all in zip(
        ("mean head", "one photo", "two photos", "three photos"), np.mean(rows, 0), strict=True
    ):
        print(f"{name}: {error_of_all:.2f} mm")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
