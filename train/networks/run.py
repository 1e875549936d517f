"""Training a network from start to finish: renders in; an ONNX file, metrics and a report out. It imports PyTorch."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from facewright.core.cache import Cache, key_of
from facewright.core.errors import InputError
from facewright.core.files import digest, replacing
from facewright.core.ledger import Ledger
from facewright.core.threads import in_threads
from facewright.models import archive
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.benchmarks.benchmark import Benchmark
from facewright.train.benchmarks.reporting import benchmark_report
from facewright.train.evaluation.exhibits import Axis, Chart, Curve, Section
from facewright.train.evaluation.models import TestedModels
from facewright.train.networks.batches import Batches, PoolFiles, open_pool
from facewright.train.networks.export import to_onnx
from facewright.train.networks.loop import Trainer
from facewright.train.networks.pool import write_pool
from facewright.train.networks.recipe import Recipe
from facewright.train.networks.textures import read_photo, texture
from facewright.train.report.galleries import close_up
from facewright.train.report.pictures import Gallery
from facewright.train.report.run import FILES, ConfigText, Report, withdraw_report
from facewright.train.samples import map_samples
from facewright.train.stages import FOLDER, open_stages

log = logging.getLogger(__name__)
_HELD_OUT_EXAMPLES, _SHOWN_EXAMPLES = 256, 24
_NOTE = "Renders are easier than photos; benchmark=PATH scores the network on those."


@dataclass(frozen=True, eq=False)
class NetworkPlan:
    """All that one network depends on.

    Attributes:
        recipe: The kind of network, and its settings.
        training: The images that it learns from.
        test: Other images, of other people, on which it is scored.
        photos: Pictures with no face, for the textures.
        photo_share: How much of the textures is made of those.
        texture_count: How many textures there are.
        seed: Chooses the textures, the first weights and the examples.
        benchmark: Real photos on which it is scored too.
    """

    recipe: Recipe
    training: RenderedDataset | StoredDataset
    test: RenderedDataset
    photos: tuple[Path, ...]
    photo_share: float
    texture_count: int
    seed: int
    benchmark: Benchmark | None


@dataclass(frozen=True, eq=False)
class _Trained:
    onnx: NDArray[np.uint8]
    onnx_difference: float
    parameters: int
    images: int
    examples: NDArray[np.uint8]  # a few, to show
    samples: tuple[int, ...]  # the x of the learning curves
    curve_names: tuple[str, ...]
    curves: NDArray[np.float64]


def run(plan: NetworkPlan, settings: ConfigText, out: Path, jobs: int | None = None) -> Report:
    """Train the network of a `plan` on `jobs` cores, and write it to `out` with a report that shows the `settings`.

    The same call resumes a run that was interrupted.
    """
    for dataset in (plan.training, plan.test):
        dataset[0]  # a head that cannot be loaded fails here, before the folder is made
    kind = plan.recipe.header["kind"]
    path, renders = out / f"{kind}.onnx", plan.recipe.test_on(list(map_samples(_as_is, plan.test, jobs, "test images")))
    pool_key = key_of(
        plan.training.fingerprint,
        plan.recipe.pool_images,
        digest(plan.photos),
        plan.photo_share,
        plan.texture_count,
        plan.seed,
    )
    key = key_of(pool_key, plan.recipe)
    with open_stages(out) as stages:
        ledger = Ledger(out)
        ledger.claim([path, *(out / name for name in FILES)])
        scratch = Cache(out / FOLDER, archive)  # even in a sweep, for gigabytes are not left behind
        files = PoolFiles(
            *(scratch.reserve(f"{kind}-images", pool_key, suffix) for suffix in (".rgba", ".index", ".npy"))
        )
        checkpoint = scratch.reserve(f"{kind}-checkpoint", key, ".pt")
        trained = stages.run(f"{kind}-network", key, _Trained, lambda: _train(plan, files, checkpoint, jobs))
        files.delete()
        checkpoint.unlink(missing_ok=True)
        withdraw_report(ledger, kind)
        with ledger.replacing(path) as file:
            file.write(trained.onnx.tobytes())

        start, models = time.perf_counter(), TestedModels.around(path)
        results = [(each, each.score(models, jobs)) for each in (plan.benchmark, renders) if each]
        curves = dict(zip(trained.curve_names, trained.curves.tolist(), strict=True))
        metrics = {
            "network": {
                "kind": kind,
                "parameters": trained.parameters,
                "images": trained.images,
                "onnx_difference": trained.onnx_difference,
                "learning_curves": {"samples": list(trained.samples), **curves},
            },
            "seconds": stages.seconds | {"test": round(time.perf_counter() - start, 1)},
            "reused": stages.reused,
        }
        report = benchmark_report(
            f"The {kind} network in {Path(*out.absolute().parts[-2:])}", settings, results, metrics
        )
        report = replace(
            report,
            sections=[*report.sections, _learning(trained.samples, curves)],
            training=[
                Gallery("Training examples, as augmented", [close_up(image, None) for image in trained.examples])
            ],
            notes=[*report.notes, _NOTE] if plan.benchmark is None else report.notes,
        )
        report.write(out)
    return report


def _as_is(sample: Sample) -> Sample:
    return sample


def _train(plan: NetworkPlan, files: PoolFiles, checkpoint: Path, jobs: int | None) -> _Trained:
    if not all(path.exists() for path in vars(files).values()):
        log.info("  collecting %s images", f"{len(plan.training):,}")
        _write_files(plan, files, jobs)
    recipe, (pool, textures) = plan.recipe, open_pool(files, held_out=False)
    try:
        recipe.check(pool)
    except InputError:
        files.delete()
        raise
    with torch.random.fork_rng([]):
        torch.manual_seed(plan.seed)
        network = recipe.network(pool)
    held_out_steps = range(math.ceil(_HELD_OUT_EXAMPLES / recipe.batch))
    held_out = list(map(Batches(recipe, files, plan.seed, held_out=True), held_out_steps))
    history = Trainer(network, recipe, checkpoint, jobs).fit(Batches(recipe, files, plan.seed), held_out)
    open_pool.cache_clear()
    images = np.concatenate([batch["image"] for batch in held_out])[:_HELD_OUT_EXAMPLES]
    examples = images[:_SHOWN_EXAMPLES]
    onnx, difference = to_onnx(network, recipe.header | recipe.thresholds(network, images, textures), examples)
    curves = {"learned": np.sum(list(history.losses.values()), axis=0).round(4), "held_out": history.held_out}
    curves |= history.losses if len(history.losses) > 1 else {}
    return _Trained(
        np.frombuffer(onnx, np.uint8),
        difference,
        sum(weight.numel() for weight in network.parameters()),
        len(pool.index.shapes),
        examples,
        tuple(history.samples),
        tuple(curves),
        np.array(list(curves.values())),
    )


def _write_files(plan: NetworkPlan, files: PoolFiles, jobs: int | None) -> None:
    """Each file appears only once it is whole."""
    step = math.ceil(len(plan.photos) / (2 * plan.texture_count))  # a texture has two layers on average
    photos = list(in_threads(read_photo, plan.photos[::step], jobs))
    textures = in_threads(partial(texture, photos, plan.photo_share, plan.seed), range(plan.texture_count), jobs)
    with replacing(files.textures) as file:
        np.save(file, np.stack(list(textures)))
    with replacing(files.pixels) as file:
        index = write_pool(plan.training, plan.recipe.pool_images, file, jobs)
    with replacing(files.index) as file:
        index.save(file)


def _learning(samples: Sequence[int], curves: dict[str, list[float]]) -> Section:
    def chart(title: str, names: Sequence[str], note: str) -> Chart:
        lines = [Curve(name.replace("_", " "), samples, curves[name]) for name in names]
        return Chart(title, Axis("Examples"), Axis("Loss"), lines, note)

    learned, held_out, *terms = curves
    charts = [chart("The whole loss", [learned, held_out], "If the two curves part, more images would help.")]
    if terms:
        charts.append(chart("Its terms", terms, ""))
    return Section("Learning curves", "", charts)
