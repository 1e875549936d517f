import errno

import cv2
import numpy as np
import pytest
import trimesh

import facewright
from facewright.cli import main
from facewright.core.drafts import Draft
from facewright.media.color import LINEAR_FROM_BYTE
from facewright.media.images import write_image
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.fitting.model import face_model
from facewright.synth.fitting.viewpoint import Viewpoint
from facewright.synth.heads.look import Look
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.scene.pose import Pose

PLAIN = [
    f"{group}=none"
    for group in (
        "hair",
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
PHOTOS = [*PLAIN, "pose=frontal", "pose.yaw_deg=[0,45,-85]", "camera.width=360", "camera.height=420", "camera=fixed"]


def face_crop_of(sample, image=None):
    face = sample["faces"][0]
    keypoints = np.array([*face["points"].values(), *face["outline"], *face["landmarks"][17:]])
    keypoints += np.random.default_rng(0).normal(0, 1.5, keypoints.shape)
    return FaceCrop.cut(
        sample["image"] if image is None else image, keypoints, face["box"][2], Pose(face["yaw_deg"] + 6)
    )


def test_the_slopes_are_those_of_the_projection():
    model, rng = face_model(), np.random.default_rng(0)
    viewpoint = Viewpoint(Pose(30, 10, 5).rotation(np.array([0, 0, 1.0])), np.array([0.01, -0.02]), 1400, 2)
    weights, step = rng.normal(size=model.weight_count), 1e-3 * rng.normal(size=model.weight_count + 7)
    along = rng.normal(size=(82, 2))
    moved = viewpoint.moved(step[-7:]).project(model.keypoints(weights + step[:-7])) - viewpoint.project(
        model.keypoints(weights)
    )
    assert viewpoint.jacobian(model.keypoints, weights, along) @ step == pytest.approx((moved * along).sum(1), abs=0.02)


def test_the_fit_is_much_nearer_to_the_true_shape_than_the_mean_head_is():
    model, dataset, errors = face_model(), facewright.faces(*PHOTOS, "heads.count=3"), []
    for person in range(3):
        true = model.samples.locate(dataset.cast.head(dataset.scene, person, 0).mesh.vertices)
        fitted = HeadFit.fit([face_crop_of(sample) for sample in dataset[3 * person : 3 * person + 3]]).head("")
        shapes = (model.samples.locate(vertices) for vertices in (fitted.mesh.vertices, model.vertices.mean))
        errors.append([trimesh.registration.procrustes(shape, true)[2] ** 0.5 for shape in shapes])
    fit, mean = np.mean(errors, axis=0)
    assert fit < 0.55 * mean


def test_no_background_reaches_the_texture():
    face_crops = []
    for sample in facewright.faces(*PHOTOS, "labels.maps=[depth]", "light=plain"):
        face_crops.append(
            face_crop_of(sample, np.where(sample["depth"][..., None] > 0, sample["image"], np.uint8([0, 255, 0])))
        )
    texture = HeadFit.fit(face_crops).head("").mesh.materials[0].texture.astype(int)
    assert (texture[..., 1] - texture[..., 0]).max() < 20


def test_side_light_is_taken_out_of_the_texture():
    side_light = "light=plain", "light.azimuth_deg=60", "light.shadows=false"
    sample = facewright.faces(*PHOTOS, *side_light, "skin=plain", "skin.shine=0")[0]  # a highlight would stay
    head = HeadFit.fit([face_crop_of(sample)]).head("")
    lit, shaded = (
        sample["image"][int(y), int(x), 0]
        for x, y in map(sample["faces"][0]["points"].get, ("left_cheek", "right_cheek"))
    )
    assert LINEAR_FROM_BYTE[lit] > 1.7 * LINEAR_FROM_BYTE[shaded]
    mesh, texture = head.mesh, head.mesh.materials[0].texture
    uvs = [mesh.uvs[mesh.triangles == corner][0] for corner in head.points.corners[-2:, 0]]
    smooth = cv2.GaussianBlur(LINEAR_FROM_BYTE[texture[..., 0]], (0, 0), 6)  # over about 4 mm, as only broad light goes
    right, left = (smooth[int(v * len(texture)), int(u * len(texture))] for u, v in uvs)
    assert left == pytest.approx(right, rel=0.2)


def test_the_command_writes_a_head_that_renders_like_the_photos(tmp_path):
    samples = list(facewright.faces(*PHOTOS, "light=plain", "labels=all"))
    for name, sample in zip("cab", samples, strict=True):
        write_image(tmp_path / f"{name}.png", sample["image"])
    assert main(["fit", *map(str, sorted(tmp_path.iterdir())), "--out", str(tmp_path / "heads/é, x.glb")]) == 0
    assert MeshPopulation(tmp_path / "heads").head(0, Look()).name == "é, x"
    assert (tmp_path / "heads/é, x.fit.jpg").exists()
    again = facewright.faces(*PHOTOS, "light=plain", "labels=all", "heads=meshes", f"heads.path={tmp_path / 'heads'}")[
        0
    ]
    for part in (facewright.Part.UPPER_LIP, facewright.Part.LEFT_EYEBROW, facewright.Part.NOSE):
        where = samples[0]["segmentation"] == part
        assert again["image"][where].mean(0) == pytest.approx(samples[0]["image"][where].mean(0), abs=25)


@pytest.mark.parametrize(("crowd", "cause"), [(0, "no face"), (2, "2 faces of like size")])
def test_a_photo_without_one_clear_face_is_refused(tmp_path, refusal, crowd, cause):
    sample = facewright.faces(*PLAIN, "pose=frontal", f"crowd.faces={crowd}", "camera.width=400", "camera.height=200")[
        0
    ]
    write_image(tmp_path / "photo.png", sample["image"])
    assert f"photo.png: {'it shows ' * bool(crowd)}{cause}" in refusal(
        "fit", tmp_path / "photo.png", "--out", tmp_path / "a.glb"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["photo.png"]


def test_an_earlier_head_is_kept(tmp_path, refusal):
    (tmp_path / "a.glb").write_text("mine")
    assert "exists" in refusal("fit", "photo.png", "--out", tmp_path / "a.glb")
    assert (tmp_path / "a.glb").read_text() == "mine"


def test_a_full_disk_leaves_nothing_that_blocks_the_rerun(people, tmp_path, refusal, monkeypatch):
    def publish(draft, **options):
        if draft.path.suffix == ".jpg":
            raise OSError(errno.ENOSPC, "No space left on device")
        working(draft, **options)

    working, arguments = Draft.publish, ["fit", str(people / "Ada/front.jpg"), "--out", str(tmp_path / "a.glb")]
    with monkeypatch.context() as patch:
        patch.setattr(Draft, "publish", publish)
        assert "a.fit.jpg: No space left" in refusal(*arguments)
    assert not any(tmp_path.iterdir()) and main(arguments) == 0
