"""LFW's rule for verification (Huang and others, 2007): each fold is judged at the others' best threshold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.streams import stream
from facewright.core.vectors import normalised
from facewright.models.face import Face
from facewright.train.benchmarks.benchmark import SHOWN, BenchmarkImage, BenchmarkResult, Tested, run_on
from facewright.train.evaluation.exhibits import Axis, Chart, Curve
from facewright.train.evaluation.intervals import share
from facewright.train.evaluation.paired import mean_by_group, resamples
from facewright.train.evaluation.rates import figures
from facewright.train.report.galleries import close_up
from facewright.train.report.pictures import Gallery, Picture

_PICTURE_PX = 128
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class VerificationBenchmark:
    """A `Benchmark` of pairs of `images`. In each image, the face nearest to the centre counts.

    Attributes:
        pairs: (P, 2) indices into `images`.
        same: (P,) whether both show one person.
        folds: (P,) the number of each pair's fold.
    """

    tests = "embedding"

    key: str
    title: str
    images: Sequence[BenchmarkImage]
    pairs: NDArray[np.int64]
    same: NDArray[np.bool_]
    folds: NDArray[np.int64]

    @classmethod
    def among(cls, key: str, title: str, images: Sequence[BenchmarkImage]) -> Self | None:
        """With this `key` and `title`, pair each of the `images` with one of its `person` and with one of another.

        There is none without two people, and two images of one.
        """
        albums = defaultdict(list)
        for index, image in enumerate(images):
            albums[image.person].append(index)
        if len(albums) < 2 or len(albums) == len(images):
            return None
        rng, people = stream("test pairs"), list(albums.values())
        pairs = []
        for person, album in enumerate(people):
            for index in album if len(album) > 1 else ():
                other = people[(person + int(rng.integers(1, len(people)))) % len(people)]
                pairs += [(index, rng.choice([each for each in album if each != index])), (index, rng.choice(other))]
        numbers = np.arange(len(pairs))
        return cls(key, title, images, np.array(pairs), numbers % 2 == 0, numbers * _FOLDS // len(pairs))

    def score(self, models: Tested, jobs: int | None) -> BenchmarkResult:
        """See `Benchmark.score`. A pair with a face that is not found has a cosine of 0."""

        def embed(image: NDArray[np.uint8], own: BenchmarkImage) -> NDArray[np.float32] | None:
            def off_centre(face: Face) -> float:
                return float(np.linalg.norm(np.add(face.box[:2], np.subtract(face.box[2:], image.shape[1::-1]) / 2)))

            face = own.face or min(models.faces(image, own.path), key=off_centre, default=None)
            return models.embedding(image, face) if face else None

        return self.judge(*run_on(self.images, embed, jobs))

    def judge(self, vectors: Mapping[int, NDArray[np.float32] | None], unreadable: Sequence[str]) -> BenchmarkResult:
        """The result, given the `vectors` of the images by index, and a message for each image that is `unreadable`."""
        read = np.isin(self.pairs, list(vectors)).all(axis=1)
        pairs, same, folds = self.pairs[read], self.same[read], self.folds[read]
        if same.all() or not same.any():
            raise InputError(f"{self.title}: it needs readable pairs of one person, and of two")
        both = [(vectors[first], vectors[second]) for first, second in pairs]
        cosines = np.array([0 if a is None or b is None else normalised(a) @ normalised(b) for a, b in both], float)
        right = np.empty(len(pairs), bool)
        for fold in np.unique(folds):
            own = folds == fold
            others = own if own.all() else ~own
            right[own] = (cosines[own] > _best_threshold(cosines[others], same[others])) == same[own]
        order = np.argsort(-cosines)
        roc = Curve.of("ROC", np.cumsum(~same[order]) / (~same).sum(), np.cumsum(same[order]) / same.sum())
        failures = {
            "One person, but least alike": np.flatnonzero(same)[np.argsort(cosines[same])],
            "Two people, but most alike": np.flatnonzero(~same)[np.argsort(-cosines[~same])],
        }
        names, groups = np.unique([self.images[first].person for first, _ in pairs], return_inverse=True)
        accuracy = share(right, groups)
        summary = f"On {self.title}, {accuracy.value:.1%} of {len(pairs):,} pairs are judged rightly."
        if len(set(folds)) == 1:
            summary += " With one fold, the threshold is chosen on those same pairs, which flatters."
        return BenchmarkResult(
            {
                "pairs": len(pairs),
                "missed": sum(vector is None for vector in vectors.values()),
                "threshold": round(_best_threshold(cosines, same), 4),
                **figures({"accuracy": accuracy}),
                **resamples({"accuracy": mean_by_group(right, groups)}, names.tolist(), len(pairs)),
            },
            summary,
            [Chart("Pairs taken for one person", Axis("Of two people", True, log=True), Axis("Of one", True), [roc])],
            [
                Gallery(title, [self._picture(pairs[n], cosines[n]) for n in rows[:SHOWN]])
                for title, rows in failures.items()
            ],
            unreadable,
        )

    def _picture(self, pair: NDArray[np.int64], cosine: float) -> Picture:
        images = [self.images[index] for index in pair]
        halves = [cv2.resize(image.read(), (_PICTURE_PX,) * 2, interpolation=cv2.INTER_AREA) for image in images]
        return close_up(
            np.hstack(halves), None, 2 * _PICTURE_PX, caption=[f"cosine {cosine:.2f}", *(each.title for each in images)]
        )


def _best_threshold(cosines: NDArray[np.float64], same: NDArray[np.bool_]) -> float:
    """The cosine above which taking a pair for one person makes the fewest errors."""
    order = np.lexsort((~same, cosines))  # no threshold parts equal cosines, so their errors come before their gains
    return float(cosines[order][np.cumsum(np.where(same[order], -1, 1)).argmax()])
