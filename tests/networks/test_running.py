"""Running networks that are already trained, which needs no PyTorch."""

import json
import re
from dataclasses import replace

import numpy as np
import onnx
import pytest

import facewright
from facewright.cli import main
from facewright.media.images import write_image
from facewright.models.embeddings import embeddings
from facewright.models.networks.shipped import FOLDER


@pytest.fixture(scope="module")
def photo(people):
    return facewright.read_image(people / "Ada/front.jpg")


def with_header(kind, path, **changes):
    """Save a shipped network at `path` with a changed header. A key that is None is left out."""
    model = onnx.load(FOLDER / f"{kind}.onnx")
    (entry,) = (entry for entry in model.metadata_props if entry.key == "facewright")
    entry.value = json.dumps({key: value for key, value in (json.loads(entry.value) | changes).items() if value})
    onnx.save(model, path)
    return path


def test_a_landmark_file_holds_the_error_at_which_a_score_stands(tmp_path, photo):
    stricter = with_header("landmarks", tmp_path / "stricter.onnx", neutral_error=0.0125)
    strictest = with_header("landmarks", tmp_path / "strictest.onnx", neutral_error=0.00625)
    first, second = (facewright.load_detector(None, path).detect(photo)[0].score for path in (stricter, strictest))
    assert first - second == pytest.approx(0.4)


def test_a_header_that_lacks_a_number_is_refused(tmp_path, people, refusal):
    path = with_header("detector", tmp_path / "mine.onnx", searched_px=None)
    assert "mine.onnx: the header of this detector network gives no searched_px" in refusal(
        "detect", people, "--detector", path
    )


def test_another_programs_detector_is_pointed_to_python(tmp_path, people, refusal):
    model = onnx.load(FOLDER / "detector.onnx")
    model.ClearField("metadata_props")
    onnx.save(model, tmp_path / "foreign.onnx")
    message = refusal("detect", people, "--detector", tmp_path / "foreign.onnx")
    assert "python.md" in message
    assert "embedder" not in message


def test_a_reopened_identifier_keeps_the_landmarks_of_the_users_detector(tmp_path, photo, request):
    class Wrapped:
        def detect(self, image, **limits):
            faces = facewright.Detector.load().detect(image, **limits)
            return [replace(face, landmarks=((1.0, 2.0),) * 68) for face in faces]

    identifier = facewright.Identifier.load(request.config.rootpath / "tests/formats/version2/gallery.npz")
    replace(identifier, detector=facewright.load_detector(Wrapped())).save(tmp_path / "team.npz")
    reopened = facewright.load_identifier(tmp_path / "team.npz", detector=Wrapped())
    assert reopened.detector.detect(photo)[0].landmarks[0] == (1, 2)


@pytest.mark.parametrize("answer", [None, [{"box": [0, 0, 50, 50], "score": 1}], np.ones((1, 4))])
def test_a_model_that_returns_no_faces_is_refused_by_name(photo, answer):
    class Mine:
        def detect(self, image, **limits):
            return answer

        def place_landmarks(self, image, faces):
            return answer

    with pytest.raises(facewright.InputError, match=r"Mine\.detect must return a list of"):
        facewright.load_detector(Mine()).detect(photo)
    with pytest.raises(facewright.InputError, match=r"Mine\.place_landmarks must return a list of"):
        facewright.load_detector(landmarks=Mine()).detect(photo)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [([[1, 2], None], "one length"), ({0: [1]}, "a list or"), ([[], []], "shape"), ([[1], [np.nan]], "NaN")],
)
def test_an_embedder_that_returns_no_vectors_is_refused_by_name(photo, answer, cause):
    class Mine:
        def embed(self, image, faces):
            return answer

    with pytest.raises(facewright.InputError, match=rf"Mine\.embed must return .*{cause}"):
        embeddings(Mine(), photo, [facewright.Face((0, 0, 50, 50), 1)] * 2)


def test_a_face_with_no_points_cannot_be_embedded(photo):
    with pytest.raises(facewright.InputError, match="needs its 14 points"):
        facewright.load_embedder().embed(photo, [facewright.Face((0, 0, 50, 50), 1)])


def test_the_text_gives_the_roll_of_a_face_that_lies_on_its_side(tmp_path, photo, capsys):
    for name, image in {"a.png": photo, "b.png": np.rot90(photo, -1)}.items():
        write_image(tmp_path / name, image)
    assert main(["detect", str(tmp_path)]) == 0
    (roll,) = re.findall(r"b\.png: 1 face\n.* roll (-?\d+)°", text := capsys.readouterr().out)
    assert int(roll) == pytest.approx(90, abs=10)
    assert text.count("  roll ") == 1
