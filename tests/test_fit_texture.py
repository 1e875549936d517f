import cv2
import numpy as np
import pytest

import facewright
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.scene.pose import Pose

PLAIN = [
    f"{group}=none"
    for group in (
        "glasses",
        "hats",
        "masks",
        "headphones",
        "earrings",
        "occluders",
        "expression",
        "effects",
        "facial_hair",
    )
]
PHOTOS = [*PLAIN, "pose=frontal", "camera=fixed", "camera.width=360", "camera.height=420", "light=plain", "labels=all"]
GREEN, BLUE = np.uint8([40, 190, 60]), np.uint8([60, 90, 220])
WALLS = {"green": GREEN, "blue": BLUE, "striped": np.where(np.arange(420)[:, None, None] % 24 < 12, GREEN, BLUE)}


def texture_of(sample, image):
    face = sample["faces"][0]
    keypoints = np.array([*face["points"].values(), *face["outline"], *face["landmarks"][17:]])
    head_fit = HeadFit.fit([FaceCrop.cut(image, keypoints, face["box"][2], Pose(face["yaw_deg"]))])
    return head_fit.head("").mesh.materials[0].texture.astype(int)


@pytest.mark.parametrize(("wall", "yaw_deg"), [("green", 0), ("blue", 0), ("striped", 0), ("green", 40)])
def test_a_jaw_that_is_narrower_than_its_fit_takes_no_colour_from_the_wall(wall, yaw_deg):
    for sample in facewright.faces(*PHOTOS, "hair=none", f"pose.yaw_deg={yaw_deg}", "heads.images=1", "count=2"):
        person, points = (sample["segmentation"] > 0).view(np.uint8), sample["faces"][0]["points"]
        jaw = slice(int(points["lower_lip"][1]), None)
        person[jaw] = cv2.erode(person, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (35, 35)))[jaw]
        texture = texture_of(sample, np.where(person[..., None], sample["image"], WALLS[wall]))
        assert (texture[..., 1:].max(2) - texture[..., 0])[200:].max() < 10


def test_a_collar_leaves_no_colour_on_the_neck():
    for sample in facewright.faces(*PHOTOS, "hair=none", "clothes.kind=suit", "heads.images=1", "count=3"):
        is_cloth = sample["segmentation"][..., None] == facewright.Part.CLOTHES
        texture = texture_of(sample, np.where(is_cloth, GREEN, sample["image"]))
        assert (texture[..., 1] - texture[..., 0])[250:].max() < 10


def test_hair_is_not_taken_for_the_wall():
    dark_hair = "hair.chance=1", "hair.color=1", "hair.volume=1", "hair.length=0.3", "shape.age=25", "skin.tone=0.1"
    sample = facewright.faces(*PHOTOS, *dark_hair, "hair.style=crop", "hair.dyed=0", "hair.balding=0")[0]
    texture = texture_of(sample, np.where(sample["segmentation"][..., None] > 0, sample["image"], GREEN))
    temples_and_crown = texture[70:120, 76:90], texture[70:120, -90:-76], texture[10:30, 150:230]
    assert max(hair.mean() for hair in temples_and_crown) < 0.5 * texture[200:230, 150:170].mean()
