"""From the keys of `conf/train_network.yaml` to a plan for training a network."""

import logging
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from facewright.config.compose import Config
from facewright.config.detector import faceless_photos
from facewright.config.ignored import warn_of_ignored, warn_of_ignored_by_heads
from facewright.config.scenes import build_dataset
from facewright.config.targets import instantiate
from facewright.config.training import build_benchmark, unseen
from facewright.core.errors import InputError
from facewright.core.limits import Seed, Share, Within
from facewright.core.validation import validate
from facewright.models.loading import NETWORKS
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset, open_splits
from facewright.synth.scene.scene import GROUPS

if TYPE_CHECKING:
    from facewright.train.networks.run import NetworkPlan

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TextureSettings:
    """The keys of `negatives`: a `path` of photos, their `photo_share`, and the `count` of textures."""

    path: Path | None
    photo_share: Share
    count: Annotated[int, Within(1, 20_000)]


@dataclass(frozen=True)
class NetworkSettings:
    """The keys that say what a network learns from: a stored `dataset` or none, the `negatives`, and the `seed`."""

    dataset: Path | None
    negatives: TextureSettings
    seed: Seed


def build_network_plan(config: Config) -> "NetworkPlan":
    """Check every setting and every path of a composed `config` before any work is done, and return the plan."""
    if not find_spec("torch"):
        raise InputError(
            "training a network needs PyTorch: install the extra `networks`,"
            " as with `pip install '.[networks]'` or `uv sync --extra networks` in a clone"
        )
    from facewright.train.networks.run import NetworkPlan

    settings = validate(NetworkSettings, "", config)
    recipe = instantiate("network", config["network"], "example", shared=["quick"])
    if recipe.header["kind"] not in NETWORKS:
        raise InputError(f"network: its kind, {recipe.header['kind']}, must be one of {', '.join(map(str, NETWORKS))}")
    test, benchmark = build_dataset(config["test"]), build_benchmark(config, recipe.header["kind"])
    warn_of_ignored_by_heads(config, test, "test.")
    return NetworkPlan(
        recipe,
        _training_images(config, settings.dataset),
        unseen(test),
        faceless_photos(settings.negatives.path),
        settings.negatives.photo_share,
        settings.negatives.count,
        settings.seed,
        benchmark,
    )


def _training_images(config: Config, folder: Path | None) -> RenderedDataset | StoredDataset:
    if folder is not None:
        scene = "count", "heads", "labels", *(group for groups in GROUPS.values() for group in groups)
        warn_of_ignored(config, dict.fromkeys(scene, f"the network learns from dataset={folder}"))
        stored = open_splits(folder)["train"]
        if config["network"]["augment"]["background"] and len(stored) and "instances" not in stored[0]:
            log.warning("%s has no instance maps, so its backgrounds stay as they are; see labels.maps", folder)
        return stored
    dataset = build_dataset(config)
    warn_of_ignored_by_heads(config, dataset)
    return replace(dataset, labeller=replace(dataset.labeller, maps=("instances",)))  # to change the backgrounds by
