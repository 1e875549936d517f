"""The built-in morphable head, as `assets/head/build.py` stores it."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.morph import add_shapes
from facewright.synth.heads.points import Anchors

ASSET = files("facewright.assets") / "head" / "head.npz"

AGES = 1, 10, 25, 90  # the years at which `HeadTemplate.types` were modelled


@dataclass(frozen=True, eq=False)
class HeadTemplate:
    """The mean head, in head axes, and the offsets that morph it."""

    vertices: NDArray[np.float32]  # (V, 3)
    triangles: NDArray[np.int32]  # (T, 3)
    tissues: NDArray[np.int32]  # (T,) values of `Tissue`
    openness: NDArray[np.float32]  # (V,)
    radii: NDArray[np.float32]  # (N, N) the outermost surface's distance from the chart's axis
    points: Anchors  # the 14 reference points
    landmarks: Anchors  # the 68 iBUG landmarks
    jaw_paths: Anchors  # see `Head.jaw_paths`
    stored: np.lib.npyio.NpzFile

    @cached_property
    def types(self) -> NDArray[np.float32]:
        """(African, Asian or European; female or male; `AGES`; V; 3) offsets to typical people."""
        return self._offsets("types")

    @cached_property
    def builds(self) -> NDArray[np.float32]:
        """(sex, lean or heavy, V, 3) offsets."""
        return self._offsets("builds")

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """(K, V, 3) principal components of individual features, each one standard deviation long."""
        return self._offsets("features")

    @cached_property
    def expression_names(self) -> list[str]:
        """The names of ARKit's 52 shapes."""
        return self.stored["expression_names"].tolist()

    @cached_property
    def expressions(self) -> dict[str, NDArray[np.float32]]:
        """The (V, 3) offsets of each of the `expression_names`."""
        return dict(zip(self.expression_names, self._offsets("expressions"), strict=True))

    def shaped(self, **weights: NDArray[np.floating]) -> NDArray[np.float32]:
        """Return the vertices with `weights` on the offsets of `types`, `builds` or `features`, by those names."""
        vertices = self.vertices.copy()
        for name, own in weights.items():
            shapes, step = self._whole_numbers[name]
            add_shapes(vertices, (step * own.ravel()).astype(np.float32), shapes)
        return vertices

    @cached_property
    def _whole_numbers(self) -> dict[str, tuple[NDArray[np.int16], float]]:
        """The offsets as they are stored, with the size of their step. They take half as long to read as floats."""
        return {
            name: (
                np.ascontiguousarray(self.stored[name]).reshape(-1, *self.vertices.shape),
                float(self.stored[f"{name}_step"]),
            )
            for name in ("types", "builds", "features")
        }

    @property
    def feature_count(self) -> int:
        """The number of `features`."""
        return len(self._whole_numbers["features"][0])

    def _offsets(self, name: str) -> NDArray[np.float32]:
        return self.stored[name] * np.float32(self.stored[f"{name}_step"])


@cache
def template() -> HeadTemplate:
    """The built-in mean head, which is read from its asset once."""
    stored = np.load(str(ASSET))
    arrays = (stored[name] for name in ("vertices", "triangles", "tissues", "openness", "radii"))
    anchors = (
        Anchors(stored[f"{name}_corners"], stored[f"{name}_weights"]) for name in ("points", "landmarks", "jaw_paths")
    )
    return HeadTemplate(*arrays, *anchors, stored)  # type: ignore[call-arg]
