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
