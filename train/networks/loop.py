"""The training loop that serves every network, on the CPU or on a GPU. It imports PyTorch."""

import ctypes
import itertools
import logging
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from facewright.core.errors import InputError
from facewright.core.files import replacing
from facewright.core.parallel import cores, ordered_map
from facewright.train.networks.batches import Batch
from facewright.train.networks.muon import Muon
from facewright.train.networks.recipe import Recipe, TrainableNetwork
from facewright.train.networks.thread_count import ThreadCount

log = logging.getLogger(__name__)
_ROUNDS = 50  # points on the learning curve; a checkpoint follows each
_WARM_UP, _COOL_DOWN = 0.02, 0.75  # the shares of the steps in which the learning rate rises, and falls
_ADAM_SHARE = 0.15  # of the recipe's learning rate, for the weights that Muon does not take
_AHEAD_BYTES = 250_000_000  # of batches that the CPU makes before it learns from them
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # of glibc's mallopt
_USUAL_REUSE_BYTES = 32 << 20  # as far as glibc raises its threshold by itself


@dataclass
class History:
    """The learning curves: after so many `samples`, the mean of each loss since the last point."""

    samples: list[int] = field(default_factory=list)
    losses: dict[str, list[float]] = field(default_factory=dict)
    held_out: list[float] = field(default_factory=list)  # the sum of the losses on examples that are not learned from
    seconds: float = 0.0


class Trainer:
    """Fits one network. Step *i* depends only on the weights and on batch *i*, so a resumed run ends as a whole one.

    With `jobs=1` it does so exactly. With more, the number of threads varies, and the rounding with it.

    Args:
        network: What is to be fitted.
        recipe: Gives the number of samples, the batch's size and the learning rate.
        checkpoint: Where progress is kept. Training resumes from it if it exists.
        jobs: How many cores to use; by default all.
    """

    def __init__(self, network: TrainableNetwork, recipe: Recipe, checkpoint: Path, jobs: int | None) -> None:
        self.recipe, self.checkpoint, self.jobs = recipe, checkpoint, jobs
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.dtype = torch.bfloat16 if _has_bfloat16(self.device) else torch.float32
        self.steps, self.step, self.history = math.ceil(recipe.samples / recipe.batch), 0, History()
        self.optimizers = self._optimizers()
        if checkpoint.exists():
            self._resume()

    def fit(self, make_batch: Callable[[int], Batch], held_out: list[Batch]) -> History:
        """Learn from the batch that `make_batch` gives for each step, and measure the losses on `held_out`."""
        ends = sorted({math.ceil(self.steps * (count + 1) / _ROUNDS) for count in range(_ROUNDS)})
        bar = tqdm(None, "training", self.steps, initial=self.step, leave=False, disable=None, smoothing=0.01)
        threads = ThreadCount(cores(self.jobs))
        with _tuned_for_training(), bar:
            for end in (end for end in ends if end > self.step):
                start, count, totals = time.perf_counter(), end - self.step, defaultdict[str, float](float)
                for batch in self._batches(make_batch, range(self.step, end)):
                    torch.set_num_threads(threads.current)
                    step_start = time.perf_counter()
                    for name, loss in self._learn(batch).items():
                        totals[name] += loss / count
                    threads.update(time.perf_counter() - step_start)
                    bar.update()
                self._record(totals, held_out, time.perf_counter() - start)
                self._save()
                if bar.disable and (ends.index(end) + 1) % 5 == 0:
                    left = self.history.seconds * (self.steps / self.step - 1)
                    log.info("  %d%%, about %s left", 100 * self.step // self.steps, tqdm.format_interval(left))
        self.network.cpu().eval()
        return self.history

    def _optimizers(self) -> list[torch.optim.Optimizer]:
        """Muon takes the hidden layers. Adam takes the rest, among them the output layers, which have a bias."""
        layers = [layer for layer in self.network.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
        hidden = [layer.weight for layer in layers if layer.bias is None]
        others = [weight for weight in self.network.parameters() if not any(weight is own for own in hidden)]
        rate = self.recipe.learning_rate
        return [
            Muon(hidden, rate, self.recipe.weight_decay, self.dtype),
            torch.optim.Adam(others, _ADAM_SHARE * rate, betas=(0.9, 0.99), fused=True),
        ]

    def _batches(self, make_batch: Callable[[int], Batch], steps: range) -> Iterator[Batch]:
        """A GPU learns while the cores make batches. On the CPU the two take turns, since both want every core."""
        if self.device.type != "cpu":
            return ordered_map(make_batch, steps, self.jobs)
        ahead = max(_AHEAD_BYTES // (3 * self.recipe.batch * self.recipe.side_px**2), 1)
        turns = (steps[start : start + ahead] for start in range(0, len(steps), ahead))
        return itertools.chain.from_iterable(list(ordered_map(make_batch, turn, self.jobs)) for turn in turns)

    def _losses(self, batch: Batch, progress: float) -> dict[str, torch.Tensor]:
        tensors = {name: torch.from_numpy(array).to(self.device) for name, array in batch.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16):
            return self.network.losses(tensors, progress)

    def _learn(self, batch: Batch) -> dict[str, float]:
        progress = (self.step + 0.5) / self.steps
        losses = self._losses(batch, progress)
        total = torch.stack(list(losses.values())).sum()
        if not total.isfinite():
            raise InputError("training diverged; try a lower network.learning_rate")
        total.backward()
        schedule = min(progress / _WARM_UP, 1, (1 - progress) / _COOL_DOWN)
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = schedule * optimizer.defaults["lr"]
            optimizer.step()
            optimizer.zero_grad()
        self.step += 1
        return {name: loss.item() for name, loss in losses.items()}

    def _record(self, losses: dict[str, float], held_out: list[Batch], seconds: float) -> None:
        self.network.eval()
        with torch.no_grad():
            totals = [sum(map(float, self._losses(batch, self.step / self.steps).values())) for batch in held_out]
        self.network.train()
        self.history.samples.append(self.step * self.recipe.batch)
        self.history.held_out.append(round(float(np.mean(totals)), 4))
        self.history.seconds += seconds
        for name, loss in losses.items():
            self.history.losses.setdefault(name, []).append(round(loss, 4))

    def _save(self) -> None:
        parts = [part.state_dict() for part in (self.network, *self.optimizers)]
        with replacing(self.checkpoint) as file:
            torch.save({"step": self.step, "history": vars(self.history), "parts": parts}, file)

    def _resume(self) -> None:
        try:
            state = torch.load(self.checkpoint, self.device, weights_only=True)
        except Exception as error:  # zipfile and pickle fail in many ways on a damaged file
            log.warning("%s: the checkpoint is damaged (%s); starting again", self.checkpoint, type(error).__name__)
            return
        for part, saved in zip((self.network, *self.optimizers), state["parts"], strict=True):
            part.load_state_dict(saved)
        self.step, self.history = state["step"], History(**state["history"])
        log.info("  resuming at %d%%", 100 * self.step // self.steps)


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has it. Emulated, it is slower than 32 bits."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


@contextmanager
def _tuned_for_training() -> Iterator[None]:
    """Within this, freed tensors' memory is used again. Afterwards, PyTorch has as many threads as before."""
    _reuse_memory_below(1 << 30)
    threads = torch.get_num_threads()
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        _reuse_memory_below(_USUAL_REUSE_BYTES)


def _reuse_memory_below(size: int) -> None:
    """By default glibc gives each large tensor fresh pages, which cost more than its use."""
    if sys.platform == "linux":
        for option in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, size)
