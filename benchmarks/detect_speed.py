"""The detector's time for a 640 × 480 photo on one thread, beside dlib's HOG detector.

    uv run --group readers benchmarks/detect_speed.py PHOTOS [--detector FILE]

dlib finds faces from 80 pixels, so for 40 it enlarges the image once. Facewright's time includes its landmarks.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import cv2
import dlib
import numpy as np
from threadpoolctl import threadpool_limits

from facewright.media.images import find_images, read_grey
from facewright.models.cascade.detector import Detector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, help="a folder, of which 30 photos are used")
    parser.add_argument("--detector", type=Path)
    options = parser.parse_args()
    paths = find_images(options.photos)
    photos: list[np.ndarray] = [
        cv2.resize(read_grey(p), (640, 480), interpolation=cv2.INTER_AREA) for p in paths[:: len(paths) // 30 + 1]
    ]
    detector, hog = Detector.load(options.detector), dlib.get_frontal_face_detector()
    cv2.setNumThreads(1)
    for min_face, enlargements in ((80, 0), (40, 1)):
        finders = partial(detector.detect, min_face=min_face), partial(hog, upsample_num_times=enlargements)
        times = np.empty((3, len(photos), 2))
        with threadpool_limits(1):
            for run, photo, finder in np.ndindex(times.shape):
                start = time.perf_counter()
                finders[finder](photos[photo])
                times[run, photo, finder] = time.perf_counter() - start
        ours, theirs = 1000 * times.min(axis=0).mean(axis=0)
        print(f"faces from {min_face} px: facewright {ours:.1f} ms, dlib {theirs:.1f} ms, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
