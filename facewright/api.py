"""The Python functions for the commands that take Hydra overrides."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from facewright.commands import render as render_command
from facewright.config.compose import compose
from facewright.config.ignored import warn_of_ignored_by_heads
from facewright.config.scenes import build_dataset
from facewright.core.errors import InputError
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset, open_splits

if TYPE_CHECKING:
    from facewright.models.loading import LandmarkSource, Model
    from facewright.train.evaluation.predictions import FaceFunction


def faces(*overrides: str, split: str | None = None) -> RenderedDataset:
    """The samples that `facewright render` would write with these overrides, each rendered when it is indexed.

    With `splits=...` among the overrides, `split` says which one.
    """
    config = compose("render", overrides)
    dataset, shares = build_dataset(config), render_command.split_shares(config)
    warn_of_ignored_by_heads(config, dataset)
    if not shares and split is None:
        return dataset
    if not shares.get(split or ""):
        names = ", ".join(name for name, share in shares.items() if share)
        raise InputError(f"split={split!r}: " + (f"choose from {names}" if names else "add splits=standard"))
    return dataset.splits(shares)[str(split)]


def render(out: Path | str, *overrides: str) -> dict[str, StoredDataset]:
    """`facewright render` to the folder `out`, with these `overrides`.

    Returns each split by name; a dataset without splits is all `train`.
    """
    render_command.render(compose("render", overrides), Path(out))
    return open_splits(out)


def train_models(out: Path | str, *overrides: str) -> dict[str, Any]:
    """`facewright train` to the folder `out`, with these `overrides`. Returns what it writes to `metrics.json`."""
    from facewright.commands.train import config_name, train

    train(compose(config_name(overrides), overrides), Path(out))
    return _metrics(out)


def evaluate(
    out: Path | str,
    data: Path | str,
    *overrides: str,
    model: "Path | str | Model | FaceFunction | None" = None,
    landmarks: "LandmarkSource" = None,
    predictions: "Path | str | FaceFunction | None" = None,
) -> dict[str, Any]:
    """`facewright evaluate`. Returns what it writes to `metrics.json`, whose `unreadable` lists the images left out.

    Args:
        out: The folder for the metrics and the report.
        data: A rendered dataset, a COCO file, a folder with a folder of photos for each person, or a benchmark.
        overrides: Settings, as in `threshold=-0.2`.
        model: A model of any kind, as a file or as an object. An object of your own is
            called from one thread. A function is taken as `predictions`.
        landmarks: A file or any `LandmarkModel`, in place of the detector's own landmarks.
        predictions: In place of a model, a file with its faces, or a function of an (H, W, 3) RGB image that returns
            them. A face is a `Face`, or a dictionary with `box`, `score` and any other keys of `detect --json`.
    """
    from facewright.commands import evaluate as command
    from facewright.models.loading import Model

    if predictions is None and callable(model) and not isinstance(model, Model):
        model, predictions = None, model
    given: dict[str, Any] = {"data": data, "model": model, "landmarks": landmarks, "predictions": predictions}
    paths = {key: str(value) for key, value in given.items() if isinstance(value, Path | str)}
    objects = {key: value for key, value in given.items() if key not in paths}
    command.evaluate(compose("evaluate", overrides) | paths, Path(out), **objects)
    return _metrics(out)


def _metrics(out: Path | str) -> dict[str, Any]:
    return json.loads(Path(out, "metrics.json").read_bytes())
