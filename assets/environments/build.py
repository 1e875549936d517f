"""Rebuild `environments.npz`. README.md says what to download first."""

import base64
import sys
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from facewright.media.hdr import read_panorama
from facewright.synth.scene.surroundings.panorama import Panorama

# Each map's name here, its package and its name there. Blender's night and sunrise repeat maps that are listed.
MAPS = {
    "apartment": ("pmndrs", "apartment"),
    "hotel_room": ("blender", "interior"),
    "lobby": ("pmndrs", "lobby"),
    "laboratory": ("pmndrs", "lab"),
    "dance_hall": ("pmndrs", "hall"),
    "mall": ("pmndrs", "esplanade"),
    "warehouse": ("pmndrs", "warehouse"),
    "workshop": ("pmndrs", "workshop"),
    "footbridge": ("pmndrs", "bridge"),
    "softbox_studio": ("pmndrs", "studio"),
    "lamp_studio": ("blender", "studio"),
    "overcast_square": ("pmndrs", "city"),
    "sunny_city": ("blender", "city"),
    "courtyard": ("blender", "courtyard"),
    "evening_square": ("pmndrs", "sunset"),
    "evening_quay": ("blender", "sunset"),
    "dusk_harbour": ("pmndrs", "venice"),
    "pine_forest": ("pmndrs", "forest"),
    "garden": ("blender", "forest"),
    "sunny_park": ("pmndrs", "park"),
    "sunrise_field": ("blender", "sunrise"),
    "cloudy_sky": ("pmndrs", "sky"),
    "dawn_hills": ("pmndrs", "dawn"),
    "night_field": ("pmndrs", "night"),
}

_SUN = 200  # in npm's copies, a sun that is brighter than this can have overflowed to 0 in some channels


def panoramas(downloads: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yield the name and the radiance of each map, from the packages that are unpacked in `downloads`."""
    for name, (package, stem) in MAPS.items():
        if package == "blender":
            yield name, read_panorama(downloads / f"deb/usr/share/blender/datafiles/studiolights/world/{stem}.exr")
            continue
        module = (downloads / f"package/hdri/{stem}.exr.js").read_text()
        with TemporaryDirectory() as folder:
            (path := Path(folder, "map.exr")).write_bytes(
                base64.b64decode(module.partition("base64,")[2].split("'")[0])
            )
            radiance = read_panorama(path)
        brightest = radiance.max(axis=2, keepdims=True)
        yield name, np.where((brightest > _SUN) & (radiance < brightest / 10), brightest, radiance)


if __name__ == "__main__":
    maps = [Panorama.of(name, radiance) for name, radiance in panoramas(Path(sys.argv[1]))]
    np.savez(
        Path(__file__).with_name("environments.npz"),
        names=[each.name for each in maps],
        soft=np.array([each.soft.radiance for each in maps], np.float16),
        sources=[astuple(each.source)[:-1] for each in maps],
        source_colors=[each.source.color for each in maps],
        casts=[each.cast for each in maps],
    )
