"""The time of `Detector.detect` on one thread, beside YuNet in OpenCV and in ONNX Runtime. Prints a Markdown table.

    uv run --extra networks benchmarks/detect_yunet.py PHOTOS YUNET.onnx [--count 100] [--detector FILE]

The photos should have faces, as WIDER FACE's do. Each is cut to 4:3 and shrunk to 640 × 480. Facewright's time includes
the 68 landmarks of every face, and the search for faces that lie on their side. YuNet gives five points, and always
searches the whole photo. Its time in ONNX Runtime is the network's alone, without decoding its boxes. The programs take
each photo in turn, and each time is the least CPU time of three. A ratio is that program's time over Facewright's.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from PIL import Image, ImageOps
from threadpoolctl import threadpool_limits
from timing import print_table

from facewright import Detector, read_image
from facewright.media.images import find_images

SIZE, SMALLEST_FACES_PX, REPEATS = (640, 480), (40, 12), 3


def yunet_session(path: Path) -> onnxruntime.InferenceSession:
    """The network in the file at `path` on one thread, freed from any input size that the file fixes."""
    model, options = onnx.load(path), onnxruntime.SessionOptions()
    for axis, side in zip(model.graph.input[0].type.tensor_type.shape.dim[2:], SIZE[::-1], strict=True):
        axis.dim_value = side
    del model.graph.value_info[:]
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def cpu_ms(call: Callable[[], object]) -> float:
    """The least CPU time of a few runs of a `call`."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        call()
        times.append(1000 * (time.process_time() - start))
    return min(times)


def rows(photos: Sequence[NDArray[np.uint8]], detector: Detector, yunet: Path) -> Iterator[list[str]]:
    """A table row for each smallest face, for the `detector` and the network in the file `yunet` on the `photos`."""
    opencv, session, times = cv2.FaceDetectorYN.create(str(yunet), "", SIZE), yunet_session(yunet), []
    for photo in photos:
        bgr = cv2.cvtColor(photo, cv2.COLOR_RGB2BGR)
        inputs = {session.get_inputs()[0].name: cv2.dnn.blobFromImage(bgr)}
        ours = [partial(detector.detect, photo, min_face=min_face) for min_face in SMALLEST_FACES_PX]
        times.append([*map(cpu_ms, (partial(opencv.detect, bgr), partial(session.run, None, inputs), *ours))])
    in_opencv, in_runtime, *own = np.mean(times, axis=0)
    for min_face, ms in zip(SMALLEST_FACES_PX, own, strict=True):
        faces = np.mean([len(detector.detect(photo, min_face=min_face)) for photo in photos])
        peers = (text for peer in (in_opencv, in_runtime) for text in (f"{peer:.1f}", f"{peer / ms:.2f}"))
        yield [f"{min_face} px", f"{faces:.1f}", f"{ms:.1f}", *peers]


def main() -> None:
    """Print the table for the folder that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, help="a folder of photos of people")
    parser.add_argument("yunet", type=Path, help="YuNet's ONNX file")
    parser.add_argument("--count", type=int, default=100, help="how many to use, spread evenly over the folder")
    parser.add_argument("--detector", type=Path, metavar="FILE", help="default: the shipped one")
    options = parser.parse_args()
    paths = find_images(options.photos)
    if (count := min(options.count, len(paths))) < 1:
        parser.error(f"{options.photos}: there are no photos to time")
    chosen = (read_image(paths[index * len(paths) // count]) for index in range(count))
    photos = [np.asarray(ImageOps.fit(Image.fromarray(photo), SIZE)) for photo in chosen]

    cv2.setNumThreads(1)
    columns = ["Faces from", "Faces a photo", "Facewright, ms", "YuNet in OpenCV, ms", "Ratio", "In ONNX Runtime, ms"]
    with threadpool_limits(1):
        table = rows(photos, Detector.load(options.detector), options.yunet)
        print_table(f"Detection on {count} photos of 640 × 480, on one thread", [*columns, "Ratio"], table)


if __name__ == "__main__":
    main()
