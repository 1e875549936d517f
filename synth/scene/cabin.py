"""The inside of a car, as a backdrop. It is drawn through the camera's lens and lit by the key light."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.media.color import LINEAR_FROM_BYTE
from facewright.synth.heads.appearance.sheet import plain, sheets
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Material, Mesh, Part
from facewright.synth.render.view import View
from facewright.synth.scene.background import Backdrop
from facewright.synth.scene.driver import SEATS_M, Driver
from facewright.synth.scene.surroundings.places import KINDS, Place, builtin_panoramas

_SIDE_PX = 320  # the longer side at which it is drawn, for it is out of focus
_MIDDLE_M = -0.37  # the car's midline
_OUTSIDE = [kind for kind in KINDS if kind.name in ("street", "park", "landscape")]
# The body's cross-section from the floor to the middle of the roof: the distance from the midline, and the height.
_SECTION_M = np.array([(0, -1.0), (0.72, -0.95), (0.76, -0.4), (0.73, -0.24), (0.6, 0.13), (0.5, 0.2), (0, 0.24)])
_FRONT_M, _BACK_M = 0.9, -1.75
_REAR_SEATS_M = (-0.76, 0.02, -0.88), (-0.37, 0.04, -0.86), (0.02, 0.02, -0.88)  # empty, for a backdrop hides nobody
_TEXELS = 256


@dataclass(frozen=True, eq=False)
class Cabin(Backdrop):
    """A backdrop whose `picture_towards` is the view through the windows of a `world`, dimmed to some `daylight`."""

    world: World
    size: tuple[int, int]
    daylight: float
    _pictures: dict[Light, NDArray[np.float32]] = field(default_factory=dict)

    def picture(self, key: Light) -> NDArray:
        """Return the (H, W, 3) linear radiance under the `key` light, which the frames of a sequence share."""
        if (picture := self._pictures.get(key)) is None:
            lights = replace(key, shadows=False), Light("ambient", 0.004 + 0.1 * self.daylight)
            pixels = View(self.world).frame(lights).pixels
            outside = self.daylight * LINEAR_FROM_BYTE[self.picture_towards(0)] if self.daylight else 0
            small = cv2.GaussianBlur(pixels[..., :3] + (1 - pixels[..., 3:]) * outside, (0, 0), 0.8)
            self._pictures.clear()
            picture = self._pictures[key] = np.asarray(cv2.resize(small, self.size), np.float32)
        return picture


def cabin(driver: Driver, camera: Camera, focus: NDArray[np.float64], keys: tuple[int, ...]) -> Cabin:
    """Return the car of a `driver` as the `camera` sees it, with lights aimed at a `focus`, and seeded by `keys`."""
    rng, shrink = stream("cabin", *keys), min(_SIDE_PX / max(camera.width, camera.height), 1)
    small = camera.resized(max(round(camera.width * shrink), 1), max(round(camera.height * shrink), 1))
    mirror = np.array([driver.mirror, 1, 1], np.float32)
    meshes = (replace(mesh, vertices=mesh.vertices * mirror) for mesh in (_body(rng), _seats(driver, rng)))
    world = World(small, tuple(PlacedMesh(mesh, driver.camera_from_car) for mesh in meshes), focus, antialias=False)
    kind = _OUTSIDE[rng.integers(len(_OUTSIDE))]
    outside = Place(kind, builtin_panoramas()[kind.maps[0]], int(rng.integers(2**53)))
    size = camera.width, camera.height
    return Cabin(
        "cabin", None, lambda _: outside.picture(small.width, small.height, 0.02), world, size, driver.daylight
    )


def _body(rng: np.random.Generator) -> Mesh:
    """The floor, the doors and the roof, which slopes down to the rear window. Windows are holes in its texture."""
    half = np.array([np.interp(np.linspace(0, 6, 25), range(7), column) for column in _SECTION_M.T])
    x, y = np.c_[half, half[:, -2::-1] * [[-1], [1]]]
    z = np.linspace(_FRONT_M, _BACK_M, 54)[:, None]
    lowered = np.clip((-1.1 - z) / (-1.1 - _BACK_M), 0, 1) ** 1.5
    grid = np.dstack(np.broadcast_arrays(x * (1 - 0.15 * lowered) + _MIDDLE_M, y - lowered * (y + 0.4).clip(0), z))
    trim, lining = rng.uniform((40, 60), (125, 150))
    texture, opacity = np.full((_TEXELS, _TEXELS, 3), trim, np.uint8), np.full((_TEXELS, _TEXELS), 255, np.uint8)

    def texels(corners: Sequence[tuple[float, float]]) -> NDArray[np.int32]:
        """Each corner is a number of steps along `_SECTION_M`, and a z."""
        return np.array([(step / 12, (_FRONT_M - z) / (_FRONT_M - _BACK_M)) for step, z in corners]) * _TEXELS

    texture[:, round(3.5 / 12 * _TEXELS) :] = lining
    pillar = rng.uniform(-0.3, -0.18)
    for window in (
        [(3.05, 0.8), (3.95, 0.35), (3.95, pillar), (3.05, pillar + 0.05)],
        [(3.05, pillar - 0.1), (3.95, pillar - 0.12), (3.95, -0.85), (3.05, -1.1)],
        [(5.05, -1.3), (6.1, -1.28), (6.1, -1.7), (5.05, -1.68)],
    ):
        cv2.fillPoly(opacity, [texels(window).round().astype(np.int32)], (0,))
    for image in (texture, opacity):
        image[:, _TEXELS // 2 :] = image[:, _TEXELS // 2 - 1 :: -1]
    return sheets([grid], Material(texture, Part.BACKGROUND, 0.02, 0.7, opacity=opacity), closed=False)


def _seats(driver: Driver, rng: np.random.Generator) -> Mesh:
    """Each seat's back with its bolsters, and its headrest on two posts. The driver's seat moves with `forward_m`."""
    width, height, squareness = rng.uniform((0.11, 0.085, 0.35), (0.14, 0.11, 0.65))
    cushions = [_cushion((_MIDDLE_M, -0.55, -1.25), (0.72, 0.37, 0.12), 0.25)]
    for seat, (x, y, z) in enumerate(SEATS_M + _REAR_SEATS_M):
        z += driver.forward_m * (seat == 0)
        scale = 1 if seat < 2 else 0.8
        cushions.append(_cushion((x, y - 0.03, z - 0.3), (width * scale, height * scale, 0.055), squareness))
        for side in (-1, 1):
            cushions.append(_cushion((x + 0.06 * side, y - 0.15, z - 0.32), (0.006, 0.08, 0.006), 0.3))
            if seat < 2:
                cushions.append(_cushion((x + 0.21 * side, y - 0.56, z - 0.24), (0.065, 0.35, 0.1), 0.7))
        if seat < 2:
            cushions.append(_cushion((x, y - 0.54, z - 0.31), (0.23, 0.37, 0.07), 0.45))
    is_leather, grey = rng.random() < 0.4, rng.uniform(50, 170)
    finish = (0.04, 0.42) if is_leather else (0.01, 0.85)
    return sheets(cushions, Material(plain((grey,) * 3), Part.BACKGROUND, *finish, sheen=0.3 * (not is_leather)))


def _cushion(centre: Sequence[float], radii: Sequence[float], squareness: float) -> NDArray[np.float64]:
    """The grid of a superellipsoid, which is a box as its `squareness` nears 0."""
    down, around = np.linspace(0, np.pi, 15)[:, None], np.linspace(0, 2 * np.pi, 20, endpoint=False)
    sphere = np.dstack(np.broadcast_arrays(np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)))
    return np.sign(sphere) * np.abs(sphere).round(9) ** squareness * radii + centre
