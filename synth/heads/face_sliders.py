"""The local changes of shape that tell faces apart, and what age and weight do to them.

Lengths are millimetres on the mean head, as (distance from the midline, up, forward). `typical` makes up for the
template, whose nose is flatter, whose eyes are shallower and whose skull is narrower than those of scanned adults.
"""

from dataclasses import dataclass

Vector = tuple[float, float, float]

_STILL = 0.0, 0.0, 0.0


@dataclass(frozen=True)
class Slider:
    """A smooth change of shape inside an ellipsoid, and inside its mirror image.

    Attributes:
        centre: The ellipsoid's centre, where the change is greatest.
        radii: Its half axes. Nothing moves beyond them.
        shift: How far one standard deviation moves the centre.
        stretch: By what share one standard deviation stretches along each axis, about the centre.
        typical: The mean among young adults, in standard deviations. Children have less of it.
        ageing: What is added to that by the age of 80.
        weight: What is added for the heaviest build, and taken away for the leanest.
        skin_only: Whether the eyeballs and teeth stay where they are.
    """

    centre: Vector
    radii: Vector
    shift: Vector = _STILL
    stretch: Vector = _STILL
    typical: float = 0.0
    ageing: float = 0.0
    weight: float = 0.0
    skin_only: bool = False


SLIDERS = {
    "skull_width": Slider((0, 10, -70), (260, 240, 260), stretch=(0.025, 0, 0), typical=2.4, weight=0.5),
    "face_roundness": Slider((70, -35, -55), (55, 75, 70), (2.0, 0, 1.0), typical=0.5, ageing=0.6, weight=1),
    "temples": Slider((64, 32, -38), (26, 34, 34), (1.3, 0, 0.5), typical=0.5, ageing=-1, weight=0.7),
    "forehead_slope": Slider((0, 80, -15), (85, 65, 70), (0, 0, 2.0)),
    "brow_ridge": Slider((18, 19, 8), (38, 17, 30), (0, -0.3, 1.2), typical=1.2, skin_only=True),
    "brow_height": Slider((32, 24, 3), (40, 21, 45), (0, 1.15, 0), typical=-2.8, skin_only=True),
    "inner_brow_height": Slider((13, 21, 10), (24, 18, 30), (0, 0.55, 0), typical=0, ageing=-0.4, skin_only=True),
    "outer_brow_height": Slider((50, 20, -8), (22, 17, 30), (0, 0.9, 0), typical=-1.3, ageing=-1.3, skin_only=True),
    "brow_arch": Slider((34, 25, 3), (18, 17, 30), (0, 1.0, 0), typical=0.2, skin_only=True),
    "eye_depth": Slider((33, 1, -6), (34, 26, 50), (0, 0, -1.2), typical=1.1, ageing=0.8),
    "eye_size": Slider((30, 0, -10), (40, 36, 40), stretch=(0.035, 0.025, 0.035), typical=1.2),
    "outer_rim_depth": Slider((57, 0, -12), (17, 26, 40), (0, 0, -0.8), typical=1.8, skin_only=True),
    "eye_slant": Slider((48, 0, -6), (26, 24, 50), (0, 0.7, 0), typical=0.2, ageing=-1, skin_only=True),
    "lid_hood": Slider((37, 10, 0), (17, 6.5, 16), (0, -1.0, 0.9), typical=0.2, ageing=1.5, skin_only=True),
    "lid_hollow": Slider((23, 11, 2), (13, 6, 14), (0, 0.3, -0.6), typical=0.8, weight=-1, skin_only=True),
    "eye_bags": Slider((32, -11, -1), (16, 6.5, 14), (0, -0.25, 0.75), typical=0.55, ageing=2.2, skin_only=True),
    "tear_troughs": Slider((24, -18, 2), (17, 7, 14), (0, 0, -0.55), typical=0.8, ageing=1.3, skin_only=True),
    "cheekbones": Slider((52, -20, -14), (25, 18, 28), (1.0, 0.3, 0.9), typical=-0.3, skin_only=True),
    "cheek_pads": Slider((33, -38, 0), (19, 21, 22), (0.2, 0, 1.2), typical=0.3, weight=1, skin_only=True),
    "cheek_hollows": Slider((52, -54, -24), (22, 22, 28), (-1.1, 0, -0.6), weight=-1.6, skin_only=True),
    "cheek_sag": Slider((34, -55, -3), (14, 19, 20), (0, -0.8, 0.7), typical=0.2, ageing=1.9, skin_only=True),
    "jowls": Slider(
        (43, -86, -26), (20, 21, 28), (0.8, -1.1, 0.3), typical=0.5, ageing=2.2, weight=1.2, skin_only=True
    ),
    "jaw_angle": Slider((56, -72, -55), (34, 34, 38), (1.7, -1.3, 0), typical=0, weight=0.8, skin_only=True),
    "double_chin": Slider((0, -118, -42), (52, 26, 38), (0, -2.2, 1.2), typical=2, ageing=1.6, weight=2.2),
    "neck_girth": Slider((0, -125, -85), (110, 60, 110), stretch=(0.05, 0, 0.04), typical=1.2, weight=1.5),
    "chin_projection": Slider((0, -103, 0), (42, 30, 45), (0, -0.4, 2.0), typical=1),
    "chin_length": Slider((0, -115, -20), (75, 42, 70), (0, -1.5, 0), typical=1.8, skin_only=True),
    "chin_width": Slider((0, -104, -5), (50, 28, 50), stretch=(0.09, 0, 0), typical=-0.3),
    "chin_crease": Slider((0, -86, 10), (24, 7, 14), (0, 0, -0.6), typical=0.5, skin_only=True),
    "nose_projection": Slider((0, -29, 30), (23, 34, 30), (0, 0, 1.8), typical=3, ageing=0.6, skin_only=True),
    "nose_bridge": Slider((0, -5, 14), (15, 20, 16), (0, 0, 1.1), typical=2.2, skin_only=True),
    "nose_hump": Slider((0, -16, 20), (11, 12, 12), (0, 0.3, 0.8), typical=1, skin_only=True),
    "nose_bridge_width": Slider((0, -12, 14), (19, 22, 16), stretch=(0.14, 0, 0), skin_only=True),
    "nose_upturn": Slider((0, -40, 30), (20, 19, 17), (0, 1.2, 0), typical=1.7, ageing=-1.2, skin_only=True),
    "nose_tip_size": Slider((0, -35, 24), (17, 15, 16), stretch=(0.13, 0.1, 0.1), ageing=0.8, skin_only=True),
    "nose_wing_width": Slider((16, -40, 12), (12, 12, 14), (1.15, 0, 0), typical=0.2, ageing=0.6, skin_only=True),
    "nose_wing_height": Slider((14, -43, 13), (11, 11, 14), (0, 0.8, 0), typical=0.3, skin_only=True),
    "nostril_arch": Slider((9, -43, 21), (8, 8, 9), (0, 0.7, 0), typical=1.0, skin_only=True),
    "mouth_width": Slider((0, -68, 5), (55, 24, 40), stretch=(0.06, 0, 0), typical=-0.9),
    "mouth_corner_height": Slider((27, -68, 2), (19, 17, 22), (0, 0.8, 0), typical=0.7, ageing=-1.2, skin_only=True),
    "mouth_corner_depth": Slider((27, -68, 2), (13, 12, 18), (0, 0, -0.6), typical=1, skin_only=True),
    "upper_lip_height": Slider((0, -58.5, 19), (30, 9.5, 16), (0, 1.2, 0.3), typical=1.8, ageing=-1.4, skin_only=True),
    "lower_lip_height": Slider((0, -79, 15), (28, 11, 14), (0, -1.2, 0.3), typical=1, ageing=-1.3, skin_only=True),
    "cupids_bow": Slider((0, -60, 21), (5.5, 6, 10), (0, -0.5, 0), skin_only=True),
    "ear_flare": Slider((86, -8, -92), (17, 45, 32), (2.2, 0, 1.0), typical=1.3),
    "ear_length": Slider((78, -8, -82), (20, 55, 36), stretch=(0, 0.06, 0), ageing=1.6),
    "upper_lid_height": Slider((32, 5, 2), (15, 6, 16), (0, 0.5, 0), typical=0.6, ageing=-0.4, skin_only=True),
    "lower_lid_height": Slider((32, -5, 0), (15, 5.5, 16), (0, 0.35, 0.1), weight=0.5, skin_only=True),
    "inner_lid_fold": Slider((20, 4, 0), (10, 9, 16), (0, -0.3, 0.8), skin_only=True),
    "outer_lid_fold": Slider((46, 7, -6), (12, 9, 18), (0.2, -0.7, 0.4), typical=0.2, ageing=1.3, skin_only=True),
    "nose_length": Slider((0, -36, 22), (30, 25, 34), (0, -0.9, 0), ageing=0.6, skin_only=True),
    "nose_tip_point": Slider((0, -37, 33), (10, 13, 14), (0, -0.6, 0.8), skin_only=True),
    "mouth_height": Slider((0, -72, 5), (55, 28, 60), (0, 0.8, 0), typical=0.3, ageing=-1.2),
    "mouth_projection": Slider((0, -68, 10), (48, 34, 60), (0, 0, 1.1), ageing=-0.6),
    "lip_fullness": Slider((0, -68, 16), (36, 21, 22), (0, 0, 0.5), (0, 0.085, 0), ageing=-0.4, skin_only=True),
    "overbite": Slider((0, -84, 8), (40, 22, 45), (0, 0, -0.7), typical=0.5, skin_only=True),
    "chin_pad": Slider((0, -99, 8), (19, 14, 18), (0, 0, 1.0), skin_only=True),
    "fold_overhang": Slider((27, -42, 6), (10, 17, 16), (0, -0.2, 0.7), typical=-0.7, ageing=0.9, skin_only=True),
    "lower_face_fat": Slider(
        (52, -78, -52), (50, 55, 60), (1.6, -0.8, 0.3), typical=0.4, ageing=0.6, weight=1.2, skin_only=True
    ),
    "eye_spacing": Slider((31, 2, -8), (31, 40, 50), (0.6, 0, 0)),
    "brow_gap": Slider((15, 21, 10), (15, 15, 25), (1.1, 0, -0.15), typical=1.3, skin_only=True),
    "brow_length": Slider((52, 19, -10), (22, 14, 30), (0.8, 0, -1.1), typical=-2.4, skin_only=True),
    "forehead_width": Slider((0, 62, -35), (110, 55, 80), stretch=(0.03, 0, 0), typical=-1.2),
}

