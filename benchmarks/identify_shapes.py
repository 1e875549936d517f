"""Grows the identifier's components on built-in heads, and prints them as conf/identifier/default.yaml holds them.

    python benchmarks/identify_shapes.py [KEY=VALUE ...]

The heads are rendered as `facewright enroll` renders people, and its keys apply. They share a skin tone and wear
nothing, so that a component is scored on the face alone.
"""

import sys
from dataclasses import astuple

import numpy as np

from facewright.config.compose import compose
from facewright.config.scenes import build_dataset
from facewright.core.face_points import POINT_NAMES
from facewright.core.validation import validate
from facewright.models.loading import load_detector
from facewright.train.components.growing import Grower
from facewright.train.identification.sampling import SamplingSettings, WindowSampler

PEOPLE, RENDERS = 16, 150
BARE = "hair=none", "facial_hair=none", "glasses=none", "makeup=none", "skin=plain", "shape=adults"


def main(overrides: list[str]) -> None:
    """Grow the components with these `overrides` of `facewright enroll`'s keys, and print them."""
    sizes = f"heads.count={PEOPLE}", f"count={PEOPLE * RENDERS}", f"identifier.grow.samples={PEOPLE * RENDERS}"
    config = compose("enroll", [*BARE, *sizes, "identifier.grow.mirror=true", *overrides])
    scene, settings = build_dataset(config), validate(SamplingSettings, "identifier", config["identifier"])
    named_windows = WindowSampler(load_detector(config["detector_path"]), scene, settings).of_renders(
        scene, None, "people"
    )
    labels = np.unique(named_windows.names, return_inverse=True)[1]
    growths = validate(Grower, "identifier.grow", config["identifier"]["grow"]).grow_all(named_windows.windows, labels)
    print("components:")
    for name, growth in zip(POINT_NAMES, growths, strict=True):
        print(f"  - {list(astuple(growth.best)[1:])}  # {name}")
        print(name, *(f"{error:.1%}" for error in growth.errors), file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
