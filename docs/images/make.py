"""Remake the manual's pictures: `uv run docs/images/make.py`.

`--report models/report.html` also remakes the tutorial's picture of a report, which needs Chromium. The pictures of
an audit come from `benchmarks/audit_peers.py`.
"""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

import facewright
from facewright.media.fonts import font_for
from facewright.synth.dataset.landmark_lines import LANDMARK_LINES
from facewright.synth.dataset.preview import _colored
from facewright.synth.heads.look.accessories import HatKind
from facewright.synth.heads.look.hair import HairStyle

TILE_PX, LARGE_PX = 144, 512
PEOPLE = 32  # on the contact sheet
JPEG_QUALITY = 86
# An adult's whole head, with nothing on it or before it, in soft light on grey.
PORTRAIT = (
    *(f"{group}=none" for group in ("glasses", "hats", "masks", "headphones", "occluders", "background", "effects")),
    *("shape.age=20..50", "hair.chance=1", "expression.strength=0", "expression.mouth_open=0", "expression.blink=0"),
    *("pose=frontal", "camera=fixed", "camera.face_size=0.44", "camera.shift_x=0.08", "camera.shift_y=0.06"),
    *("light.azimuth_deg=20", "light.elevation_deg=25", "light.intensity=0.7", "light.sky=0.6", "light.size_deg=30"),
    *("effects.metering=0.4", "effects.shoulder=0.7", "effects.contrast=0.5", "background.level=0.7", "heads.images=1"),
)
WORN_BY_WOMEN = "bob", "long", "braids", "bun", "ponytail", "sun_hat", "headscarf", "headband"


def captioned(pixels: NDArray[np.uint8], caption: str = "", side_px: int = 0) -> Image.Image:
    """Return the `pixels` as a square of `side_px`, if that is given, with any `caption` in its lower left corner."""
    picture = Image.fromarray(pixels).convert("RGB")
    picture = picture.resize((side_px, side_px), Image.Resampling.LANCZOS) if side_px else picture
    if caption:
        text, font = font_for(caption, 12)
        draw = ImageDraw.Draw(picture)
        draw.rectangle((0, picture.height - 17, font.getlength(text) + 8, picture.height), "black")
        draw.text((4, picture.height - 8), text, "white", font, anchor="lm")
    return picture


def sheet(tiles: Sequence[Image.Image], columns: int) -> Image.Image:
    """Return `tiles` of one size in rows of so many `columns`."""
    width, height = tiles[0].size
    picture = Image.new("RGB", (columns * width, -(-len(tiles) // columns) * height), "white")
    for k, tile in enumerate(tiles):
        picture.paste(tile, (k % columns * width, k // columns * height))
    return picture


def first_people() -> Image.Image:
    """Return the first image of each of the default dataset's first people, with none picked or left out."""
    dataset, firsts = facewright.faces(), {}
    for index in range(len(dataset)):
        firsts.setdefault(dataset.sweep.position(index).person, index)
    return sheet([captioned(dataset[index]["image"]) for index in list(firsts.values())[:PEOPLE]], 8)


def face_and_labels() -> Image.Image:
    """Return the default dataset's first image at a large size, beside four pictures of its labels."""
    sample = facewright.faces(f"camera.width={LARGE_PX}", f"camera.height={LARGE_PX}", "labels=all")[0]
    face, marked = sample["faces"][0], Image.fromarray(sample["image"])
    draw, (x, y, width, height) = ImageDraw.Draw(marked), face["face_box"]
    draw.rectangle((x, y, x + width, y + height), outline="#2ee66b", width=3)
    for line in LANDMARK_LINES:
        draw.line([tuple(face["landmarks"][k]) for k in line], "white", 2)
    for point in face["landmarks"]:
        draw.circle(point, 3.5, "#ff3c8e")
    labels = {"face_box, landmarks": np.asarray(marked)}
    labels |= {name: _colored(name, sample[name]) for name in ("segmentation", "depth", "normals")}
    tiles = [captioned(pixels, name, LARGE_PX // 2) for name, pixels in labels.items()]
    return sheet([captioned(sample["image"]), sheet(tiles, 2)], 2)


def turning() -> Image.Image:
    """Return the tutorial's grid, with a row for each light."""
    axes = "pose.yaw_deg=-90..90/30", "light.azimuth_deg=[-60,60]"
    dataset = facewright.faces(*axes, "expression=none", "background=none", "camera=fixed")
    return sheet([captioned(sample["image"]) for sample in dataset[0::2] + dataset[1::2]], 7)


def each_kind(key: str, kinds: Sequence[str], columns: int, *overrides: str) -> Image.Image:
    """Return a portrait of another person for each of the `kinds` of a `key`, with further `overrides`."""
    tiles = []
    for person, kind in enumerate(kinds):
        scene = *PORTRAIT, f"camera.width={2 * TILE_PX}", f"camera.height={2 * TILE_PX}", *overrides
        sample = facewright.faces(*scene, f"{key}={kind}", f"shape.sex={int(kind not in WORN_BY_WOMEN)}")[person]
        tiles.append(captioned(sample["image"], kind, TILE_PX))
    return sheet(tiles, columns)


def photograph_report(report: Path, out: Path) -> None:
    """Save the top of the page `report` as the picture `out`."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 900})
        page.goto(report.resolve().as_uri())
        page.screenshot(path=out)


def main() -> None:
    """Write the pictures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="the folder for the pictures")
    parser.add_argument("--report", type=Path, help="the report.html of a default `facewright train out=models`")
    arguments = parser.parse_args()
    pictures = {
        "faces": first_people(),
        "labels": face_and_labels(),
        "grid": turning(),
        "hair": each_kind(
            "hair.style", get_args(HairStyle)[1:], 5, "pose.yaw_deg=50", "hair.balding=0", "hair.fringe=0"
        ),
        "headwear": each_kind("hats.kind", get_args(HatKind)[1:], 7, "pose.yaw_deg=35", "hats.chance=1"),
    }
    for name, picture in pictures.items():
        picture.save(arguments.out / f"{name}.jpg", quality=JPEG_QUALITY, optimize=True)
    if arguments.report:
        photograph_report(arguments.report, arguments.out / "report.png")


if __name__ == "__main__":
    main()
