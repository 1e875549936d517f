"""Growing components, after Heisele, Serre and Poggio (2007)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_POINTS, POINT_NAMES
from facewright.core.limits import Count, Positive, Within
from facewright.core.threads import in_threads
from facewright.core.validation import check_fields
from facewright.models.components.component import SIDES, Component
from facewright.models.components.features import Features
from facewright.models.components.windows import Windows
from facewright.train.components.machines import LinearSvm, PolynomialSvm
from facewright.train.components.shape_selection import CrossValidation, ErrorBound
from facewright.train.components.splits import held_out


@dataclass(frozen=True, eq=False)
class Growth:
    """All the `shapes` that a component took, and their cross-validation `errors` or error bounds."""

    shapes: tuple[Component, ...]
    errors: tuple[float, ...]

    @property
    def best(self) -> Component:
        """The last shape with the lowest error."""
        return self.shapes[-1 - int(np.argmin(self.errors[::-1]))]

    def mirrored(self, point: int) -> "Growth":
        """The mirror image of this growth, around another `point`."""
        return Growth(tuple(Component(point, s.right, s.left, s.up, s.down) for s in self.shapes), self.errors)


@dataclass(frozen=True)
class Grower:
    """Starts from a small square, and keeps the best of the four ways to add one row or column of `features`.

    With `Grey` features that is one pixel at a time. Growth ends at zero error, or after `steps`. Shapes are compared
    by SVMs whose C is `cost`, and by a `criterion`: their error on held-out windows, or Vapnik's bound.
    """

    features: Features
    start_px: Count  # the first square's reach from its point
    steps: Annotated[int, Within(0)]
    cost: Positive
    samples: Annotated[int, Within(30)]  # at most this many windows are used
    degree: Annotated[int, Within(1, 2)] = 1  # of the SVMs' kernel
    criterion: Literal["validation", "bound"] = "validation"
    mirror: bool = False  # whether each left component is the right one's mirror image
    # In place of the squares: each reference point's first reach to the face's right and left, up and down.
    sizes: tuple[tuple[int, int, int, int], ...] | None = None

    def __post_init__(self) -> None:
        check_fields(self)
        if self.sizes is not None and (
            len(self.sizes) != len(POINT_NAMES) or min(min(a + b, c + d) for a, b, c, d in self.sizes) < 2
        ):
            raise InputError(f"sizes needs a [right,left,up,down] of 2 × 2 or more for all {len(POINT_NAMES)} points")

    def grow_all(
        self,
        windows: Windows,
        labels: NDArray[np.int64],
        jobs: int | None = None,
        testing: NDArray[np.bool_] | None = None,
    ) -> Sequence[Growth]:
        """Grow a component around each reference point of `windows` that have these `labels`, in `jobs` threads.

        `testing` says which windows are held out; by default a third are.
        """
        points = range(windows.points.shape[1])
        grown = [point for point in points if not self.mirror or point <= MIRRORED_POINTS[point]]
        grow = partial(self.grow, self.shape_scorer(windows, labels, testing))
        growths = dict(zip(grown, in_threads(grow, grown, jobs, "growing", portable=True), strict=True))
        return [
            growths[point] if point in growths else growths[MIRRORED_POINTS[point]].mirrored(point) for point in points
        ]

    def shape_scorer(
        self, windows: Windows, labels: NDArray[np.int64], testing: NDArray[np.bool_] | None = None
    ) -> CrossValidation:
        """What scores a shape, for the `windows`, `labels` and `testing` of `grow_all`.

        Where there are more windows than `samples`, each label gets a like share.
        """
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        share = max(self.samples // len(groups), 6) if len(labels) > self.samples else len(labels)
        chosen = np.concatenate([g[np.linspace(0, len(g) - 1, min(share, len(g))).astype(int)] for g in groups])
        windows, labels = windows[chosen], labels[chosen]
        if self.mirror:  # so that both sides have a say in the shape that they share
            windows = windows.half_mirrored()
        machine = LinearSvm(self.cost) if self.degree == 1 else PolynomialSvm(self.cost)
        if self.criterion == "bound":
            return ErrorBound(windows, labels, np.zeros(len(labels), bool), self.features, machine)
        return CrossValidation(
            windows, labels, held_out(labels, 3) if testing is None else testing[chosen], self.features, machine
        )

    def grow(self, scorer: CrossValidation, point: int) -> Growth:
        """Grow the component around one reference `point`, comparing its shapes with a `scorer`."""
        best = scorer(Component(point, *(self.sizes[point] if self.sizes else [self.start_px] * 4)), None)
        shapes, errors = [best.component], [best.error]
        while best.error > 0 and len(shapes) <= self.steps:
            larger = (replace(shapes[-1], **{s: getattr(shapes[-1], s) + self.features.step_px}) for s in SIDES)
            best = min([scorer(shape, best.duals) for shape in larger], key=lambda t: (t.error, t.loss))
            shapes.append(best.component)
            errors.append(best.error)
        return Growth(tuple(shapes), tuple(errors))


@dataclass(frozen=True)
class FixedGrower(Grower):
    """Gives back `growths` that were made before, on other windows."""

    growths: tuple[Growth, ...] = ()

    def grow_all(
        self,
        windows: Windows,
        labels: NDArray[np.int64],
        jobs: int | None = None,
        testing: NDArray[np.bool_] | None = None,
    ) -> Sequence[Growth]:
        """The stored growths. The arguments are ignored."""
        return self.growths
