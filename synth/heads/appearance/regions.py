"""Where things are on the mean head's skin. Lengths here are millimetres; `side` is the distance from the midline."""

from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.canvas import Region
from facewright.synth.heads.measures import LIPS_Y_M
from facewright.synth.heads.template import template
from facewright.synth.render.mesh import Part

Field = NDArray[np.floating]

UPPER_LID, LOWER_LID = (
    ((19, 23, 27, 32, 36, 41, 44), (-1.3, 2.4, 3.7, 4.4, 4.4, 3.2, 0)),
    ((19, 24, 31, 36, 41, 44), (-1.3, -3, -4, -3.9, -2.5, 0)),
)
_UPPER_LIP = (0, 2, 5.5, 9, 13.7, 20, 25.5), (-60.5, -59.9, -58.6, -59, -60.6, -64, -67.6)
_LOWER_LIP = (0, 5.6, 10, 14.1, 18, 22, 25.5), (-79.2, -78.7, -77.6, -75.7, -73.3, -70.3, -67.6)
_EAR_HEIGHTS = -47, -44, -37, -27, -15, -4, 5, 9  # and at each, the z of the ear's front and back
_EAR_FRONT, _EAR_BACK = (-81, -76, -75.5, -77, -78, -80.5, -85, -91), (-82, -88, -96, -102.5, -106, -104.5, -99, -91)
_JAW = (0, 12, 25, 40, 55, 72, 90, 180), (-116, -114, -106, -93, -77, -51, -42, -42)  # turns and heights
_SKULL_SIDE = 74.5  # beside the ears
_FACE_MM = 280  # the length that the chart would span if it were everywhere as fine as on the face
_MOUTH_Y = round(1000 * LIPS_Y_M)


