"""The names and the order of a face's 14 reference points and 68 landmarks."""

import numpy as np

# Right and left are the face's own. The eyes are the centres of the openings, not the pupils.
POINT_NAMES = (
    "right_eye",
    "left_eye",
    "right_eyebrow",
    "left_eyebrow",
    "nose_bridge",
    "nose",
    "right_nostril",
    "left_nostril",
    "right_mouth_corner",
    "left_mouth_corner",
    "upper_lip",
    "lower_lip",
    "right_cheek",
    "left_cheek",
)

# For each of the 68 iBUG landmarks, the one that takes its place in a mirrored image.
MIRRORED_LANDMARKS = (
    *range(16, -1, -1),  # jaw
    *range(26, 16, -1),  # brows
    *(27, 28, 29, 30, 35, 34, 33, 32, 31),  # nose
    *(45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40),  # eyes
    *(54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55),  # outer lips
    *(64, 63, 62, 61, 60, 67, 66, 65),  # inner lips
)

# Landmarks that face each other across an opening, the upper one first.
LID_PAIRS = np.array([[(38, 40), (37, 41)], [(43, 47), (44, 46)]])  # right eye, then left; inner pair first
FACING_PAIRS = [*LID_PAIRS.reshape(-1, 2).tolist(), (61, 67), (62, 66), (63, 65)]  # and the inner lips

BOX_PER_EYE_DISTANCE = 2.4


def mirrored_name(name: str) -> str:
    """The point that takes this one's place in a mirrored image."""
    side, _, rest = name.partition("_")
    return {"right": f"left_{rest}", "left": f"right_{rest}"}.get(side, name)


MIRRORED_POINTS = [POINT_NAMES.index(mirrored_name(name)) for name in POINT_NAMES]