# What is added to a slider for a man, and taken away for a woman, in standard deviations.
MALE = {
    "brow_ridge": 1.0,
    "brow_height": -1.0,
    "outer_brow_height": -0.4,
    "brow_arch": -0.3,
    "eye_depth": 0.3,
    "eye_size": -0.7,
    "eye_slant": -0.4,
    "lid_hood": 0.3,
    "upper_lid_height": -0.2,
    "cheek_pads": -0.5,
    "jaw_angle": 0.6,
    "neck_girth": 0.7,
    "chin_length": 0.6,
    "chin_width": 0.7,
    "nose_projection": 0.4,
    "nose_hump": 0.4,
    "nose_tip_size": 0.4,
    "nose_length": 0.4,
    "nose_wing_width": 0.5,
    "mouth_height": -0.5,
    "lip_fullness": -0.5,
}

# What is added for wholly African, Asian and European ancestry. The template's own types differ less than people do.
ANCESTRY = {
    "face_roundness": (-0.4, 0.7, -0.3),
    "brow_ridge": (0.3, -0.8, 0.5),
    "brow_height": (0.3, 0.8, -1.1),
    "eye_depth": (0.0, -0.9, 0.9),
    "eye_slant": (0.1, 0.6, -0.7),
    "lid_hollow": (0.4, -1.4, 1.0),
    "upper_lid_height": (0.3, -0.6, 0.3),
    "inner_lid_fold": (-0.4, 1.5, -1.1),
    "cheekbones": (0.0, 0.7, -0.7),
    "chin_projection": (-0.3, -0.3, 0.6),
    "nose_projection": (-0.3, -0.4, 0.7),
    "nose_bridge": (-0.1, -0.7, 0.8),
    "nose_bridge_width": (0.5, 0.1, -0.6),
    "nose_wing_width": (0.7, -0.1, -0.6),
    "nose_length": (-0.6, 0.1, 0.5),
    "nose_tip_point": (-0.6, -0.3, 0.9),
    "mouth_projection": (0.4, 0.1, -0.5),
    "lip_fullness": (0.7, -0.2, -0.5),
}
