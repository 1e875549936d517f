import cv2
import numpy as np
import pytest
import trimesh

import facewright

OWN_PART = 100


@pytest.fixture
def with_cube(tmp_path):
    trimesh.creation.box((0.06, 0.06, 0.06)).export(tmp_path / "cube.obj")
    cube = f"heads.attachments.cube.path={tmp_path / 'cube.obj'}", "heads.attachments.cube.position=[0,-0.06,0.12]"
    return *cube, "pose=frontal", "occluders=none", "labels=all"


@pytest.mark.parametrize(("held", "instance", "alpha"), [("false", 1, 255), ("true", 0, 0)])
def test_what_is_worn_is_part_of_the_person_and_what_is_held_is_not(with_cube, held, instance, alpha):
    sample = facewright.faces(*with_cube, f"heads.attachments.cube.held={held}")[0]
    on_cube = sample["segmentation"] == OWN_PART
    assert on_cube.sum() > 300
    assert set(sample["instances"][on_cube]) == {instance}
    assert np.median(sample["alpha"][on_cube]) == alpha
    assert sample["faces"][0]["traits"]["has_cube"] == 1


def test_an_attachment_looks_the_same_in_the_near_infrared_on_any_skin(with_cube):
    samples = facewright.faces(*with_cube, "camera.infrared=true", "skin.tone=[0,1]")
    on_fair, on_dark = (np.median(sample["albedo"][sample["segmentation"] == OWN_PART]) for sample in samples)
    assert on_fair == on_dark


def test_a_dataset_goes_on_after_a_texture_and_an_environment_map_have_moved(tmp_path):
    (first := tmp_path / "first").mkdir()
    (first / "card.obj").write_text("v 0 0 0.1\nv 0.1 0 0.1\nv 0 0.1 0.1\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")
    cv2.imwrite(str(first / "card.png"), np.full((4, 4, 3), 90, np.uint8))
    cv2.imwrite(str(first / "sky.hdr"), np.ones((8, 16, 3), np.float32))

    def render(folder, count):
        card = f"heads.attachments.card.path={folder}/card.obj", f"heads.attachments.card.texture={folder}/card.png"
        place = f"background.environments={folder}/sky.hdr", "background=none"
        facewright.render(tmp_path / "out", *card, *place, f"count={count}")

    render(first, 1)
    render(first.rename(tmp_path / "second"), 2)
    assert len(facewright.StoredDataset(tmp_path / "out")) == 2
