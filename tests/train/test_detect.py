"""The shipped detector, and the commands on photos."""

import json
import pickle
import subprocess
import sys

import cv2
import numpy as np
import pytest

from facewright.cli import main
from facewright.config.compose import compose
from facewright.config.training import build_plan
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import read_image, write_image
from facewright.models import archive
from facewright.models.detector import Detector
from facewright.models.face import Face
from facewright.models.networks import detector as network_detector
from facewright.train.detection.procedural import dead_leaves


@pytest.fixture(scope="module")
def detector():
    return Detector.load()


@pytest.fixture(scope="module")
def portrait(renders):
    return renders(
        1,
        "pose.yaw_deg=15",
        "skin.tone=0.3",
        "light=soft",
        "glasses=none",
        "hats=none",
        "masks=none",
        "headphones=none",
        "earrings=none",
        "clothes.kind=t_shirt",
    )[0]


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def error(face, labels, shift=0):
    """The points' mean error as a share of the box."""
    offsets = [np.subtract(face.points[name], labels["points"][name]) + shift for name in POINT_NAMES]
    return np.linalg.norm(offsets, axis=1).mean() / labels["box"][2]


@pytest.mark.parametrize(("yaw", "pitch", "roll"), [(0, 0, 0), (-40, 0, 0), (80, 0, 0), (0, 25, 0), (10, 0, -30)])
def test_faces_are_found_with_their_points_and_pose(detector, renders, yaw, pitch, roll):
    samples = renders(8, f"pose.yaw_deg={yaw}", f"pose.pitch_deg={pitch}", f"pose.roll_deg={roll}")
    pairs = [(faces[0], s["faces"][0]) for s in samples if (faces := detector.detect(s["image"]))]
    assert len(pairs) >= 6
    assert np.median([error(*pair) for pair in pairs]) < 0.04
    poses = np.median([(face.yaw_deg, face.pitch_deg, face.roll_deg) for face, _ in pairs], axis=0)
    np.testing.assert_allclose(poses, (yaw, pitch, roll), atol=10)


