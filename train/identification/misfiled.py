"""Finding photos that lie in the wrong person's folder, and people who have two folders.

A likeness is a cosine between whitened embeddings, scaled so that it is 0 for a rendered stranger and 1 for a copy.
How alike one person's photos are depends on the collection: those from one studio differ far less than everyday ones.
So a photo is judged by what is usual in this gallery.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.vectors import normalised
from facewright.models.identification.calibration import runners_up
from facewright.train.identification.cosine_scale import CosineScale
from facewright.train.identification.discriminant import Discriminant, StrangerStatistics

_TURN_DEG = 10, 45  # a difference in yaw between two photos starts to count at the first, and is whole at the second
_PROFILE_DEG = 60
_TURN_COST = 0.25  # the likeness that a whole turn costs, and that being a profile costs again
_SHADOW_COST = 1.25  # the likeness that the harshest light costs

# A photo's agreement is its likeness to the rest of its folder. It must exceed the photo's likeness to other people by
# _NEEDED_SHARE of what the usual agreement, taken as _MOST_AGREEMENT at most, has above _LOOSE_AGREEMENT.
_NEEDED_SHARE, _LOOSE_AGREEMENT, _MOST_AGREEMENT = 0.8, 0.45, 0.75
_OWN_SHARE = 0.45  # of the usual agreement that comes from the photo's own folder, and not from the gallery
_PRIOR_PEOPLE, _PRIOR_STRANGER, _PRIOR_AGREEMENT = 2, 0.15, 0.45  # what is assumed of a small gallery

# A photo or a folder shows someone if its likeness to them, less a share of that to the runners-up, is _SAME_PERSON.
_SAME_PERSON, _RUNNERS_UP_SHARE, _PRIOR_RUNNER_UP = 0.49, 0.6, 0.28
_ALIKE = 0.37  # two folders that reach this may show one person, or look-alikes
_CLAIM_MARGIN = 0.25  # by which a photo must be more like another folder than its own, to be taken for theirs


@dataclass(frozen=True, eq=False)
class Portraits:
    """The faces in N photos of one person.

    Attributes:
        vectors: (N, D) their embeddings.
        yaws_deg: (N,) how far each is turned, to either side.
        evenness: (N,) how evenly each is lit, up to 1.
    """

    vectors: NDArray[np.float32]
    yaws_deg: NDArray[np.float64]
    evenness: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, indices: list[int]) -> Self:
        """The portraits at these `indices`."""
        return type(self)(self.vectors[indices], self.yaws_deg[indices], self.evenness[indices])

    @property
    def template(self) -> NDArray[np.float32]:
        """The (D,) direction of their mean."""
        return normalised(self.vectors.sum(axis=0))

    def agreements(self, scale: CosineScale) -> NDArray[np.float64]:
        """(N,) each photo's likeness to the others on this `scale`, with what its pose costs added back."""
        likeness = scale((self.vectors * normalised(self.vectors.sum(axis=0) - self.vectors)).sum(axis=1))
        gaps = np.abs(self.yaws_deg[:, None] - self.yaws_deg) + np.diag(np.full(len(self), np.inf))
        turns = np.interp(gaps.min(axis=1), _TURN_DEG, (0, 1)) + (self.yaws_deg > _PROFILE_DEG)
        return likeness + _TURN_COST * turns

    @property
    def shadows(self) -> NDArray[np.float64]:
        """(N,) how far each photo, or else all the others, are from even light."""
        return 1 - np.minimum(self.evenness, np.sort(self.evenness)[-2])


@dataclass(frozen=True)
class Findings:
    """What is amiss in a gallery.

    Attributes:
        misfiled: For each person, the indices of the photos that show someone else, each with that one's name if known.
        disagreeing: The people whose photos show several people, and most of them not the same one.
        duplicates: The pairs of names that stand for one person.
        alike: The pairs that may do so.
    """

    misfiled: dict[str, dict[int, str | None]]
    disagreeing: list[str]
    duplicates: list[tuple[str, str]]
    alike: list[tuple[str, str]]

    def messages(self, folders: Mapping[str, Path], photos: Mapping[str, Sequence[Path]]) -> list[str]:
        """A message for each sure finding, given the `folders` of the people and the paths of their `photos`."""
        said = [
            f"{photos[name][index]}: it seems to show {other or 'someone else'}, not {name}; the photo was left out"
            + (", but if these two are one person, merge their folders" if other else "")
            for name, misfiled in self.misfiled.items()
            for index, other in sorted(misfiled.items())
        ]
        for name in self.disagreeing:
            files = ", ".join(photo.name for photo in photos[name])
            said.append(f"{folders[name]}: its photos ({files}) seem to show more than one person; all were learned")
        said += [f"{folders[one]} and {folders[two]}: they seem to show one person" for one, two in self.duplicates]
        return [f"{each} (if all is right, add --set check_folders=false)" for each in said]


