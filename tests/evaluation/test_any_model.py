"""Evaluation, enrolment, fitting and annotation with models that are not the cascade."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import trimesh

import facewright
from facewright import Detector, Face, InputError
from facewright.cli import main
from facewright.models import archive
from facewright.models.components.windows import Windows
from facewright.models.networks.shipped import FOLDER
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look
from facewright.synth.heads.sidecar import read_sidecar
from facewright.synth.heads.template import template

LANDMARKS = FOLDER / "landmarks.onnx"
QUICK = "identifier.strangers=192", "identifier.renders=40"
PLAIN = (
    "hats=none",
    "masks=none",
    "headphones=none",
    "earrings=none",
    "glasses=none",
    "occluders=none",
    "expression=none",
    "effects=none",
    "light=plain",
    "pose=frontal",
)
SCENE = *PLAIN, "camera.width=200", "camera.height=220"


class OpenCvDetector:
    """Gives only boxes and scores, and cannot be pickled."""

    def __init__(self):
        self.cascade = cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_frontalface_alt2.xml")
        self.calls = []

    def detect(self, image, *, min_face=40, threshold=0):
        self.calls.append(image.shape)
        boxes, votes = self.cascade.detectMultiScale2(image, 1.15, 1, minSize=(int(min_face),) * 2)
        faces = [Face(tuple(box.tolist()), float(np.log(count / 2))) for box, count in zip(boxes, votes, strict=True)]
        return sorted((face for face in faces if face.score >= threshold), key=lambda face: -face.score)


class ShiftedLandmarks:
    """The shipped landmarks, with the jaw's outline moved 30 pixels."""

    def __init__(self):
        self.model = Detector.load()

    def place_landmarks(self, image, faces):
        placed = self.model.place_landmarks(image, faces)
        return [replace(face, outline=tuple((x + 30, y) for x, y in face.landmarks[:17])) for face in placed]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frontal") / "faces"
    facewright.render(folder, *SCENE, "count=16", "heads.images=1", "jobs=1")
    return folder


@pytest.fixture(scope="module")
def portraits(tmp_path_factory):
    """A folder with one photo each of Ada and Grace, and two other images of each of them and of four strangers."""
    folder = tmp_path_factory.mktemp("portraits")
    samples = facewright.faces(*SCENE, "heads.seed=9", "heads.count=6", "pose.yaw_deg=[0,-8,8]")
    images = [sample["image"] for sample in samples]
    for name, image in zip(("Ada", "Grace"), images[::3], strict=False):
        (folder / name).mkdir()
        cv2.imwrite(str(folder / name / "front.png"), image[..., ::-1])
    return folder, [image for index, image in enumerate(images) if index % 3]


def test_evaluate_scores_opencvs_detector_and_reports_no_components(dataset, trained, tmp_path):
    detector = OpenCvDetector()
    metrics = facewright.evaluate(tmp_path / "opencv", dataset, "jobs=2", model=detector)
    assert metrics["model"] == "OpenCvDetector" and detector.calls == [(220, 200, 3)] * 16
    assert metrics["detection"]["recall"] >= 14 / 16 and metrics["detection"]["point_error"] < 0.04
    facewright.evaluate(tmp_path / "trained", dataset, "jobs=1", model=trained / "detector.npz")
    pages = [(tmp_path / run / "report.html").read_text("utf-8") for run in ("opencv", "trained")]
    assert ["Components" in page for page in pages] == [False, True]


def test_a_landmark_model_is_scored_by_its_outline(dataset, tmp_path):
    own = facewright.evaluate(tmp_path / "own", dataset, "jobs=1")["detection"]
    shifted = facewright.evaluate(tmp_path / "shifted", dataset, model=ShiftedLandmarks())["detection"]
    assert shifted["point_error"] == pytest.approx(own["point_error"], abs=0.005)
    assert shifted["landmark_error"] > own["landmark_error"] + 0.1


