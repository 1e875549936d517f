"""What all benchmarks share: their images, the models that they test, and the form of their results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.threads import in_threads
from facewright.media.images import read_image
from facewright.models.face import Face
from facewright.train.evaluation.models import TestedModels
from facewright.train.evaluation.predictions import Predictions
from facewright.train.report.pictures import Gallery

Result = TypeVar("Result")
Tested = TestedModels | Predictions
SHOWN = 8  # pictures in a gallery of failures


@dataclass(frozen=True, eq=False)
class BenchmarkImage:
    """One image of a benchmark.

    Attributes:
        source: Its file, or its pixels.
        title: What a report calls it.
        face: Its face, if that is given to the model and need not be detected.
        heads: Whom it shows, if that is known.
    """

    source: Path | NDArray[np.uint8]
    title: str
    face: Face | None = None
    heads: Sequence[str] = ()

    @property
    def path(self) -> Path | None:
        """Its file, if it has one."""
        return self.source if isinstance(self.source, Path) else None

    @property
    def person(self) -> str:
        """What it shares with the images that are not independent of it."""
        return self.heads[0] if self.heads else self.title

    def read(self) -> NDArray[np.uint8]:
        """Its pixels."""
        return read_image(self.source) if isinstance(self.source, Path) else self.source


@dataclass(frozen=True, eq=False)
class BenchmarkResult:
    """How the models did.

    Attributes:
        metrics: The figures, with their `intervals`, as `metrics.json` keeps them.
        summary: The same in a sentence or two.
        exhibits: Charts for the report.
        failures: Pictures of the worst cases.
        unreadable: A message for each image that was left out.
    """

    metrics: Mapping[str, Any]
    summary: str
    exhibits: Sequence[object]
    failures: Sequence[Gallery]
    unreadable: Sequence[str]


class Benchmark(Protocol):
    """Labelled images, and the rule by which models are scored on them."""

    tests: str  # the kind of model that it is for: "detector", "landmarks" or "embedding"

    @property
    def key(self) -> str:
        """Its place in `metrics.json`."""

    @property
    def title(self) -> str:
        """What a report calls it."""

    @property
    def images(self) -> Sequence[BenchmarkImage]:
        """What it tests on."""

    def score(self, models: Tested, jobs: int | None) -> BenchmarkResult:
        """Run the `models` on all images, on `jobs` threads."""


def run_on(
    images: Sequence[BenchmarkImage], function: Callable[[NDArray[np.uint8], BenchmarkImage], Result], jobs: int | None
) -> tuple[dict[int, Result], list[str]]:
    """A `function` of the pixels of each of the `images` and of that image, by index, on `jobs` threads.

    Also returns a message for each image that cannot be read.
    """

    def attempt(image: BenchmarkImage) -> Result | InputError:
        try:
            pixels = image.read()
        except InputError as error:
            return error
        return function(pixels, image)

    results = dict(enumerate(in_threads(attempt, images, jobs, "testing")))
    unreadable = [str(result) for result in results.values() if isinstance(result, InputError)]
    if len(unreadable) == len(images):
        raise InputError(f"no image can be read; {unreadable[0]}" if unreadable else "there is no image to test on")
    return {index: result for index, result in results.items() if not isinstance(result, InputError)}, unreadable
