"""Reading Labeled Faces in the Wild as it is downloaded: `pairs.txt`, and a folder of photos for each person."""

from pathlib import Path

import numpy as np

from facewright.core.errors import InputError
from facewright.train.benchmarks.benchmark import BenchmarkImage
from facewright.train.benchmarks.files import find_near, numbered_lines
from facewright.train.benchmarks.verification import VerificationBenchmark


def read_lfw(listing: Path, images: Path | None) -> VerificationBenchmark:
    """The benchmark whose pairs are in `listing`. The people's folders are in `images`, or by default near that file.

    The first line gives the number of folds, unless there is one, and half of each fold's number of pairs. Each other
    line is `name 1 2` for two photos of one person, or `name 1 other 2`.
    """
    (_, head), *lines = numbered_lines(listing) or [(1, "")]
    counts = [int(word) for word in head.split() if word.isdecimal()]
    if len(counts) != len(head.split()) or len(counts) not in (1, 2) or not all(counts):
        raise InputError(f"{listing}, line 1: expected the number of folds and of pairs, as in `10 300`")
    stems: dict[str, int] = {}
    pairs, same = [], []
    for number, line in lines:
        match line.split("\t" if "\t" in line else None):
            case [name, first, second] if (first + second).isdecimal():
                other = name
            case [name, first, other, second] if (first + second).isdecimal():
                pass
            case _:
                raise InputError(f"{listing}, line {number}: expected `name 1 2` or `name 1 other 2`")
        pairs.append(
            [stems.setdefault(f"{who}/{who}_{int(n):04d}", len(stems)) for who, n in ((name, first), (other, second))]
        )
        same.append(name == other)
    if len(pairs) != (promised := 2 * int(np.prod(counts))):
        raise InputError(f"{listing}: its first line promises {promised:,} pairs, but it has {len(pairs):,}")
    stem = next(iter(stems))
    if (found := find_near(images or listing.parent, stem, (".jpg", ".png"))) is None:
        raise InputError(f"{listing}: its photo {stem}.jpg is not near it; put the people's folder beside it")
    photos = [
        BenchmarkImage(found.parents[1] / (each + found.suffix), Path(each).name, heads=[Path(each).parent.name])
        for each in stems
    ]
    return VerificationBenchmark(
        "lfw", "LFW", photos, np.array(pairs), np.array(same), np.arange(len(pairs)) // (2 * counts[-1])
    )
