"""How `facewright enroll` does on families of look-alike built-in heads. Prints a Markdown table.

    python benchmarks/identify_family.py [--families 3] [--portraits FILE] [--set KEY=VALUE]

A family has two parents and four children of 5 to 17. All share an ancestry, a skin tone and a hair colour. A child's
facial features are the parents' mean plus chance, so that they correlate by 0.5 with a parent's or a sibling's.
Each family is a gallery, enrolled from three rendered photos of each member. Then each member in turn is left out.
"""

import argparse
import shutil
import tempfile
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from identify_accuracy import Probes, locate_probes, outcomes
from numpy.typing import NDArray

import facewright
from facewright.core.streams import stream
from facewright.media.images import write_image
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.heads.builtin import BuiltinPopulation, identity_size
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look

AGES, SEXES = (42, 44, 17, 13, 9, 5), (0, 1, 0, 0, 1, 1)
SCENE = (
    "camera.width=256",
    "camera.height=256",
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
    "glasses=none",
    "occluders=none",
    "makeup=none",
)
PHOTOS = "pose.yaw_deg=[0,40,-75]", "pose.pitch_deg=0+-4", "light=soft", "expression=none"
PROBES = "pose.yaw_deg=-45..45", "seed=5", "heads.seed=0", f"count={40 * len(AGES)}"


@dataclass(frozen=True)
class InheritedLook(Look):
    """A look whose facial `features` are given instead of drawn at random."""

    features: tuple[float, ...] = ()

    def random(self, name: str, group: str = "") -> Any:
        """As `Look.random` for this `name` and `group`, but the look itself stands in for the shape's generator."""
        return self if name == "shape" else super().random(name, group)

    def standard_normal(self, count: int) -> NDArray[np.float64]:
        """The given features, in place of `count` random draws."""
        return np.array(self.features)


@dataclass(frozen=True)
class Family:
    """A population of two parents and four children, seeded by the family's `number`."""

    number: int
    size = len(AGES)
    fingerprint = ""

    def head(self, index: int, look: Look) -> Head:
        """The head of member `index`. Whatever the family does not share comes from `look`."""
        rng = stream("family", self.number)
        african, asian, european, tone, color = rng.random(5).tolist()
        features = rng.standard_normal((self.size, identity_size()))
        features[2:] = features[:2].mean(axis=0) + 0.5**0.5 * features[2:]
        shape = replace(look.shape, age=AGES[index], sex=SEXES[index], african=african, asian=asian, european=european)
        shared = {"shape": shape, "skin": replace(look.skin, tone=tone), "hair": replace(look.hair, color=color)}
        own: dict[str, Any] = {field.name: getattr(look, field.name) for field in fields(look)}
        own |= shared | {"seed": (self.number + 1, index)}
        return BuiltinPopulation().head(index, InheritedLook(**own, features=tuple(features[index])))


def write_photos(family: Family, overrides: tuple[str, ...], folder: Path) -> list[Path]:
    """Render the `family` with these `overrides` into a subfolder of `folder` for each member. Returns the paths."""
    dataset: RenderedDataset = facewright.faces(*SCENE, "facial_hair=none", f"heads.count={family.size}", *overrides)
    dataset, paths = replace(dataset, cast=replace(dataset.cast, population=family)), []
    for index in range(len(dataset)):
        paths.append(folder / str(dataset.sweep.position(index).person) / f"{index}.png")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        write_image(paths[-1], dataset[index]["image"])
    return paths


def measure(family: Family, work: Path, overrides: list[str]) -> tuple[NDArray, NDArray, NDArray[np.uint8]]:
    """Enrol a `family` in the folder `work`, with these `overrides` for `facewright enroll`, and test it.

    Returns:
        For each probe, its person's age and its `outcomes`; for each probe, its best score when its person is left
        out; and a row of the members' portraits.
    """
    photos = write_photos(family, PHOTOS, work / "people")
    whole = facewright.enroll(work / "people", work / "whole.npz", *overrides)[0]
    probes: Probes = locate_probes(write_photos(family, PROBES, work / "probes"), whole, patched=False)
    left_out = np.empty(len(probes.people))
    for name in whole.names:
        shutil.copytree(work / "whole.enrolled", work / f"{name}.enrolled")
        shutil.copytree(work / "people", work / name, ignore=shutil.ignore_patterns(name))
        others = facewright.enroll(work / name, work / f"{name}.npz", *overrides)[0]
        left_out[probes.people == name] = outcomes(others, probes)[probes.people == name, 2]
    ages = np.array(AGES)[probes.people.astype(int)]
    return (
        np.column_stack([ages, outcomes(whole, probes)]),
        left_out,
        np.hstack([*map(facewright.read_image, photos[::3])]),
    )


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--families", type=int, default=3)
    parser.add_argument("--portraits", type=Path, help="a picture to write, with a row for each family")
    parser.add_argument("--set", dest="overrides", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    results = []
    for number in range(options.families):
        with tempfile.TemporaryDirectory() as work:
            results.append(measure(Family(number), Path(work), options.overrides))
    rows, left_out, portraits = (np.concatenate(parts) for parts in zip(*results, strict=True))
    if options.portraits:
        write_image(options.portraits, portraits)
    right, named = rows[:, 2] > 0, rows[:, 3] >= 0
    print(
        "| Probes of | Count | Rank-1 | Named rightly | Named wrongly | Named when not enrolled |\n" + "|---" * 6 + "|"
    )
    for group, own in (("parents", rows[:, 0] >= 18), ("children", rows[:, 0] < 18)):
        shares = right, right & named, ~right & named, left_out >= 0
        print(f"| {group} | {own.sum()} | " + " | ".join(f"{share[own].mean():.3f}" for share in shares) + " |")


if __name__ == "__main__":
    main()
