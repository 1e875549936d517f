"""What a dlib user would run in place of `facewright detect --json`. `detect_speed.py` times it.

    python benchmarks/dlib_detect.py UPSAMPLINGS PHOTO... [--predictor FILE]

It prints a line of JSON for each photo: its faces, and the seconds spent in the detector and the predictor. It imports
nothing else of weight, and decodes to grey, on which dlib's HOG detector is fastest.
"""

import argparse
import json
import time

import dlib


def main() -> None:
    """Find the faces in the photos that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("upsamplings", type=int, help="0 finds faces from 80 pixels, and 1 from 40")
    parser.add_argument("photos", nargs="+")
    parser.add_argument("--predictor", metavar="FILE", help="shape_predictor_68_face_landmarks.dat")
    options = parser.parse_args()
    detector = dlib.get_frontal_face_detector()
    predictor = dlib.shape_predictor(options.predictor) if options.predictor else None
    for path in options.photos:
        image, start = dlib.load_grayscale_image(path), time.perf_counter()
        boxes = detector(image, options.upsamplings)
        shapes: list = [predictor(image, box).parts() if predictor else [] for box in boxes]
        seconds = time.perf_counter() - start
        faces = [
            {"box": [box.left(), box.top(), box.width(), box.height()], "landmarks": [(p.x, p.y) for p in shape]}
            for box, shape in zip(boxes, shapes, strict=True)
        ]
        print(json.dumps({"file": path, "faces": faces, "seconds": seconds}))


if __name__ == "__main__":
    main()
