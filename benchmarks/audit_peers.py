"""The worked audit of docs/auditing.md: OpenCV's Haar cascade and dlib's HOG detector, at their usual settings.

    python benchmarks/audit_peers.py OUT [--people 40] [--pictures docs/images]

It renders `task=audit` into OUT/images, writes each detector's report beside that, and prints the page's tables. The
page's three pictures go into OUT, or into the folder that `--pictures` names.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import dlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from timing import print_table

import facewright
from facewright.train.audit.design import Design, factor_name, level_name
from facewright.train.evaluation.exhibits import Axis, Chart, Curve
from facewright.train.evaluation.intervals import Estimate
from facewright.train.report.charts import save_charts
from facewright.train.report.text import cell_text

Faces = list[dict[str, Any]]
Finder = Callable[[NDArray[np.uint8]], Faces]
Audits = dict[str, dict[str, Any]]  # each detector's figures, by its name
Tile = tuple[NDArray[np.uint8], str, Faces]  # an image, its caption, and what was found in it

CASCADE = cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_frontalface_default.xml")  # type: ignore[attr-defined]
HOG = dlib.get_frontal_face_detector()
CROSSED = "skin.tone,light.intensity"
CURVES = "skin.tone", "light.intensity", "effects.exposure_ev", "pose.yaw_deg", "camera.face_size", "effects.blur_px"
SHOWN = [
    ("baseline", ""),
    *[("skin.tone", "0"), ("skin.tone", "1"), ("shape.age", "75"), ("glasses.chance", "1"), ("masks.chance", "1")],
    *[("pose.yaw_deg", "45"), ("pose.pitch_deg", "-20"), ("camera.face_size", "0.2"), ("light.intensity", "0.1")],
    *[("light.azimuth_deg", "90"), ("effects.blur_px", "3")],
]
TILE_PX, COLUMNS = 160, 6


def haar(image: NDArray[np.uint8]) -> Faces:
    """What OpenCV's cascade finds in an RGB `image`. A face's score is its number of neighbours."""
    boxes, neighbours = CASCADE.detectMultiScale2(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    return [{"box": box, "score": score} for box, score in zip(boxes, neighbours, strict=True)]


def hog(image: NDArray[np.uint8]) -> Faces:
    """What dlib finds in an RGB `image` that it enlarges once, as its own examples do."""
    boxes, scores, _ = HOG.run(image, 1)
    sides = ([box.left(), box.top(), box.width(), box.height()] for box in boxes)
    return [{"box": box, "score": score} for box, score in zip(sides, scores, strict=True)]


FINDERS: dict[str, Finder] = {"Haar": haar, "dlib": hog}


def estimate(written: dict[str, Any]) -> Estimate:
    """The figure that is `written` in the metrics."""
    return Estimate(written["value"], written["low"], written["high"])


def print_tables(audits: Audits) -> None:
    """Print the ranking and the gap between skin tones in each of the `audits`."""
    worst = [{row["factor"]: row for row in audit["ranking"]} for audit in audits.values()]
    rows = [
        [
            "Baseline",
            *(cell for own in audits.values() for cell in ("", f"{own['baseline']['found']['value']:.0%} found")),
        ]
    ]
    for factor in sorted(worst[0], key=lambda factor: sum(own[factor]["found"]["change"]["value"] for own in worst)):
        rows.append([factor_name(factor)])
        for row in (own[factor] for own in worst):
            change = cell_text(estimate(row["found"]["change"]), "+.0%")
            rows[-1] += [level_name(factor, row["level"]), f"**{change}**" if row["hurts"] else change]
    columns = ["Factor", *(column for name in audits for column in (f"{name}: worst level", "Change"))]
    print_table("Faces found, at each factor's worst level", columns, rows)
    gaps = zip(*(audit["gaps"][CROSSED] for audit in audits.values()), strict=True)
    lines = ([own[0]["level"], *(cell_text(estimate(gap), "+.0%") for gap in own)] for own in gaps)
    print_table("Faces found, the darkest skin less the lightest", ["light.intensity", *audits], lines)


def save_curves(audits: Audits, path: Path) -> None:
    """Plot the `audits` against each other into the file at `path`."""
    charts = []
    for factor in CURVES:
        curves = []
        for name, audit in audits.items():
            rows = audit["factors"][factor]
            places = [float(row["level"]) for row in rows]
            curves.append(Curve.of_estimates(name, places, [estimate(row["found"]) for row in rows]))
        x, y = Axis(factor, log=factor == "light.intensity"), Axis("Faces found", True, limits=(-0.03, 1.03))
        charts.append(Chart(factor_name(factor), x, y, curves, dots=True))
    with path.open("wb") as file:
        save_charts(charts, file)
    Image.open(path).convert("RGB").reduce(2).quantize(64).save(path, optimize=True)


def caption(factor: str, level: str) -> str:
    """A condition's `factor` and `level`, in letters that Pillow's own font has."""
    words = factor_name(factor), level_name(factor, level).removesuffix(" of the image")
    return " ".join(words[::-1] if factor.endswith("chance") else words).replace("−", "-").capitalize()


def flips(dataset: facewright.StoredDataset, design: Design, audits: Audits) -> Iterator[Tile]:
    """For each of the `audits`, pairs from the `dataset`, at the `design`'s mildest levels that lose faces."""
    for name, audit in audits.items():
        losses = {
            row["factor"]: min(
                (own for own in audit["factors"][row["factor"]] if own["lost"]), key=lambda own: own["lost"]
            )
            for row in audit["ranking"]
            if row["lost"]
        }
        chosen = sorted(losses, key=lambda factor: not factor.startswith(("skin", "light", "masks", "glasses")))
        for number, factor in enumerate(chosen[: COLUMNS // 2]):
            column = design.conditions.index((factor, losses[factor]["level"]))
            for indices in np.roll(design.images[:, [0, column]], 7 * number, axis=0).tolist():
                before, after = (dataset[index]["image"] for index in indices)
                if (found := FINDERS[name](before)) and not FINDERS[name](after):
                    yield from ((before, f"{name}: baseline", found), (after, caption(*design.conditions[column]), []))
                    break


def save_tiles(tiles: Sequence[Tile], path: Path) -> None:
    """Write the `tiles` in rows to the JPEG file at `path`."""
    height = TILE_PX + 22
    sheet = Image.new("RGB", (COLUMNS * (TILE_PX + 2), -(-len(tiles) // COLUMNS) * height), "white")
    draw = ImageDraw.Draw(sheet)
    for number, (image, words, faces) in enumerate(tiles):
        left, top = number % COLUMNS * (TILE_PX + 2), number // COLUMNS * height
        sheet.paste(Image.fromarray(image), (left, top))
        draw.text((left + 2, top + TILE_PX + 2), words, "black", ImageFont.load_default(14))
        for x, y, width, side in (face["box"] for face in faces):
            draw.rectangle((left + x, top + y, left + x + width, top + y + side), outline="#2ee66b", width=2)
    sheet.save(path, quality=82)


def save_pictures(dataset: facewright.StoredDataset, audits: Audits, pictures: Path) -> None:
    """Write the page's pictures of the `audits` on a `dataset` into the folder `pictures`."""
    design = Design.read(dataset)
    assert design
    save_curves(audits, pictures / "audit-curves.png")
    indices = [int(design.images[0, design.conditions.index(condition)]) for condition in SHOWN]
    scene = [(dataset[n]["image"], caption(*own), Faces()) for n, own in zip(indices, SHOWN, strict=True)]
    save_tiles(scene, pictures / "audit-scene.jpg")
    save_tiles(list(flips(dataset, design, audits)), pictures / "audit-flips.jpg")


def main() -> None:
    """Run the audit with the command line's options."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--people", type=int, default=40)
    parser.add_argument("--pictures", type=Path)
    options = parser.parse_args()
    images, pictures = options.out / "images", options.pictures or options.out
    dataset = facewright.render(images, "task=audit", f"heads.count={options.people}")["train"]
    audits = {
        name: facewright.evaluate(options.out / name, images, predictions=find)["audit"]["detection"]
        for name, find in FINDERS.items()
    }
    print_tables(audits)
    save_pictures(dataset, audits, pictures)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main()
