import threading

import numpy as np

from facewright.synth.dataset.encoding import Encoding, decode


def test_the_bytes_of_a_png_depend_on_its_pixels_alone():
    """Each live thread gives the compressor another address. Plain ISA-L makes several of these images differ."""
    rows = np.random.default_rng(0).integers(0, 4, (300, 1, 4000), np.uint8)
    files, turn, finished = [set() for _ in rows], threading.Lock(), threading.Barrier(200)

    def encode_all():
        with turn:
            for seen, pixels in zip(files, rows, strict=True):
                seen.add(Encoding().encode("image", pixels))
        finished.wait()

    threads = [threading.Thread(target=encode_all) for _ in range(finished.parties)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for (data,), pixels in zip(files, rows, strict=True):
        assert np.array_equal(decode("image", data), pixels)


def test_tiny_images_survive():
    for width in range(1, 40):
        pixels = np.arange(width, dtype=np.uint8)[None]
        assert np.array_equal(decode("image", Encoding().encode("image", pixels)), pixels)
