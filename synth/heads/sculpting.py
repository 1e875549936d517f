"""Applying the face's sliders to the built-in head."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.face_sliders import ANCESTRY, MALE, SLIDERS, Slider
from facewright.synth.heads.look import Look

ASYMMETRY = 0.3  # how far a slider differs between the sides, beside how far it differs between people

_GROWING_YEARS, _AGEING_YEARS = (3, 18), (28, 80)
# How far a slider wanders over the years, beside how far it differs between people. Flesh does, and bone hardly.
_WANDERING = np.array([0.35 if slider.skin_only and "nose" not in name else 0.15 for name, slider in SLIDERS.items()])
_MIDLINE_MM = 12  # over which one side's change passes into the other's
# Bends of the whole face to one side: the centre and radii of each, and its standard deviation.
_BENDS = (
    Slider((0, -32, 28), (26, 36, 30), (0.9, 0, 0), skin_only=True),  # the nose
    Slider((0, -105, 0), (90, 85, 110), (1.5, 0, 0)),  # the jaw
    Slider((0, -68, 10), (50, 26, 40), (0.6, 0, 0)),  # the mouth
)


class _Moves(NamedTuple):
    """A sparse list: each of the `sliders` moves one of the `vertices` by its `offsets`, on one of the `sides`."""

    sliders: NDArray[np.int32]
    vertices: NDArray[np.int32]
    offsets: NDArray[np.float32]  # (N, 3) metres for one standard deviation
    sides: NDArray[np.float32]  # from -1 on the face's right to 1 on its left


def sculpt(vertices: NDArray[np.float32], anatomy: Anatomy, look: Look, individual: NDArray[np.float64]) -> None:
    """Move the `vertices` of an `anatomy` in place, by a `look`'s age, build, sex, ancestry and asymmetry.

    `individual` is the person's own deviation in each of `SLIDERS`.
    """
    shape = look.shape
    grown, aged = (np.interp(shape.age, years, (0, 1)) for years in (_GROWING_YEARS, _AGEING_YEARS))
    causes = grown, aged, grown * (2 * shape.build - 1), grown * (2 * shape.maleness - 1), *shape.ancestry
    both = individual * (0.6 + 0.4 * grown) + (_trends() * causes).sum(1)
    both += _WANDERING * look.wandering("sliders", len(SLIDERS))
    uneven = shape.spread * shape.asymmetry * look.random("asymmetry").standard_normal(len(SLIDERS) + len(_BENDS))
    weights = np.zeros((len(uneven), 2), np.float32)
    weights[: len(SLIDERS), 0], weights[len(SLIDERS) :, 0] = both, uneven[len(SLIDERS) :]
    weights[: len(SLIDERS), 1] = ASYMMETRY * uneven[: len(SLIDERS)]
    _move(vertices, _moves(anatomy), weights)


@cache
def _trends() -> NDArray[np.float64]:
    return np.array(
        [
            (slider.typical, slider.ageing, slider.weight, MALE.get(name, 0), *ANCESTRY.get(name, (0, 0, 0)))
            for name, slider in SLIDERS.items()
        ]
    )


@lru_cache(4)
def _moves(anatomy: Anatomy) -> _Moves:
    places, is_soft = 1000 * anatomy.canonical, anatomy.vertices_of(Tissue.SKIN) | anatomy.vertices_of(Tissue.MOUTH)
    pieces = []
    for number, slider in enumerate((*SLIDERS.values(), *_BENDS)):
        near = np.flatnonzero(
            (np.abs(places[:, 1] - slider.centre[1]) < slider.radii[1]) & (is_soft | (not slider.skin_only))
        )
        offsets = _offsets(slider, places[near])
        if slider.centre[0]:
            offsets += _offsets(slider, places[near] * (-1, 1, 1)) * (-1, 1, 1)
        moved = offsets.any(1)
        pieces.append((np.full(moved.sum(), number, np.int32), near[moved].astype(np.int32), offsets[moved] / 1000))
    sliders, vertices, offsets = map(np.concatenate, zip(*pieces, strict=True))
    return _Moves(sliders, vertices, offsets.astype(np.float32), np.tanh(places[vertices, 0] / _MIDLINE_MM))


def _offsets(slider: Slider, places: NDArray[np.floating]) -> NDArray[np.float64]:
    from_centre = places - slider.centre
    falloff = np.maximum(1 - ((from_centre / slider.radii) ** 2).sum(1, keepdims=True), 0) ** 2
    return falloff * (slider.shift + from_centre * slider.stretch)


@kernel
def _move(vertices: NDArray[np.float32], moves: _Moves, weights: NDArray[np.float32]) -> None:
    for k in range(len(moves.vertices)):
        weight = weights[moves.sliders[k], 0] + weights[moves.sliders[k], 1] * moves.sides[k]
        for axis in range(3):
            vertices[moves.vertices[k], axis] += weight * moves.offsets[k, axis]
