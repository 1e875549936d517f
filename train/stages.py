"""Keeping each stage's result, so that a rerun repeats only what has changed."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from facewright.core.drafts import clear_drafts
from facewright.core.files import create_together
from facewright.core.folders import locked, require_vacant
from facewright.core.version import code_digest
from facewright.train.kept import KEY_DIGITS, discard, keep, stored, superseded

log = logging.getLogger(__name__)
Result = TypeVar("Result")
FOLDER = "stages"
_MARK, _SWEEP_MARK = "facewright-train.txt", "facewright-sweep.txt"


def key_of(*inputs: object) -> str:
    """A digest of the code, and of the inputs' `repr`s: settings, fingerprints and the keys of earlier stages."""
    return hashlib.sha256(repr((code_digest(), inputs)).encode()).hexdigest()[:KEY_DIGITS]


class Stages:
    """The results in one folder. Several runs may use a `shared` one at once, and none removes another's results."""

    def __init__(self, folder: Path, shared: bool = False) -> None:
        self.folder, self.shared = folder, shared
        self.seconds: dict[str, float] = {}
        self.reused: list[str] = []

    def run(self, name: str, key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
        """The stored result with this name and key, or else a new one in place of any with the same name."""
        path = self.folder / f"{name}.{key}.npz"
        # A second run that needs the same result waits for the first.
        with FileLock(self.folder / f".{name}.{key}.lock") if self.shared else nullcontext():
            if (result := stored(kind, path)) is None:
                return self._make(name, path, compute)
        log.info("%s: reused", name)
        self.reused.append(name)
        return result

    def _make(self, name: str, path: Path, compute: Callable[[], Result]) -> Result:
        log.info("%s", name)
        start, inner = time.perf_counter(), sum(self.seconds.values())
        result = compute()
        keep(result, path)
        for old in () if self.shared else superseded(path):
            discard(old)
        self.seconds[name] = round(time.perf_counter() - start - (sum(self.seconds.values()) - inner), 1)
        log.info("%s: %.0f s", name, self.seconds[name])
        return result


@contextmanager
def open_stages(out: Path) -> Iterator[Stages]:
    """Claim a training run's output folder, which must be vacant or hold an earlier run.

    A run of a sweep keeps its results beside those of the others.
    """
    mark, common = out / FOLDER / _MARK, out.absolute().parent / FOLDER
    if not mark.exists():
        require_vacant(out, FOLDER)
        require_vacant(mark.parent)
    with locked(out):
        shared = out.name.isdigit() and (common / _SWEEP_MARK).exists()
        where = f" They are in ../../{FOLDER}." if shared else ""
        _mark(mark, f"Results that `facewright train` reuses.{where} The .npz files can be deleted.\n")
        yield Stages(common if shared else mark.parent, shared)


def share_stages(sweep: Path) -> None:
    """Let the runs in a folder's numbered sub-folders reuse each other's results."""
    _mark(sweep / FOLDER / _SWEEP_MARK, "Results that this sweep's runs share. The .npz files can be deleted.\n")


def _mark(path: Path, text: str) -> None:
    clear_drafts(path.parent)
    if not os.path.lexists(path):
        create_together({path: text.encode()})
