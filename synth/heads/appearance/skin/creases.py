"""One person's own creases, which deepen with age and with expression."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, bits, floats, greater, ints, lesser, load, store
from facewright.synth.heads.appearance.skin.crease_table import CAUSES, CREASES
from facewright.synth.heads.appearance.skin.strokes import BOW, add_strokes, mirrored, varied
from facewright.synth.heads.appearance.skin.surface import Planes, Surface
from facewright.synth.heads.look import Look

F32 = np.float32

# The ARKit shapes behind each cause that belongs to the expression, with their weights.
_MUSCLES = {
    "smile": {"mouthSmile*": 0.95, "mouthUpperUp*": 0.3, "noseSneer*": 0.6, "mouthStretch*": 0.4},
    "lift": {"browInnerUp": 0.7, "browOuterUp*": 0.6},
    "frown": {"browDown*": 1.0, "noseSneer*": 0.5},
    "squint": {"eyeSquint*": 0.7, "cheekSquint*": 0.9},
    "purse": {"mouthPucker": 1.4, "mouthShrugLower": 1.0},
}
_SHAPES = [  # each shape's name, the index of its cause, and its weight
    (name.rstrip("*") + side, index, weight / len(sides))
    for index, cause in enumerate(CAUSES[-len(_MUSCLES) :])
    for name, weight in _MUSCLES[cause].items()
    for sides in [("Left", "Right") if name.endswith("*") else ("",)]
    for side in sides
]

_STROKES = mirrored(
    np.array([(*c.ends, c.bow, *c.widths, 0.12 * min(c.play, 1.6) + 0.1 * (c.play > 1), c.sharp) for c in CREASES])
)
_DEPTHS_MM = np.array([[getattr(crease, cause) for cause in CAUSES] for crease in CREASES] * 2, F32)
_PLAY_MM, _CHANCES = np.array([(crease.play, crease.chance) for crease in CREASES], F32).T
_FAMILIES = np.unique([crease.family for crease in CREASES], return_inverse=True)[1]
_LID = [crease.family for crease in CREASES].index("lid crease")
# What a millimetre of depth adds to the relief, and to the shade. Less light reaches the bottom of a steeper crease.
_GAINS = np.array([(-1, 1.15 * crease.shade / min(crease.widths)) for crease in CREASES] * 2, F32)
_WANDERING = 0.2  # of the depth of a family of creases, from one year to another
_SHADE_TINT = 0.82, 1.0, 1.04, 2.0  # light that has bounced in a crease is redder, and little of it is mirrored


def strains(expression: Mapping[str, float], step: float) -> tuple[float, ...]:
    """Return how far an `expression`, by ARKit name, works each group of muscles, to the nearest `step`."""
    totals = [0.0] * len(_MUSCLES)
    for name, index, weight in _SHAPES:
        totals[index] += weight * expression.get(name, 0.0)
    return tuple(round(min(total, 1) / step) * step for total in totals)


@dataclass(frozen=True, eq=False)
class Creases:
    """Where one person's creases run, and how deep they are.

    Attributes:
        surface: The texels that they are laid on.
        waver: (N, N) noise that bends them.
        strokes: Their shapes.
        gains: The (S, 2) relief and shade of each, for a millimetre of the table's depth.
        causes: The strength of each of the `CAUSES` that belong to the person.
        suppleness: The factor on what an expression adds, which is small in children.
    """

    surface: Surface
    waver: NDArray[np.float32]
    strokes: NDArray[np.float32]
    gains: NDArray[np.float32]
    causes: tuple[float, ...]
    suppleness: float

    @classmethod
    def of(cls, look: Look, surface: Surface, waver: NDArray[np.float32]) -> Self:
        """Draw the creases of a `look` on a `surface`, bent by the noise in `waver`."""
        rng, shape = look.random("creases"), look.shape
        strokes, draws = varied(_STROKES, _PLAY_MM, rng), rng.random((5, len(CREASES)), F32)
        strengths = (0.25 + 1.5 * draws[0, _FAMILIES]) * (draws[1] < _CHANCES) * (0.75 + 0.5 * draws[2:4])
        strengths *= 1 + _WANDERING * look.wandering("creases", len(CREASES)).astype(F32)[_FAMILIES]
        _, asian, _ = shape.ancestry
        strokes[_LID :: len(CREASES), BOW] += 2.4 * draws[4, 0] - 0.8 - 1.6 * asian  # low, or hidden at the lashes
        years = shape.age + 14 * (draws[4, 1] - 0.5)  # some people's skin is older than they are
        aged, old = (look.skin.wrinkles * min(max((years - at) / span, 0), 1.25) for at, span in ((24, 36), (48, 27)))
        causes = min(0.5 + shape.age / 40, 1), aged, old, max(2 * shape.build - 0.8, 0)
        return cls(surface, waver, strokes, strengths.reshape(-1, 1) * _GAINS, causes, min(0.4 + shape.age / 60, 1.1))

    def at_rest(self, texture: NDArray[np.uint8], relief: NDArray[F32]) -> tuple[NDArray[np.uint8], NDArray[F32]]:
        """Return a smooth RGBA `texture` and `relief`, in metres, with these creases."""
        return self._laid_on(texture, relief, _DEPTHS_MM[:, : len(self.causes)] @ np.array(self.causes, F32))

    def deepened(
        self, texture: NDArray[np.uint8], relief: NDArray[F32], strain: tuple[float, ...]
    ) -> tuple[NDArray[np.uint8], NDArray[F32]]:
        """Return the `texture` and the `relief` of `at_rest` with what a `strain`, as `strains` gives it, adds."""
        causes = np.array([self.suppleness * each for each in strain], F32)
        return self._laid_on(texture, relief, _DEPTHS_MM[:, len(self.causes) :] @ causes)

    def _laid_on(
        self, texture: NDArray[np.uint8], relief: NDArray[F32], depths: NDArray[F32]
    ) -> tuple[NDArray[np.uint8], NDArray[F32]]:
        planes, shaded = np.zeros((2, *relief.shape), F32), np.empty_like(texture)
        add_strokes(planes, self.surface, self.waver, self.strokes, depths[:, None] * self.gains)
        _shade(shaded.view(np.int32), texture.view(np.int32), planes, relief)
        return shaded, planes[0]


@kernel
def _shade(shaded: NDArray[np.int32], texels: NDArray[np.int32], planes: Planes, relief: NDArray[F32]) -> None:
    """Darken `texels` by the second of the `planes`, and add a `relief` in metres to the first, in millimetres."""
    count = relief.size
    for at in range(0, count, WIDTH):
        store(planes, at, load(planes, at) * 0.001 + load(relief, at))
        texel, shade = load(texels, at), greater(load(planes, count + at), -0.2)
        if bits(shade == 0) == (1 << WIDTH) - 1:
            store(shaded, at, texel)
            continue
        packed = texel & 0
        for channel in range(4):
            value = floats(texel >> 8 * channel & 255) / (1 + shade * _SHADE_TINT[channel])
            packed = packed | ints(lesser(value + 0.5, 255)) * (1 << 8 * channel)
        store(shaded, at, packed)
