"""Growing components, against refitting scikit-learn's LinearSVC for each candidate.

    uv run benchmarks/grow_speed.py [--components 14] [--steps 26] [--jobs N]

The data has the 2007 paper's size: 6,843 faces and 13,654 non-faces of 58 × 58 pixels, a third of them held out.
Both sides cut and equalise the same way, and minimise the same objective. Each component grows on one thread, and
the times are CPU seconds. LinearSVC takes about two minutes for each component.
"""

import argparse
import time
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.svm import LinearSVC

from facewright.config.compose import compose
from facewright.config.training import build_plan
from facewright.core.threads import in_threads
from facewright.models.cascade.pyramid import Window
from facewright.models.components.component import Component
from facewright.models.components.windows import Windows
from facewright.train.components.machines import LinearSvm
from facewright.train.components.shape_selection import CrossValidation, ShapeScore
from facewright.train.components.splits import held_out
from facewright.train.components.svm import BACKGROUND, INTERCEPT
from facewright.train.detection.positives import Positives
from facewright.train.detection.tiles import collect_tiles

FACES, NON_FACES, RENDERS = 6843, 13654, 2400


class LinearSvcValidation(CrossValidation):
    """Scores each candidate shape by fitting scikit-learn's `LinearSVC` from scratch."""

    def __call__(self, component: Component, start: object) -> ShapeScore:
        rows = self.rows(component).astype(float)
        rows -= rows[: self.split].mean(axis=0)
        rows /= np.sqrt(np.vdot(rows[: self.split], rows[: self.split]) / self.split)
        svm = LinearSVC(C=self.machine.cost, intercept_scaling=INTERCEPT)
        svm.fit(rows[: self.split], self.labels[: self.split])
        return self.score_outputs(component, svm.decision_function(rows[self.split :])[:, None])


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--components", type=int, default=14)
    parser.add_argument("--steps", type=int, default=26)
    parser.add_argument("--jobs", type=int, help="components to grow at once; by default one for each core")
    options = parser.parse_args()

    plan = build_plan(compose("train", [f"count={RENDERS}", "pose.yaw_deg=-30..30"]))
    tiles, sources = collect_tiles(plan.training.faces, None), plan.detector.negatives
    negatives = sources.sampler(sources.read_photos(), tiles)
    rng, window = np.random.default_rng(0), Window(58, 50)
    faces = Positives.of(tiles, 3, plan.detector.trainer.augment, negatives, None).facing((-30, 30), rng, FACES)
    frames = faces.frames(rng, 0.0)
    points = window.locate(frames, faces.shapes.points)
    others = np.concatenate([negatives.windows("benchmark", i, window, 100) for i in range(160)])[:NON_FACES]
    images = np.concatenate([faces.cut(window, frames), others])
    windows = Windows(images, np.concatenate([points, np.tile(points.mean(axis=0), (len(others), 1, 1))]))
    labels = np.repeat([0, BACKGROUND], [len(faces), len(others)])

    grower, seconds = replace(plan.detector.trainer.grow, steps=options.steps), []
    chosen = np.linspace(0, 13, options.components).round().astype(int)
    for name, kind in (("facewright", CrossValidation), ("LinearSVC", LinearSvcValidation)):
        scorer = kind(windows, labels, held_out(labels, 3), grower.features, LinearSvm(grower.cost))
        replace(grower, steps=0).grow(scorer, 0)  # loads the compiled code
        start = time.process_time()
        errors = [min(growth.errors) for growth in in_threads(partial(grower.grow, scorer), chosen, options.jobs, name)]
        seconds.append(time.process_time() - start)
        print(f"{name:10} {seconds[-1]:7.1f} s   errors in %:", *(f"{100 * error:.2f}" for error in errors), flush=True)
    print(f"{seconds[1] / seconds[0]:.1f} times as fast, on {len(faces)} faces and {len(others)} non-faces")


if __name__ == "__main__":
    main()
