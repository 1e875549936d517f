"""The command `facewright render`."""

from pathlib import Path
from typing import TYPE_CHECKING

from facewright.config.compose import Config
from facewright.config.hydra_command import HydraCommand
from facewright.config.rendering import RenderSettings
from facewright.core.validation import validate

if TYPE_CHECKING:
    from facewright.synth.dataset.rendered import RenderedDataset
    from facewright.synth.dataset.writer import DatasetWriter

USAGE = """
usage: facewright render [KEY=VALUE ...] [-m] [--config] [--config-dir DIR]

Write a labelled dataset of rendered faces. The same command resumes one that was
interrupted, and a larger count extends it.

  out=DIR count=N seed=0 jobs=N format=png|jpeg renderer=cpu|pyrender
  heads=builtin|meshes|morphable|ict heads.path=PATH heads.count=N
  task=detection|recognition|landmarks|parsing|driver|audit   a preset, under any other keys
  camera.calibration=FILE   a real camera, as OpenCV's calibration saves it
  sequence.frames=N         sequences of N frames in place of stills
  hooks.labels.NAME=FILE.py:FUNCTION   a label of your own; hooks.effects.NAME is an image effect
  sweep=random|grid|wild splits=standard labels=all
  cluster=tcp://HOST:PORT   render on a Dask cluster that shares the folder
  --config           print every key with its value, and stop
  --config-dir DIR   a folder of your own config groups and experiments
  -m                 one dataset in DIR/<n>/ for each of several values, as in seed=1,2, then a comparison

A scene parameter is a constant (20), a list ([0,20]), a stepped range (-30..30/5),
a uniform draw (-30..30) or a normal one (0+-15). Lists and steps span a grid.
With a chance (0..1@10%), a constant or a draw is taken that often, and is 0 otherwise.

examples:
  facewright render out=faces count=10000 camera.width=256 camera.height=256
  facewright render out=turn pose.yaw_deg=-90..90/15 light.azimuth_deg=-60..60/30
  facewright render out=mine heads=meshes heads.path=scans sweep=grid
  facewright render out=bare hair=none glasses=none 'labels.maps=[depth,normals]'
"""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    return HydraCommand("render", USAGE, _prepare, _render_and_print).main(argv)


def render(config: Config, out: Path) -> int:
    """Write the dataset that a composed `config` describes to the folder `out`, and return its number of images."""
    from facewright.config.workers import cluster_of
    from facewright.train.annotation.sidecars import keep_sidecars

    writer, dataset = _prepare(config)
    with cluster_of(config, shared=out):
        count = writer.write(dataset, out, split_shares(config))
    keep_sidecars([dataset.cast.population], out)
    return count


def _prepare(config: Config) -> tuple["DatasetWriter", "RenderedDataset"]:
    from facewright.config.ignored import warn_of_ignored, warn_of_ignored_by_heads
    from facewright.config.scenes import build_dataset
    from facewright.config.workers import job_count
    from facewright.synth.dataset.encoding import Encoding
    from facewright.synth.dataset.writer import DatasetWriter

    settings = validate(RenderSettings, "", config)
    encoding = Encoding(settings.format, settings.quality)
    recorded = {key: value for key, value in config.items() if key not in ("out", "jobs", "cluster")}
    writer, dataset = DatasetWriter(recorded, encoding, job_count(config)), build_dataset(config)
    dataset[0]  # a head or a back end that cannot be loaded fails here, before the folder is made
    warn_of_ignored_by_heads(config, dataset)
    if settings.format == "png" and settings.quality != Encoding.quality:
        warn_of_ignored(config, {"quality": "it is for format=jpeg"})
    return writer, dataset


def _render_and_print(config: Config, out: Path) -> None:
    count = render(config, out)
    print(f"{out}: {count:,} image{'s' * (count != 1)}")


def split_shares(config: Config) -> dict[str, float]:
    """Return each split's share by name, or nothing if the `config` holds none out."""
    return validate(RenderSettings, "", config).splits.shares