def check_folders(people: Mapping[str, Portraits], strangers: NDArray[np.float32]) -> Findings:
    """Compare the portraits of the `people`, by name, given the (M, D) vectors of rendered `strangers`."""
    findings = Findings({name: {} for name in people}, [], [], [])
    if not people:
        return findings
    whitening = Discriminant(StrangerStatistics.of(strangers), 1, damping=1).whitening()
    people = {name: replace(own, vectors=normalised(own.vectors @ whitening)) for name, own in people.items()}
    everyone = np.concatenate([own.vectors for own in people.values()])
    origin = float(everyone.mean(axis=0) @ normalised(strangers @ whitening).mean(axis=0))
    scale = CosineScale(origin, max(1 - origin, 1e-6))
    names, templates = list(people), np.array([own.template for own in people.values()])
    usual = np.array([np.median(own.agreements(scale)) if len(own) > 1 else np.nan for own in people.values()])
    cleaned = []
    for k, (name, own) in enumerate(people.items()):
        others = [n for n in range(len(names)) if n != k]
        likenesses, kept = scale(own.vectors @ templates[others].T), list(range(len(own)))
        levels = _with_prior(likenesses.mean(axis=1) if others else np.zeros(len(own)), len(others), _PRIOR_STRANGER)
        known = usual[others][np.isfinite(usual[others])]
        agreement = _with_prior(np.median(known) if len(known) else 0, len(known), _PRIOR_AGREEMENT)
        nearest = np.where(_standing(likenesses) > _SAME_PERSON, likenesses.max(axis=1, initial=0), -np.inf)
        misfiled = findings.misfiled[name]
        while len(kept) > 1:
            worst, is_claimed = _odd_one_out(own.take(kept), scale, levels[kept], nearest[kept], agreement)
            if worst is None:
                break
            photo = kept.pop(worst)
            misfiled[photo] = names[others[likenesses[photo].argmax()]] if is_claimed else None
        if len(kept) <= len(own) / 2 and (unclaimed := [photo for photo, other in misfiled.items() if not other]):
            findings.disagreeing.append(name)  # no majority tells who is meant
            kept += unclaimed
            findings.misfiled[name] = {photo: other for photo, other in misfiled.items() if other}
        cleaned.append(own.take(kept).template)
    templates = np.array(cleaned)
    likenesses = np.where(np.eye(len(names)), -np.inf, scale(templates @ templates.T))
    standings, partners = _standing(likenesses), likenesses.argmax(axis=1)
    for first, second in sorted({(min(k, n), max(k, n)) for k, n in enumerate(partners) if k != n}):
        standing = np.mean([standings[k] for k, n in ((first, second), (second, first)) if partners[k] == n])
        if standing > _ALIKE:
            (findings.duplicates if standing > _SAME_PERSON else findings.alike).append((names[first], names[second]))
    return findings


def _standing(likenesses: NDArray) -> NDArray:
    """(N,) how far the highest in each row of (N, K) `likenesses` stands out. A small gallery is filled up."""
    missing = max(4 - np.isfinite(likenesses).sum(axis=1).min(), 0)
    filled = np.pad(likenesses, ((0, 0), (0, missing)), constant_values=_PRIOR_RUNNER_UP)
    return filled.max(axis=1) - _RUNNERS_UP_SHARE * runners_up(filled)


def _odd_one_out(
    portraits: Portraits, scale: CosineScale, levels: NDArray, nearest: NDArray, usual: NDArray
) -> tuple[int | None, bool]:
    """The index of the photo that belongs least, if it does not belong, and whether another folder claims it.

    Args:
        portraits: Two or more photos of one folder.
        scale: Turns cosines into likenesses.
        levels: (N,) each photo's mean likeness to other people.
        nearest: (N,) its likeness to another person whom it seems to show, or −inf.
        usual: The usual agreement of a photo with its folder, in the rest of the gallery.
    """
    agreements = portraits.agreements(scale) + _SHADOW_COST * portraits.shadows
    if (claims := nearest - agreements).max() > _CLAIM_MARGIN:
        return int(claims.argmax()), True
    worst = int((agreements - levels).argmin())
    if len(portraits) > 2:
        rest = portraits.take([n for n in range(len(portraits)) if n != worst])
        usual = usual + _OWN_SHARE * (np.median(rest.agreements(scale)) - usual)
    needed = levels[worst] + _NEEDED_SHARE * (min(float(usual), _MOST_AGREEMENT) - _LOOSE_AGREEMENT)
    return worst if agreements[worst] < needed else None, False


def _with_prior(mean: NDArray | float, count: int, prior: float) -> NDArray:
    return np.asarray((count * mean + _PRIOR_PEOPLE * prior) / (count + _PRIOR_PEOPLE))
