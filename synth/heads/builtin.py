"""Endless people from the built-in morphable head."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from facewright.core.files import digest
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.dressing import dressed
from facewright.synth.heads.face_sliders import SLIDERS
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.heads.sculpting import sculpt
from facewright.synth.heads.template import AGES, ASSET, template

_FEATURE_SHARE = 0.75  # of the template's spread; the sliders add the rest


@dataclass(frozen=True)
class BuiltinPopulation:
    """The people of the built-in morphable head, who never run out."""

    size: None = None

    @property
    def fingerprint(self) -> str:
        """A digest of the head's file."""
        return digest([Path(str(ASSET))])

    def head(self, index: int, look: Look) -> Head:
        """Build person `index` from their `look`."""
        mean, shape = template(), look.shape
        identity = look.identity(identity_size())
        features, sliders = identity[: mean.feature_count], identity[mean.feature_count :]
        sexes = np.array([1 - shape.maleness, shape.maleness])
        builds = np.outer(sexes, np.maximum([1 - 2 * shape.build, 2 * shape.build - 1], 0))
        ages = [np.interp(shape.age, AGES, hot) for hot in np.eye(len(AGES))]
        types = np.einsum("a,s,y->asy", shape.ancestry, sexes, ages)

        vertices = mean.shaped(types=types, builds=builds, features=_FEATURE_SHARE * features)
        sculpt(vertices, anatomy(), look, sliders)
        vertices -= mean.points.locate(vertices)[:2].mean(0).astype(np.float32)
        bare = Head(
            look.name("builtin", index),
            anatomy().bare(vertices),
            mean.points,
            landmarks=mean.landmarks,
            jaw_paths=mean.jaw_paths,
            expressions=mean.expressions,
            eyeballs=anatomy().eyeballs,
            identity=identity.astype(np.float32),
            traits=_traits(look),
        )
        return dressed(bare, anatomy(), look)


def identity_size() -> int:
    """Return how many weights make a face: the template's principal components, then the sliders."""
    return template().feature_count + len(SLIDERS)


def _traits(look: Look) -> dict[str, float]:
    shares = dict(zip(("african", "asian", "european"), look.shape.ancestry, strict=True))
    return vars(look.shape) | shares


@cache
def anatomy() -> Anatomy:
    """Return the anatomy of the built-in head."""
    mean = template()
    return Anatomy(mean.triangles, mean.tissues, mean.vertices, mean.openness)
