"""Verification pairs in the form of LFW's `pairs.txt`."""

import math
from collections.abc import Mapping

import numpy as np

from facewright.core.streams import stream

FOLDS, MOST_PAIRS = 10, 300  # as in LFW, where each fold has so many matched pairs and as many mismatched ones

Pair = tuple[str | int, ...]  # a name and two image numbers, or a name and a number twice


def pairs_text(counts: Mapping[str, int]) -> str | None:
    """Return a `pairs.txt` for people who have these `counts` of images by name, or None if they are too few.

    The first line has the number of folds, and of pairs of each kind in a fold. Each fold then lists its matched
    pairs and its mismatched ones. No pair comes twice. With 20 people or more who have two images each, no person
    is in two folds. The same counts always give the same pairs.
    """
    rng, names = stream("pairs"), sorted(name for name, count in counts.items() if count > 1)
    if len(names) < 2:
        return None
    names = [names[place] for place in rng.permutation(len(names))]
    groups = [names[fold::FOLDS] for fold in range(FOLDS)] if len(names) >= 2 * FOLDS else [names]
    available = min(_distinct_pairs([counts[name] for name in group]) for group in groups)
    folds_per_group = min(FOLDS // len(groups), available)
    size = min(available // folds_per_group, MOST_PAIRS)
    lines: list[Pair] = [(len(groups) * folds_per_group, size)]
    for group in groups:
        matched, mismatched = (_draw(group, counts, people, size * folds_per_group, rng) for people in (1, 2))
        for fold in range(folds_per_group):
            lines += matched[fold::folds_per_group] + mismatched[fold::folds_per_group]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


def _distinct_pairs(counts: list[int]) -> int:
    """How many pairs there are of the scarcer kind."""
    matched = sum(math.comb(count, 2) for count in counts)
    return min(matched, math.comb(sum(counts), 2) - matched)


def _draw(names: list[str], counts: Mapping[str, int], people: int, size: int, rng: np.random.Generator) -> list[Pair]:
    """Draw `size` different pairs, each of one or of two `people`."""
    pairs: dict[Pair, None] = {}
    while len(pairs) < size:
        chosen = sorted(names[place] for place in rng.choice(len(names), people, replace=False))
        if people == 1:
            pairs[(chosen[0], *sorted((1 + rng.choice(counts[chosen[0]], 2, replace=False)).tolist()))] = None
        else:
            pairs[tuple(part for name in chosen for part in (name, 1 + int(rng.integers(counts[name]))))] = None
    return list(pairs)
