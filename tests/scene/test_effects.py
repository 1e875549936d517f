import numpy as np
import pytest

import facewright
from facewright.media.color import LINEAR_FROM_BYTE
from facewright.media.images import write_image
from facewright.synth.scene.effects import Effects


@pytest.mark.parametrize(
    "effects",
    [Effects(blur_px=2), Effects(resolution=0.37), Effects(jpeg_quality=30), Effects(motion_px=6, motion_deg=30)],
)
def test_no_effect_moves_the_picture(effects):
    y, x = np.indices((60, 90)) + 0.5
    spot = np.rint(250 * np.exp(-((x - 61.3) ** 2 + (y - 22.8) ** 2) / 60)).astype(np.uint8)
    after = effects.degrade(spot, np.random.default_rng(0))
    weights = np.maximum(after - 8.0, 0)
    assert (after != spot).any()
    assert (np.average(x, weights=weights), np.average(y, weights=weights)) == pytest.approx((61.3, 22.8), abs=0.1)


def test_noise_has_the_stated_deviation():
    noisy = Effects(noise=6).degrade(np.full((80, 120, 3), 100, np.uint8), np.random.default_rng(0))
    assert (noisy.mean(), noisy.std()) == pytest.approx((100, 6), abs=0.2)


def test_exposure_and_white_balance_scale_linear_light():
    plain, darker = (
        facewright.faces("effects=none", "light=plain", *more)[0]["image"]
        for more in ((), ("effects.exposure_ev=-1", "effects.white_balance=0.5"))
    )
    ratios = LINEAR_FROM_BYTE[darker].sum((0, 1)) / LINEAR_FROM_BYTE[plain].sum((0, 1))
    assert ratios == pytest.approx(2 ** np.array([-0.5, -1, -1.5]), rel=0.02)


def test_backgrounds_come_from_the_users_folder(tmp_path):
    write_image(tmp_path / "wall.png", np.full((30, 500, 3), (10, 200, 90), np.uint8))
    image = facewright.faces(f"background.path={tmp_path}", "crowd=none", "effects=none", "camera.width=70")[0]["image"]
    assert image.shape == (128, 70, 3)
    assert (image == (10, 200, 90)).all()


def test_light_comes_from_the_side_that_its_azimuth_says():
    sample = facewright.faces("pose=frontal", "light=plain", "light.azimuth_deg=70", "occluders=none", "hair=none")[0]
    right, left = (sample["faces"][0]["points"][f"{side}_cheek"] for side in ("right", "left"))
    assert right[0] < left[0]
    assert sample["image"][int(left[1]), int(left[0]), 0] > 1.25 * sample["image"][int(right[1]), int(right[0]), 0]


def test_full_metering_makes_dim_and_bright_faces_alike():
    def skin(intensity, metering):
        light = f"light.intensity={intensity}", f"light.ambient={intensity / 3}", f"effects.metering={metering}"
        sample = facewright.faces("effects=none", "light=plain", "labels.maps=[segmentation]", *light)[0]
        return LINEAR_FROM_BYTE[sample["image"][sample["segmentation"] == 1]].mean(), sample["effects"]["metered_ev"]

    (dim, dim_ev), (bright, bright_ev) = skin(0.6, 1), skin(1.2, 1)
    assert dim == pytest.approx(bright, rel=0.02)
    assert dim_ev - bright_ev == pytest.approx(1, abs=0.01)
    assert skin(0.6, 0)[0] / skin(0.3, 0)[0] == pytest.approx(2, rel=0.02)


def test_motion_smears_along_its_direction():
    dot = np.zeros((21, 21), np.uint8)
    dot[10, 10] = 255
    rows, columns = np.nonzero(Effects(motion_px=9, motion_deg=45).degrade(dot, np.random.default_rng(0)) > 15)
    assert list(zip(rows, columns, strict=True)) == [(7 + k, 13 - k) for k in range(7)]


def test_alpha_is_what_mixes_a_person_with_the_background():
    keys = "effects=none", "light=plain", "background.kind=plain", "occluders=none", "labels.maps=[alpha]"
    dark, pale = (facewright.faces(*keys, f"background.level={level}")[0] for level in (0, 0.4))
    shown = (LINEAR_FROM_BYTE[pale["image"]] - LINEAR_FROM_BYTE[dark["image"]])[..., 2] / LINEAR_FROM_BYTE[102]
    assert np.sum((dark["alpha"] > 0) & (dark["alpha"] < 255)) > 50
    assert shown == pytest.approx(1 - dark["alpha"] / 255, abs=0.06)