def test_a_face_that_fills_the_image_or_is_cut_by_it(detector, portrait):
    labels = portrait["faces"][0]
    x, y, side, _ = np.rint(labels["box"]).astype(int)
    for left, top, image in [
        (x, y, portrait["image"][y : y + side, x : x + side]),
        (x + side // 4, 0, portrait["image"][:, x + side // 4 :]),
    ]:
        (face,) = detector.detect(image)
        assert error(face, labels, (left, top)) < 0.06


def test_a_face_within_a_clearer_one_is_dropped(detector, portrait):
    image, (x, y, side, _) = portrait["image"].copy(), np.rint(portrait["faces"][0]["box"]).astype(int)
    image = cv2.resize(image, None, fx=3, fy=3)
    small = cv2.resize(portrait["image"][y : y + side, x : x + side], (48, 48), interpolation=cv2.INTER_AREA)
    image[3 * y : 3 * y + 48, 3 * x + side : 3 * x + side + 48] = cv2.GaussianBlur(small, (0, 0), 1)
    assert len(detector.detector.detect(image, min_face=30, threshold=-0.3)) >= 2
    assert len(detector.detect(image, min_face=30)) == 1


def test_min_face_is_the_box_side(detector, portrait):
    scale = 17 / portrait["faces"][0]["box"][2]
    small = cv2.resize(portrait["image"], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert detector.detect(small) == []
    assert detector.detect(small, min_face=14, threshold=-0.5)[0].box[2] == pytest.approx(17, rel=0.2)


@pytest.mark.parametrize("zoom", [1, 4])
def test_tiles_leave_no_seams_and_miss_no_large_face(detector, portrait, monkeypatch, zoom):
    image = cv2.resize(np.tile(portrait["image"], (3, 3, 1)), None, fx=zoom, fy=zoom)
    whole = detector.detect(image, min_face=16)
    monkeypatch.setattr(network_detector, "_TILE_PX", 200 * zoom)
    tiled = detector.detect(image, min_face=16)
    assert len(tiled) == len(whole) == 9
    offsets = np.array([face.box for face in tiled])[:, None] - [face.box for face in whole]
    assert np.abs(offsets).max(axis=2).min(axis=1).max() < 3 * zoom


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_photo_gives_the_same_face(detector, portrait, turns):
    image = np.ascontiguousarray(portrait["image"][:, 10:])
    (upright,), (turned,) = detector.detect(image), detector.detect(np.rot90(image, turns))
    x, y, width, height = upright.face_box
    places, size = np.array([(x + width / 2, y + height / 2), *upright.landmarks]), image.shape[1::-1]
    for _ in range(turns):
        places, size = np.column_stack([places[:, 1], size[0] - places[:, 0]]), size[::-1]
    np.testing.assert_allclose(turned.landmarks, places[1:], atol=1.5)
    np.testing.assert_allclose(np.add(turned.face_box[:2], np.divide(turned.face_box[2:], 2)), places[0], atol=3)
    np.testing.assert_allclose(turned.face_box[2:], (width, height)[:: (-1) ** turns], rtol=0.1)
    assert abs((turned.roll_deg + 90 * turns - upright.roll_deg + 180) % 360 - 180) < 3
    assert turned.yaw_deg == pytest.approx(upright.yaw_deg, abs=3)


def test_a_lying_face_is_found_beside_an_upright_one(detector, portrait):
    image = portrait["image"][:128, 16:144]
    rolls = sorted(face.roll_deg for face in detector.detect(np.hstack([image, np.rot90(image)])))
    assert len(rolls) == 2 and rolls[1] - rolls[0] == pytest.approx(90, abs=5)


def test_a_threshold_only_leaves_faces_out(detector, renders):
    image = np.hstack([sample["image"] for sample in renders(6, "occluders=heavy")])
    scores = [face.score for face in detector.detect(image, min_face=20, threshold=-1)]
    assert scores == sorted(scores, reverse=True) and -1 <= scores[-1] < 0 < scores[0]
    for threshold in (-0.5, 0, 0.5):
        found = [face.score for face in detector.detect(image, min_face=20, threshold=threshold)]
        assert found == pytest.approx(scores[: len(found)], abs=0.05)
        assert found[-1] >= threshold > scores[len(found)] - 0.05


def test_any_box_gets_landmarks(detector):
    blank, boxes = np.zeros((60, 60), np.uint8), [(5, 5, 50, 50), (900, -900, 40, 40), (9, 9, 0, 0), (0, 0, 1e4, 1e4)]
    landmarks = np.array([face.landmarks for face in detector.place_landmarks(blank, [Face(b, 0) for b in boxes])])
    assert landmarks.shape == (4, 68, 2) and np.isfinite(landmarks).all()


def test_the_shipped_detector_is_saved_whole(detector, portrait, tmp_path):
    detector.save(tmp_path / "copy.npz")
    copy = Detector.load(tmp_path / "copy.npz")
    assert isinstance(copy, Detector) and copy.detect(portrait["image"]) == detector.detect(portrait["image"])


def test_embeddings_need_no_file(people, capsys):
    photos = [str(people / name) for name in ("Ada/front.jpg", "Ada/half.jpg", "Grace/half.jpg")]
    assert main(["detect", *photos, "--json", "--embed"]) == 0
    front, same, other = np.array([line["faces"][0]["embedding"] for line in lines(capsys)])
    assert front @ front == pytest.approx(1, abs=1e-4) and front @ same > front @ other


def test_images_with_no_face(detector):
    rng = np.random.default_rng(5)
    flat = [np.full(shape, 90, np.uint8) for shape in [(1, 1), (2, 300), (50, 50, 3), (40, 33000)]]
    assert [detector.detect(image) for image in [*flat, dead_leaves(rng, 400)]] == [[]] * 5
    with pytest.raises(InputError, match="uint8"):
        detector.detect(np.zeros((50, 50)))


def test_one_bad_file_does_not_stop_the_others(tmp_path, capsys, portrait):
    for name in ("in/a/é, [1].png", "in/b/é, [1].png"):
        (tmp_path / name).parent.mkdir(parents=True)
        write_image(tmp_path / name, portrait["image"])
    (tmp_path / "in/a/broken.jpg").write_text("words")
    assert main(["detect", str(tmp_path / "in"), "--json", "--draw", str(tmp_path / "out")]) == 1
    output = capsys.readouterr()
    assert "broken.jpg: not an image" in output.err
    first, second = map(json.loads, output.out.splitlines())
    assert first["faces"] == second["faces"] and tuple(first["faces"][0]["points"]) == POINT_NAMES
    assert np.shape(first["faces"][0]["landmarks"]) == (68, 2)
    for name in ("out/a/é, [1].png", "out/b/é, [1].png"):
        assert 0 < (read_image(tmp_path / name) != portrait["image"]).mean() < 0.3


def test_drawing_never_replaces_a_photo(tmp_path, refusal, portrait):
    write_image(tmp_path / "a.png", portrait["image"])
    assert "would overwrite" in refusal("detect", tmp_path / "a.png", "--draw", tmp_path)
    (tmp_path / "old").mkdir()
    write_image(tmp_path / "old/a.png", portrait["image"])
    assert "would overwrite" in refusal("detect", tmp_path, "--draw", tmp_path / "old")
    for _ in range(2):
        assert main(["detect", str(tmp_path / "a.png"), "--draw", str(tmp_path / "new")]) == 0


def test_identify_names_the_enrolled_and_few_strangers(trained, tmp_path, capsys):
    """The quick experiment sets its threshold to name a tenth of the strangers."""
    test = build_plan(compose("train", ["experiment=quick", "test.count=180"])).test
    samples = [*test.people[:60], *test.strangers[:60]]
    for number, sample in enumerate(samples):
        write_image(tmp_path / f"{number:03}.png", sample["image"])
    command = ["identify", str(trained / "identifier.npz"), str(tmp_path), "--json", "--threshold", "-1"]
    assert main(command) == 0
    names = [line["faces"][0]["name"] if line["faces"] else None for line in lines(capsys)]
    assert sum(name == sample["faces"][0]["head"] for name, sample in zip(names[:60], samples, strict=False)) >= 45
    assert names[60:].count(None) >= 45
    assert main([*command, "--name-threshold", "-99"]) == 0
    assert all(f["name"] == f["candidates"][0]["name"] for line in lines(capsys) for f in line["faces"])


def test_files_that_are_not_models(trained, tmp_path, refusal, monkeypatch, detector):
    whole = (trained / "detector.npz").read_bytes()
    (tmp_path / "cut.npz").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.npz").write_bytes(whole[:9000] + bytes(50) + whole[9050:])
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps({}))
    np.savez(tmp_path / "objects.npz", header=np.array([{}]))
    np.savez(tmp_path / "arrays.npz", a=np.zeros(3))
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT_VERSION", 99)
        detector.save(tmp_path / "newer.npz")
    causes = {"cut": "part of one", "flipped": "damaged", "pickle": "not a", "objects": "damaged", "arrays": "not a"}
    for name, cause in (causes | {"newer": "newer than", "missing": "no such file"}).items():
        message = refusal("detect", "a.jpg", "--detector", tmp_path / f"{name}.npz")
        assert f"{name}.npz" in message and cause in message
    assert "holds the detector" in refusal("identify", trained / "detector.npz", "a.jpg")


def test_detecting_needs_no_training_library_and_no_compiler(tmp_path, portrait):
    write_image(tmp_path / "a.png", portrait["image"])
    code = "import sys,facewright.cli as c; c.main(sys.argv[1:]); print({'sklearn', 'numba', 'hydra'} & {*sys.modules})"
    result = subprocess.run([sys.executable, "-c", code, "detect", tmp_path / "a.png"], capture_output=True, text=True)
    assert "1 face\n" in result.stdout and result.stdout.endswith("set()\n")
