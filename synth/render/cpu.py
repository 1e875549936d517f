"""The default back end, a compiled kernel."""

from dataclasses import dataclass

from facewright.synth.render.raster import rasterise


@dataclass(frozen=True)
class CpuBackend:
    """The back end that `renderer=cpu` chooses. It has no settings."""

    def create_renderer(self) -> "CpuRenderer":
        """Return a new renderer."""
        return CpuRenderer()


class CpuRenderer:
    """A `Renderer` that needs no state."""

    rasterise = staticmethod(rasterise)