def test_enrol_with_opencvs_detector(portraits, tmp_path, caplog):
    (folder, probes), model, detector = portraits, tmp_path / "team.npz", OpenCvDetector()
    identifier, problems = facewright.enroll(folder, model, *QUICK, "jobs=2", detector=detector)
    assert not problems and len(detector.calls) == 2
    faces = [identifier.identify(image)[0] for image in probes]
    assert [face.name for face in faces] == ["Ada", "Ada", "Grace", "Grace"] + [None] * 8

    assert "cannot hold the OpenCvDetector" in caplog.text
    with pytest.raises(InputError, match="an object of the class OpenCvDetector"):
        facewright.Identifier.load(model).identify(probes[0])
    again = facewright.load_identifier(model, detector=detector).identify(probes[0])[0]
    assert again.name == "Ada" and again.candidates[0].score == pytest.approx(faces[0].candidates[0].score, abs=0.05)

    detector.calls.clear()  # nothing tells whether the object is the same, so no result of it is reused
    facewright.enroll(folder, model, *QUICK, detector=detector)
    assert len(detector.calls) == 2 and len(list((tmp_path / "team.enrolled").glob("person-*"))) == 2


def test_an_identifier_carries_the_files_that_it_was_enrolled_with(portraits, trained, tmp_path):
    (folder, probes), rough, model = portraits, tmp_path / "rough.npz", tmp_path / "team.npz"
    Detector.load(trained / "detector.npz").without_refinement().save(rough)
    options = "--detector", rough, "--landmarks", LANDMARKS, *(f"--set={setting}" for setting in (*QUICK, "jobs=1"))
    assert main([str(argument) for argument in ("enroll", folder, "--out", model, *options)]) == 0
    rough.unlink()
    identifier = facewright.load_model(model)
    face = identifier.identify(probes[2])[0]
    assert not identifier.detector.detector.has_landmarks and (face.name, len(face.landmarks)) == ("Grace", 68)


def test_fit_with_opencvs_detector(portraits, tmp_path):
    detector, photo = OpenCvDetector(), portraits[0] / "Ada/front.png"
    sidecars = [facewright.fit(photo, tmp_path / f"{n}.glb", each)[1] for n, each in enumerate((None, detector))]
    own, other = (read_sidecar(path).points for path in sidecars)
    assert len(detector.calls) == 1 and 0 < np.linalg.norm(own - other, axis=1).mean() < 0.001


def test_annotate_with_opencvs_detector(tmp_path):
    mesh = BuiltinPopulation().head(0, Look(seed=(1,))).mesh
    trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).export(tmp_path / "a.ply")
    sidecar = facewright.annotate(tmp_path / "a.ply", detector=(detector := OpenCvDetector()))[0]
    errors = np.linalg.norm(read_sidecar(sidecar).points - template().points.locate(mesh.vertices), axis=1)
    assert len(detector.calls) > 15 and errors.mean() < 0.0045


def test_a_detectors_own_landmarks_are_kept_unless_others_are_given(portraits):
    class Wrapped:
        def detect(self, image, **limits):
            return [replace(face, landmarks=((1.0, 2.0),) * 68) for face in Detector.load().detect(image, **limits)]

    image = portraits[1][0]
    assert facewright.load_detector(Wrapped()).detect(image)[0].landmarks[0] == (1, 2)
    assert facewright.load_detector(Wrapped(), LANDMARKS).detect(image)[0].landmarks[0] != (1, 2)


def test_a_landmark_model_that_gives_no_points_is_refused(portraits):
    class Idle:
        def place_landmarks(self, image, faces):
            return list(faces)

    with pytest.raises(InputError, match=r"Idle\.place_landmarks must return"):
        facewright.load_detector(OpenCvDetector(), Idle()).detect(portraits[1][0])


def test_a_file_is_known_by_its_contents_and_any_other_is_refused_by_name(tmp_path):
    Detector.load().save(tmp_path / "a.onnx")
    assert isinstance(facewright.load_model(tmp_path / "a.onnx"), Detector)
    (tmp_path / "notes.npz").write_text(json.dumps({}))
    (tmp_path / "cut.onnx").write_bytes(b"\x08\x08\x12\x0aface")
    archive.save(Windows(np.zeros((1, 16, 16), np.uint8), np.zeros((1, 14, 2), np.float32)), tmp_path / "cache.npz")
    causes = {"notes.npz": "not a Facewright", "cut.onnx": "part of one", "cache.npz": "no model", "none": "no such"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            facewright.load_model(tmp_path / name)
    with pytest.raises(InputError, match=r"a\.onnx: holds the detector, not the embedder"):
        facewright.load_embedder(tmp_path / "a.onnx")
    with pytest.raises(InputError, match="the dict object: this is no detector"):
        facewright.load_detector({})
