"""The detector's recall by skin tone, sex, age and yaw, and its errors, on renders of unseen heads.

    uv run benchmarks/detect_groups.py [--detector FILE] [KEY=VALUE ...]

The keys are those of `facewright render`. By default there are 3,000 renders, a head to each, up to full profile.
"""

import argparse
import json
from pathlib import Path

from facewright.config import compose
from facewright.scenes import build_dataset
from facewright.train.detection.detector import Detector
from facewright.train.evaluation.detection import detection_metrics

SCENE = [
    "seed=4242",
    "count=3000",
    "heads.images=1",
    "pose.yaw_deg=-90..90",
    "pose.pitch_deg=-30..30",
    "pose.roll_deg=-30..30",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--detector", type=Path)
    options = parser.parse_args()
    dataset = build_dataset(compose("render", [*SCENE, *options.overrides]))
    for name, value in detection_metrics(Detector.load(options.detector), dataset).items():
        for key, row in value.items() if isinstance(value, dict) else [("", value)]:
            print(name, key, json.dumps(row))


if __name__ == "__main__":
    main()
