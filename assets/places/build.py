"""Rebuild `sprites.npz`, the pictures that places are put together from. README.md says what to download first."""

import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.assets.environments.build import panoramas
from facewright.assets.places import materials, objects
from facewright.assets.places.painting import SIDE, resized
from facewright.assets.places.signs import Printer, framed
from facewright.core.streams import stream
from facewright.media.images import read_image
from facewright.synth.scene.surroundings.panorama import Panorama, photographed
from facewright.synth.scene.surroundings.sprites import BLOCK_PX, VIEW_ELEVATION_DEG

Sprite = tuple[str, NDArray, float]  # its group, its RGB or premultiplied RGBA from 0 to 1, and its height in metres

_JPEG_QUALITY = 80
_PHOTO_WIDTH_PX = 704
_PHOTOS = {
    "landscape": "aitzgorri life picosdeeuropa sunset seeding",
    "still_life": "friends Picture_0B Picture_1A Wine",
}
# Textures of the models: the height in metres that one covers, and the files.
_TEXTURES = {
    "wood": (1.2, "antiqueChair/cherry oakChair/oak kitchenChair/Wood_plancks_003_COLOR bar_table/wood_table_chairs"
        " dog-house/dog-house-texture jacuzzi/paneling-for-interior"),
    "wallpaper": (0.6, "futon/wallpaper-chiyogami futon/wallpaper-japanese-pink-flowers table_lamp/pantalla_color"
        " convertible-sofa-BZ-opened/sheettexture oriental-rug/rug bathroom_vanity/marble_public_dom_clair"),
    "gravel": (2.0, "rock1/rock01 rock2/rock02 rock3/rock03 bonsai-tree/soil"),
    "grass": (1.5, "hedgeTextured/hedge-displacement-texture"),
}  # fmt: skip


def sprites(downloads: Path, furniture: Path) -> Iterator[Sprite]:
    """Yield every sprite, from the packages in `downloads` and the libraries that are unpacked in `furniture`."""
    catalogue = objects.catalogue(furniture)
    cutouts: dict[str, list[NDArray]] = {}
    for group, (side_px, turn_deg, names) in objects.MODELS.items():
        for name in names.split():
            rgba, height_m = objects.cutout(name, catalogue[name], side_px, turn_deg)
            cutouts.setdefault(group, []).append(rgba / 255)
            yield group, rgba / 255, height_m
    for group, (height_m, names) in _TEXTURES.items():
        for name in names.split():
            yield group, resized(read_image(next(furniture.glob(f"*/*/{name}.jpg"))) / 255, SIDE, SIDE), height_m
    photos = []
    for group, names in _PHOTOS.items():
        for name in names.split():
            photo = read_image(next((downloads / "deb/usr/share/backgrounds").rglob(f"{name}_by_*.jpg")))
            photos.append(resized(photo, _PHOTO_WIDTH_PX, _PHOTO_WIDTH_PX * len(photo) / photo.shape[1]) / 255)
            yield group, photos[-1], 1.0
    for name, radiance in panoramas(downloads):
        picture = photographed(radiance, len(radiance), Panorama.of(name, radiance).cast)
        margin = round(len(picture) * (0.5 - VIEW_ELEVATION_DEG / 180))
        yield f"view of {name}", picture[margin:-margin] / 255, 1.0

    printer = Printer(downloads)
    # How many there are of each group, their height in metres, and what paints one.
    painters: dict[str, tuple[int, float, Callable[[np.random.Generator], NDArray]]] = {
        "plaster": (4, 2.5, materials.plaster),
        "masonry": (7, 1.2, materials.masonry),
        "tiles": (6, 1.4, materials.tiles),
        "curtain": (5, 2.0, materials.curtain),
        "cloth": (4, 1.5, materials.cloth),
        "slats": (3, 1.2, materials.slats),
        "foliage": (5, 2.2, materials.foliage),
        "jumble": (5, 3.0, materials.jumble),
        "seats": (4, 6.0, materials.seats),
        "clouds": (3, 1.0, materials.sky),
        "dapple": (7, 4.0, materials.dapple),
        "fence": (4, 0.8, materials.fence),
        "shelves": (6, 1.1, partial(materials.shelves, things=cutouts["small"])),
        "facade": (12, 6.2, partial(materials.facade, windows=cutouts["window"])),
        "ball": (12, 0.25, materials.ball),
        "glow": (1, 1.0, materials.glow),
        "disc": (1, 1.0, materials.disc),
        "blank": (1, 1.0, materials.blank),
        "word": (32, 0.25, printer.word),
        "logo": (32, 0.3, printer.logo),
        "poster": (16, 0.8, partial(printer.poster, photos=photos)),
        "board": (16, 0.7, printer.board),
        "flag": (10, 2.5, printer.flag),
        "shop": (8, 3.6, partial(printer.shop, things=cutouts["small"])),
        "picture": (12, 0.6, partial(framed, photos=photos)),
    }
    for group, (count, height_m, paint) in painters.items():
        yield from ((group, paint(stream(group, number)), height_m) for number in range(count))


def save(entries: list[Sprite], path: Path) -> None:
    """Write the `entries` to `path`, each as a JPEG with its alpha, if it has one, below its colours."""
    files, sizes = [], []
    for _, picture, _ in entries:
        width, height = (max(round(side / BLOCK_PX), 1) * BLOCK_PX for side in picture.shape[1::-1])
        picture = np.rint(255 * resized(picture, width, height).clip(0, 1)).astype(np.uint8)
        planes = [picture[..., 2::-1], *([picture[..., [3, 3, 3]]] if picture.shape[2] == 4 else [])]
        options = cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1
        files.append(cv2.imencode(".jpg", np.vstack(planes), options)[1])
        sizes.append((width, height))
    np.savez(
        path,
        groups=[group for group, _, _ in entries],
        sizes_px=sizes,
        sizes_m=[(height_m * picture.shape[1] / len(picture), height_m) for _, picture, height_m in entries],
        starts=np.cumsum([0, *map(len, files)]),
        jpegs=np.concatenate(files),
    )


if __name__ == "__main__":
    downloaded = Path(sys.argv[1])
    with TemporaryDirectory() as unpacked:
        for library in objects.LIBRARIES:
            with zipfile.ZipFile(downloaded / f"deb/usr/share/sweethome3d/furniture/{library}.sh3f") as archive:
                archive.extractall(Path(unpacked, library))
        save(list(sprites(downloaded, Path(unpacked))), Path(__file__).with_name("sprites.npz"))
