"""Caching the result of each stage of training, so that a rerun repeats only what has changed."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from facewright.core.cache import Cache
from facewright.core.drafts import clear_drafts
from facewright.core.files import create_together
from facewright.core.folders import locked, require_vacant
from facewright.models import archive

log = logging.getLogger(__name__)
Result = TypeVar("Result")
FOLDER = "stages"
_RUN_MARKER, _SWEEP_MARKER = "facewright-train.txt", "facewright-sweep.txt"


class Stages:
    """Runs the stages of one training run through a cache, and records what each cost.

    Args:
        folder: Where the results are cached.
        shared: Whether other runs use the folder too. If so, no run deletes any result.

    Attributes:
        cache: The cache in that folder. Its `reserve` gives paths for large files, such as checkpoints.
        seconds: How long each stage that was computed took, less the stages that ran within it.
        reused: The names of the stages that were read from the cache.
    """

    def __init__(self, folder: Path, shared: bool = False) -> None:
        self.cache = Cache(folder, archive, versions=None if shared else 1)
        self.seconds: dict[str, float] = {}
        self.reused: list[str] = []

    def run(self, name: str, key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
        """Return the `kind` that is cached under `name` and `key`, or else call `compute` and cache its result."""
        is_computed = False

        def timed() -> Result:
            nonlocal is_computed
            is_computed = True
            log.info("%s", name)
            start, earlier_stages = time.perf_counter(), sum(self.seconds.values())
            result = compute()
            inner_stages = sum(self.seconds.values()) - earlier_stages
            self.seconds[name] = round(time.perf_counter() - start - inner_stages, 1)
            log.info("%s: %.0f s", name, self.seconds[name])
            return result

        result = self.cache.get_or_compute(name, key, kind, timed)
        if not is_computed:
            log.info("%s: reused", name)
            self.reused.append(name)
        return result


@contextmanager
def open_stages(out: Path) -> Iterator[Stages]:
    """Lock a training run's output folder `out`, which must be vacant or hold an earlier run, and yield its stages.

    A run of a sweep caches its results beside those of the sweep's other runs.
    """
    marker, common = out / FOLDER / _RUN_MARKER, out.absolute().parent / FOLDER
    if not marker.exists():
        require_vacant(out, FOLDER)
        require_vacant(marker.parent)
    with locked(out):
        shared = out.name.isdigit() and (common / _SWEEP_MARKER).exists()
        where = f" They are in ../../{FOLDER}." if shared else ""
        _write_marker(marker, f"Results that `facewright train` reuses.{where} The .npz files can be deleted.\n")
        yield Stages(common if shared else marker.parent, shared)


def share_stages(sweep: Path) -> None:
    """Let the runs in the numbered sub-folders of the folder `sweep` reuse each other's results."""
    text = "Results that this sweep's runs share. The .npz files can be deleted.\n"
    _write_marker(sweep / FOLDER / _SWEEP_MARKER, text)


def _write_marker(path: Path, text: str) -> None:
    clear_drafts(path.parent)
    if not os.path.lexists(path):
        create_together({path: text.encode()})
