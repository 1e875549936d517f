import shutil
from importlib.resources import files

import numpy as np
import pytest

import facewright
from facewright.config.compose import compose
from facewright.config.training import build_plan
from facewright.media.images import find_images, write_image

FACES = ["group/small.png", "portrait.jpg", "sideways.png"]


@pytest.fixture
def photos(tmp_path):
    """Scenery, and three pictures that have a face."""
    folder = shutil.copytree(files("facewright.assets") / "scenery", tmp_path / "photos", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    (folder / "group").mkdir()
    scene = "pose=frontal", "light=plain", "occluders=none", "camera.width=320", "camera.height=240"
    large, small = (facewright.faces(*scene, f"camera.face_size={size}")[0]["image"] for size in (0.5, 0.12))
    for name, image in zip(FACES, (small, large, np.rot90(large)), strict=True):
        write_image(folder / name, image)
    return folder


def test_backgrounds_with_faces_are_left_out_and_named(photos, caplog):
    used = set(facewright.faces(f"background.path={photos}").photos.paths)
    assert {str(path) for path in find_images(photos)} - used == {str(photos / name) for name in FACES}
    assert [message.partition(":")[0] for message in caplog.messages] == [str(photos / name) for name in FACES]


def test_negatives_with_faces_are_left_out(photos, caplog):
    used = build_plan(compose("train", [f"negatives.path={photos}"])).detector.negatives.photos
    assert photos / "brick.jpg" in used
    assert not {photos / name for name in FACES} & set(used)
    assert all(str(photos / name) in caplog.text for name in FACES)


def test_a_folder_of_nothing_but_faces_is_refused(photos, refusal, tmp_path):
    message = refusal("render", f"out={tmp_path / 'out'}", f"background.path={photos / 'group'}")
    assert "every photo seems to show a face" in message
    assert not (tmp_path / "out").exists()
