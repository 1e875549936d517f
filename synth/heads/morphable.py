"""`heads=morphable`: endless people from a folder of meshes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Condition

import numpy as np
from cachetools import LRUCache, cached

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.dressing import dressed
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.heads.model_preset import Layout, Preset
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.readers.formats import linked_files
from facewright.synth.heads.scans import MeshPopulation, NoSidecarError, SidecarFinder, source_files
from facewright.synth.heads.shape_model import ShapeModel, from_examples, from_layout
from facewright.synth.heads.sidecar import Sidecar

_MAX_MODELS = 3  # kept by a process: training may draw on one each for heads, people and the test


class MorphablePopulation:
    """People drawn from the linear model in the folder at `path`, which is laid out as `preset` says.

    With no preset, every mesh in the folder is an example of a person. `MeshPopulation` explains `finder`.
    """

    size = None

    def __init__(self, path: Path | str, preset: Preset | None = None, finder: SidecarFinder | None = None) -> None:
        self.found: dict[str, Sidecar] = {}
        self._build: Callable[[], ShapeModel]
        if preset is None:
            try:
                examples = MeshPopulation(path, finder)
            except NoSidecarError as error:
                raise InputError(
                    f"{error}. Or say how the folder is laid out, with heads.preset=ict or heads.preset=FILE.yaml"
                ) from error
            self.found = examples.found
            self.fingerprint, self._build = digest([], "model", examples.fingerprint), partial(from_examples, examples)
        else:
            layout = Layout.find(Path(path).absolute(), preset)
            mean = layout.mean
            files = [mean, *linked_files(mean)] if preset.landmarks else source_files(mean, mean)
            self.fingerprint = digest(files + layout.shapes(), repr(preset), *layout.expressions)
            self._build = partial(from_layout, layout)
        self._model()  # so that any error shows before rendering starts

    def head(self, index: int, look: Look) -> Head:
        """Person number `index`, whose shape and colours are drawn as `look` says."""
        model = self._model()
        identity = look.identity(len(model.identities)).astype(np.float32)
        vertices = morphed(model.mean.mesh.vertices, zip(identity, model.identities, strict=True))
        vertices -= model.mean.points.locate(vertices)[:2].mean(axis=0).astype(np.float32)
        head = replace(model.mean, name=look.name("morphable", index), identity=identity)
        if isinstance(model.appearance, Anatomy):
            return dressed(replace(head, mesh=model.appearance.bare(vertices)), model.appearance, look)
        # Colours favour the same examples as the shape does, but they are only interpolated.
        coefficients = identity[: len(model.appearance.examples)].astype(np.float64)
        mesh = model.appearance.blend(np.exp(1.5 * (coefficients - coefficients.max())))
        return replace(head, mesh=replace(mesh, vertices=vertices))

    @cached(LRUCache(_MAX_MODELS), lambda self: self.fingerprint, condition=Condition())
    def _model(self) -> ShapeModel:
        """Built once in each process, and left out of pickles."""
        return self._build()