class Regions:
    """The regions of a square texture whose side is `size`. Each is worked out when it is first painted."""

    def __init__(self, size: int) -> None:
        azimuth, height = chart.texel_centres(size)
        self.texel_mm = _FACE_MM / size  # on the face
        radius = 1000 * cv2.resize(template().radii, (size, size))
        self.turn, self.y = np.degrees(np.abs(azimuth)), 1000 * height
        self.x, self.z = radius * np.sin(azimuth), radius * np.cos(azimuth) + 1000 * chart.AXIS_Z_M
        self.side = np.abs(self.x) + 3 * np.maximum(self.turn - 75, 0)  # keeps the face off the back of the head

    def _oval(self, side: float, y: float, half_width: float, half_height: float) -> Field:
        """1 at the centre, 0 on the edge."""
        return 1 - np.sqrt(((self.side - side) / half_width) ** 2 + ((self.y - y) / half_height) ** 2)

    def _along(self, curve: tuple[tuple[float, ...], tuple[float, ...]]) -> Field:
        return np.interp(self.side, *curve).astype(np.float32)

    @cached_property
    def cheeks(self) -> Region:
        """The cheeks, where blush goes."""
        return Region.of(1 - np.hypot((self.turn - 33) / 26, (self.y + 27 - 0.4 * (self.turn - 33)) / 22))

    @cached_property
    def cheekbones(self) -> Region:
        """The tops of the cheekbones."""
        return Region.of(self._oval(44, -15, 22, 9))

    @cached_property
    def cheek_hollows(self) -> Region:
        """The band under each cheekbone, where contour goes."""
        return Region.of(1 - np.hypot((self.turn - 50) / 26, (self.y + 40 - 0.7 * (self.turn - 50)) / 14))

    @cached_property
    def nostrils(self) -> Region:
        """The openings of the nose."""
        return Region.of(self._oval(8.5, -43.3, 6, 3))

    @cached_property
    def _ear_depth(self) -> Field:
        front, back = (np.interp(self.y, _EAR_HEIGHTS, edge).astype(np.float32) for edge in (_EAR_FRONT, _EAR_BACK))
        depth = np.minimum(np.minimum(front - self.z, self.z - back), 28 - np.abs(self.y + 19))
        return np.maximum(depth, np.minimum(np.abs(self.x) - _SKULL_SIDE, depth + 4))  # the rim leans out and forward

    @cached_property
    def ears(self) -> Region:
        """Both ears."""
        return Region.of(self._ear_depth, 2)

    @cached_property
    def ear_hollows(self) -> Region:
        """The bowl of each ear, and the groove inside its rim."""
        bowl = 1.3 - 1.3 * np.hypot((self.z + 86) / 6.5, (self.y + 20) / 9)
        groove = np.minimum(
            0.7 - np.abs(self._ear_depth - 4.5) / 2.6, (self.y + 30) / 20 - np.maximum(self.z + 88, 0) / 5
        )
        return Region.of(np.maximum(bowl, groove))

    @cached_property
    def lids(self) -> Region:
        """The upper lids, where eyeshadow goes."""
        return Region.of(self._oval(34, 6, 20, 10))

    @cached_property
    def lash_line(self) -> Region:
        """The rim of each upper lid. The field is minus the height above it, and tapers towards the nose."""
        above = self.y - self._along(UPPER_LID)
        taper = self._along(((16, 21, 28, 38, 42.5, 45), (6, 1.4, 0.2, 0, 0.5, 4)))
        return Region.of(np.minimum(-above, above + 2) - taper, 3)

    @cached_property
    def lower_lash_line(self) -> Region:
        """The rim of each lower lid. The field is minus the depth below it."""
        below = self._along(LOWER_LID) - self.y
        taper = self._along(((16, 22, 30, 41.5, 45), (6, 1.1, 0.2, 0, 4)))
        return Region.of(np.minimum(-below, below + 2) - taper, 4)

    @cached_property
    def wings(self) -> Region:
        """The flick of eyeliner beyond each eye's outer corner."""
        half_width = self._along(((38, 42, 50, 52), (-1, 1.4, 0, -2)))
        return Region.of(half_width - np.abs(self.y - 1.3 - 0.42 * (self.side - 43)), 1)

    @cached_property
    def lips(self) -> Region:
        """Both lips."""
        inside = np.minimum(self._along(_UPPER_LIP) - self.y, self.y - self._along(_LOWER_LIP))
        return Region.of(np.minimum(inside, 25.5 - self.side), 3)

    @cached_property
    def upper_lip(self) -> Region:
        """The upper lip alone."""
        return Region.of(
            np.minimum(np.minimum(self._along(_UPPER_LIP) - self.y, self.y - _MOUTH_Y), 25.5 - self.side), 2
        )

    @cached_property
    def inner_lip(self) -> Region:
        """The moist middle of the lower lip."""
        return Region.of(self._oval(0, -70.5, 21, 7.5))

    @cached_property
    def mouth_line(self) -> Region:
        """The line where the lips meet."""
        return Region.of(np.minimum(1 - np.abs(self.y - _MOUTH_Y + 0.2) / 2.0, (26.5 - self.side) / 3))

    @cached_property
    def shirt(self) -> Region:
        """What a shirt with a round neck would cover."""
        return Region.of(np.interp(self.turn, (0, 50, 95, 130, 180), (-166, -160, -138, -124, -112)) - self.y, 8)

    @cached_property
    def parts(self) -> NDArray[np.uint8]:
        """The labels of bare skin."""
        parts = np.full(self.side.shape, Part.SKIN, np.uint8)
        parts[np.broadcast_to(self.y < np.interp(self.turn, *_JAW), parts.shape)] = Part.NECK
        parts[
            (self.side < np.interp(self.y, (-49, -46, -41, -34, -26, -10, 2, 6), (5, 15, 19.5, 19, 16, 12.5, 10, 8)))
            & (np.abs(self.y + 21.5) < 27.5)
        ] = Part.NOSE
        for region, part in ((self.ears, Part.EAR), (self.lips, Part.UPPER_LIP)):
            parts[region.top :, region.left :][: len(region.field), : region.field.shape[1]][region.field > 0] = part
        parts[(parts == Part.UPPER_LIP) & (self.y < _MOUTH_Y)] = Part.LOWER_LIP
        return parts


@cache
def regions(size: int) -> Regions:
    """Return the regions of a texture whose side is `size`, which all heads share."""
    return Regions(size)
