"""`facewright render`."""

from pathlib import Path
from typing import TYPE_CHECKING

from facewright.config.compose import Config
from facewright.config.hydra_command import HydraCommand
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.synth.dataset.rendered import RenderedDataset
    from facewright.synth.dataset.writer import DatasetWriter

USAGE = """
usage: facewright render [KEY=VALUE ...] [-m] [--config] [--config-dir DIR]

Write a labelled dataset of rendered faces. The same command resumes one that was
interrupted, and a larger count extends it.

  out=DIR count=N seed=0 jobs=N format=png|jpeg renderer=cpu|pyrender
  heads=builtin|meshes|morphable|ict heads.path=PATH heads.count=N
  sweep=random|grid|wild splits=standard labels=all
  cluster=tcp://HOST:PORT   render on a Dask cluster that shares the folder
  --config           print every key with its value, and stop
  --config-dir DIR   a folder of your own config groups and experiments
  -m                 one dataset in DIR/<n>/ for each of several values, as in seed=1,2, then a comparison

A scene parameter is a constant (20), a list ([0,20]), a stepped range (-30..30/5),
a uniform draw (-30..30) or a normal one (0+-15). Lists and steps span a grid.

examples:
  facewright render out=faces count=10000 camera.width=256 camera.height=256
  facewright render out=turn pose.yaw_deg=-90..90/15 light.azimuth_deg=-60..60/30
  facewright render out=mine heads=meshes heads.path=scans sweep=grid
  facewright render out=bare hair=none glasses=none labels.maps=[depth,normals]
"""


def main(argv: list[str]) -> int:
    return HydraCommand("render", USAGE, _checked, _render_and_print).main(argv)


def render(config: Config, out: Path) -> int:
    """Write the dataset that a composed `render` config describes, and return its number of images."""
    from facewright.config.workers import cluster_of
    from facewright.train.annotation.sidecars import keep_sidecars

    writer, dataset = _checked(config)
    with cluster_of(config, shared=out):
        count = writer.write(dataset, out, split_shares(config))
    keep_sidecars([dataset.cast.population], out)
    return count


def _checked(config: Config) -> tuple["DatasetWriter", "RenderedDataset"]:
    from facewright.config.ignored import warn_of_ignored_by_heads
    from facewright.config.scenes import build_dataset
    from facewright.config.settings import whole_number
    from facewright.config.workers import job_count
    from facewright.synth.dataset.encoding import Encoding
    from facewright.synth.dataset.writer import DatasetWriter

    if config["format"] not in ("png", "jpeg"):
        raise InputError(f"format={config['format']}: choose png or jpeg")
    encoding = Encoding(config["format"], whole_number("quality", config["quality"], most=100))
    recorded = {key: value for key, value in config.items() if key not in ("out", "jobs", "cluster")}
    split_shares(config)
    writer, dataset = DatasetWriter(recorded, encoding, job_count(config)), build_dataset(config)
    dataset[0]  # a head or a back end that cannot be loaded fails here, before the folder is made
    warn_of_ignored_by_heads(config, dataset)
    return writer, dataset


def _render_and_print(config: Config, out: Path) -> None:
    count = render(config, out)
    print(f"{out}: {count:,} image{'s' * (count != 1)}")


def split_shares(config: Config) -> dict[str, float]:
    """Each split's share by name, or nothing if none is held out."""
    held_out = config["splits"]
    if (
        not all(isinstance(share, int | float) and share >= 0 for share in held_out.values())
        or sum(held_out.values()) >= 1
    ):
        raise InputError("splits.validation and splits.test are shares from 0 that add up to less than 1")
    return {"train": 1 - sum(held_out.values()), **held_out} if any(held_out.values()) else {}
