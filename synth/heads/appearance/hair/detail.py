"""How many strands, and how fine, a face's size calls for."""

from dataclasses import dataclass

MOST_STRANDS = 22_000
LEAST_BOX_PX = 28  # a smaller face has no strands
LASHES_PX = 256  # the `Look.detail_px` from which lashes are strands, and not only a dark line
USUAL_PX = 192  # the `Look.detail_px` of a default image
_PIXEL_M = 0.0022  # on a face of that detail


@dataclass(frozen=True)
class Detail:
    """The level of detail of a head whose skin's texture has a side of `texels`."""

    texels: int

    @property
    def scale(self) -> float:
        """The face's size, relative to the usual one."""
        return self.texels / USUAL_PX

    @property
    def pixel_m(self) -> float:
        """About how wide a pixel is on the face."""
        return _PIXEL_M / self.scale

    @property
    def fineness(self) -> float:
        """0 where a strand stands for a wisp, and 1 where it is nearly a single hair."""
        return min(max((self.scale - 1) / 2.5, 0), 1)

    def count(self, usual: float) -> int:
        """Return how many strands to use for what has so many at the `usual` detail."""
        return min(max(round(usual * self.scale**2.45), 8), MOST_STRANDS)
