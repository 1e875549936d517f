"""People in a car's seats, before a camera that is fixed to the car.

Car axes are those of the driver's head when it looks along the road: x to the left, y up and z forward, in metres from
the usual place of the eyes. Places and glances are given for a driver on the left, and mirrored for one on the right.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from facewright.core.limits import Share, Within
from facewright.core.streams import weighted
from facewright.synth.render.transform import Transform
from facewright.synth.scene.motion import LEAD_IN_S, Fixation, Motion
from facewright.synth.scene.placement import MOVING_NECK, Placement
from facewright.synth.scene.pose import Pose, about_neck

SEATS_M = (0, 0, 0), (-0.74, 0, -0.03)  # the driver's and the passenger's

_AIM_M = np.array([0, -0.04, 0])  # what the camera's axis passes through
_EASY_GAZE_DEG = 21, 13  # the head turns at least so far that the eyes need no more yaw and pitch than this
_LOOKS_AWAY = 0.3  # the chance that a fixation on the road is followed by a glance elsewhere


class Zone(NamedTuple):
    """What a driver looks at: its `yaw_deg` and `pitch_deg`, their `spread_deg`, and its `weight` among glances."""

    yaw_deg: float
    pitch_deg: float
    spread_deg: tuple[float, float]
    weight: float


ZONES = {
    "road": Zone(0, -2, (5, 2), 0),
    "instruments": Zone(0, -20, (4, 2), 20),
    "console": Zone(-32, -24, (4, 4), 16),
    "rear_mirror": Zone(-33, 12, (2.5, 1.5), 20),
    "near_mirror": Zone(45, -10, (2, 2), 17),
    "far_mirror": Zone(-62, -6, (1.5, 1.5), 10),
    "window": Zone(78, -3, (6, 3), 5),
    "passenger": Zone(-78, -4, (4, 3), 5),
    "lap": Zone(-8, -42, (6, 3), 7),
}
Glance = Literal[
    "auto", "none", "road", "instruments", "console", "rear_mirror", "near_mirror", "far_mirror", "window",
    "passenger", "lap",
]  # fmt: skip
Offset = Annotated[float, Within(-0.25, 0.25)]


@dataclass(frozen=True)
class Driver:
    """The `driver` keys of one view. `conf/scene.yaml` gives the meaning of each field."""

    seated: bool = False
    side: Literal["left", "right"] = "left"
    camera_distance_m: Annotated[float, Within(0.4, 2)] = 0.6
    camera_azimuth_deg: Annotated[float, Within(-70, 70)] = 0.0
    camera_elevation_deg: Annotated[float, Within(-50, 50)] = 0.0
    left_m: Offset = 0.0
    up_m: Offset = 0.0
    forward_m: Offset = 0.0
    glance: Glance = "auto"
    drowsiness: Share = 0.0
    daylight: Share = 0.0

    @property
    def mirror(self) -> float:
        """The factor on x and on yaw: 1 for a driver on the left, and -1 for one on the right."""
        return 1.0 if self.side == "left" else -1.0

    @property
    def camera_from_car(self) -> Transform:
        """Where the camera is mounted. It is level, and aimed at the usual place of the face."""
        azimuth, elevation = math.radians(self.camera_azimuth_deg), math.radians(self.camera_elevation_deg)
        level = math.cos(elevation)
        back = np.array([-self.mirror * math.sin(azimuth) * level, math.sin(elevation), math.cos(azimuth) * level])
        right = np.array([back[2], 0, -back[0]]) / level
        rotation = np.array([right, np.cross(right, back), -back])
        return Transform(rotation, -rotation @ (_AIM_M + self.camera_distance_m * back))

    def place(self, own: "Driver", seat: int, pose: Pose) -> Placement:
        """Seat a person in this car.

        Args:
            own: The person's own draws, which say how they sit and whether they glance about.
            seat: An index into `SEATS_M`.
            pose: How a person who does not glance about is turned from the line of sight. The others face the road.
        """
        camera_from_car, (x, y, z) = self.camera_from_car, SEATS_M[seat]
        eyes = np.array([self.mirror * x + own.left_m, y + own.up_m, z + own.forward_m])
        if own.glance != "none":
            return Placement.of(Transform(camera_from_car.rotation, camera_from_car(eyes)), about_neck(np.eye(3)))
        place = camera_from_car(eyes)
        rotation = pose.rotation(place / np.linalg.norm(place))
        head_from_torso = Pose.of(camera_from_car.rotation.T @ rotation, MOVING_NECK).head_from_torso()
        return Placement(
            Pose(pose.yaw_deg, pose.pitch_deg, pose.roll_deg, MOVING_NECK), Transform(rotation, place), head_from_torso
        )

    def glances(self, motion: Motion, rng: np.random.Generator) -> Iterator[Fixation]:
        """Yield a driver's fixations from `rng`. Most are on the road, to which each glance returns.

        Some people mostly move their eyes, and others their heads, by a share that the `motion` scales.
        """
        time_s, share = -LEAD_IN_S, min(rng.uniform(0.3, 0.75) * motion.head, 1)
        name = "road" if self.glance == "auto" else self.glance
        weights: dict[Any, float] = {name: zone.weight for name, zone in ZONES.items()}
        while True:
            zone, (leaves, which) = ZONES[name], rng.random(2).tolist()
            gaze = np.array([zone.yaw_deg, zone.pitch_deg]) + zone.spread_deg * rng.standard_normal(2).clip(-2, 2)
            gaze[0] *= self.mirror
            head = np.sign(gaze) * np.maximum(share * np.abs(gaze), np.abs(gaze) - _EASY_GAZE_DEG)
            yield Fixation(time_s, (gaze[0], gaze[1]), (head[0], head[1]), name)
            time_s += (0.2 + rng.gamma(2, 0.2) if name == "road" else 0.55 + rng.gamma(2, 0.17)) + abs(head[0]) / 150
            if self.glance == "auto":
                is_away = name == "road" and leaves < _LOOKS_AWAY * (1 - 0.6 * self.drowsiness)
                name = weighted(weights, which) if is_away else "road"
