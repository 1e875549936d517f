"""Keeping the lids outside the eyeball, into which a face's shape and its expression can together press them."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel

_KEPT_CLEARANCE = 0.6  # the share of its distance from the eyeball on the mean head that the skin keeps at least
_NEAR = 1.03, 1.25  # radii from the eyeball's centre; skin that is nearer is the hidden inside of the lids


class Socket(NamedTuple):
    """An eyeball and the skin around it."""

    white: NDArray[np.intp]  # the eyeball's vertices behind the cornea
    centring: NDArray[np.float64]  # their weights that give its centre
    skin: NDArray[np.intp]
    least_radii: NDArray[np.float64]  # how near each vertex of `skin` may come to the centre

    @classmethod
    def of(cls, canonical: NDArray[np.float32], eyeball: NDArray[np.intp], is_skin: NDArray[np.bool_]) -> Self:
        """Return the socket of an `eyeball`'s vertices, among those `canonical` places for which `is_skin` holds."""
        white = eyeball[canonical[eyeball, 2] <= np.median(canonical[eyeball, 2])]
        places = np.c_[canonical[white], np.ones(len(white))]
        centre = np.linalg.lstsq(places, (places[:, :3] ** 2).sum(1) / 2, rcond=None)[0][:3]
        radii = np.linalg.norm(canonical - centre, axis=1)
        radii /= radii[white].mean()
        skin = np.flatnonzero(is_skin & (radii > _NEAR[0]) & (radii < _NEAR[1]) & (canonical[:, 2] > centre[2]))
        return cls(white, np.r_[centre, 1] @ np.linalg.pinv(places), skin, 1 + _KEPT_CLEARANCE * (radii[skin] - 1))


@kernel
def push_out(
    vertices: NDArray[np.float32],
    white: NDArray[np.intp],
    centring: NDArray[np.float64],
    skin: NDArray[np.intp],
    least_radii: NDArray[np.float64],
) -> None:
    """Move the `vertices` of the skin that is too near an eyeball forwards. The other arguments are a `Socket`."""
    x = y = z = radius = 0.0
    for k, v in enumerate(white):
        x, y, z = x + centring[k] * vertices[v, 0], y + centring[k] * vertices[v, 1], z + centring[k] * vertices[v, 2]
    for v in white:
        distance = np.sqrt((vertices[v, 0] - x) ** 2 + (vertices[v, 1] - y) ** 2 + (vertices[v, 2] - z) ** 2)
        radius += distance / len(white)
    for k, v in enumerate(skin):
        dx, dy, dz = vertices[v, 0] - x, vertices[v, 1] - y, vertices[v, 2] - z
        # Only forwards, so that the lids' outline stays as it is from the front.
        room = (radius * least_radii[k]) ** 2 - dx * dx - dy * dy
        if room > dz * dz:
            vertices[v, 2] = z + np.sqrt(room)
