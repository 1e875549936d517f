"""Rebuild this folder from scikit-image's sample photos: `uv run --with scikit-image assets/scenery/build.py`."""

from importlib.resources import files
from pathlib import Path

from PIL import Image

# Each file, and the part of it to keep where the rest shows a face.
PHOTOS = {
    "astronaut.png": (0, 215, 512, 512),
    "brick.png": None,
    "camera.png": (0, 220, 512, 512),
    "chelsea.png": None,
    "coffee.png": None,
    "grass.png": None,
    "gravel.png": None,
    "ihc.png": None,
    "rocket.jpg": None,
    "text.png": None,
}

if __name__ == "__main__":
    for name, part in PHOTOS.items():
        with (files("skimage") / "data" / name).open("rb") as file:
            Image.open(file).convert("L").crop(part).save(
                Path(__file__).with_name(name).with_suffix(".jpg"), quality=90
            )
