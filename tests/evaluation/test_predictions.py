"""Scoring what another program found, from a file or from a function."""

import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import facewright
from facewright import Face, InputError
from facewright.cli import main
from facewright.commands.face_output import ImageFaces
from facewright.train.evaluation.box_style import are_corners
from facewright.train.evaluation.cases import RenderCases
from facewright.train.evaluation.prediction_file import read_predictions
from facewright.train.report.run import Report

SCENE = "count=8", "heads.images=2", "camera.width=64", "camera.height=64", "camera.face_size=0.3", "occluders=none"


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return facewright.render(tmp_path_factory.mktemp("predicted") / "faces", *SCENE, "pose=frontal", "jobs=1")["train"]


@pytest.fixture
def score(dataset, tmp_path, monkeypatch):
    """Scores lines, or a list of COCO results, and draws no page."""
    monkeypatch.setattr(Report, "_sections", lambda _: [])

    def run(entries, data=dataset.folder, *overrides, is_list=False):
        text = json.dumps(entries) if is_list else "".join(json.dumps(entry) + "\n" for entry in entries)
        (tmp_path / "found.json").write_text(text)
        return facewright.evaluate(tmp_path / "out", data, f"predictions={tmp_path / 'found.json'}", *overrides)

    return run


def lines(dataset, face=lambda true: {"box": true["box"]}, name=str):
    return [
        {"image": name(record["file_name"]), "faces": [{"score": 0.9} | face(true) for true in record["faces"]]}
        for record in dataset.records()
    ]


def read(dataset, path):
    return read_predictions(path, RenderCases([dataset]).files(), dataset.folder)


def test_the_lines_of_detect_score_as_the_detector_does(dataset, tmp_path, score):
    detect = partial(facewright.load_detector().detect, min_face=14, threshold=-1)
    printed = (ImageFaces(path, detect(facewright.read_image(path))) for path in dataset.folder.glob("images/*/*"))
    found = score(json.loads(each.as_json()) for each in printed)["detection"]
    own = facewright.evaluate(tmp_path / "own", dataset.folder, "min_face=14", "jobs=1")["detection"]
    for key in ("ap", "recall", "false_alarms", "point_error", "landmark_error", "yaw_error_deg"):
        assert found[key] == pytest.approx(own[key], abs=0.01)
    assert found["recall"] > 0.5


def test_what_is_not_given_is_not_scored(dataset, score):
    found = score(lines(dataset))["detection"]
    assert (found["ap"], found["recall"], found["false_alarms"]) == (1, 1, 0)
    assert [found[key] for key in ("point_error", "point_error_capped", "landmark_error", "yaw_error_deg")] == [
        None
    ] * 4
    assert found["tested_on"] == {"count": 4, "names": [f"builtin-000{n}" for n in range(4)]}


@pytest.mark.parametrize(
    ("style", "recall"),
    [((-0.5, -0.7, 2, 2.2), 1), ((0.27, 0.25, 0.46, 0.46), 1), ((0, -0.3, 1, 1.4), 1), ((1, 0, 1, 1), 0)],
    ids=["whole head", "eyes and mouth", "to the hairline", "beside the face"],
)
def test_any_style_of_box_on_the_face_counts(dataset, score, style, recall):
    def face(true):
        x, y, side, _ = true["box"]
        return {"box": (np.multiply(style, side) + np.array([x, y, 0, 0])).tolist()}

    assert score(lines(dataset, face))["detection"]["recall"] == recall


def test_corners_and_shares_are_refused(dataset, score):
    with pytest.raises(InputError, match=r"boxes are \[left, top, right, bottom\]"):
        score(lines(dataset, lambda true: {"box": np.cumsum(np.reshape(true["box"], (2, 2)), 0).ravel().tolist()}))
    with pytest.raises(InputError, match="shares of the image"):
        score(lines(dataset, lambda true: {"box": [value / 64 for value in true["box"]]}))


@pytest.mark.parametrize(("zoom", "warns"), [(1, False), (3, True)])
def test_boxes_that_miss_the_faces_get_a_warning(dataset, score, caplog, zoom, warns):
    score(lines(dataset, lambda true: {"box": [zoom * value for value in true["box"]]}))
    assert ("Hardly any box is on a face" in caplog.text) == warns


def test_a_wrong_form_of_model_is_named(dataset, tmp_path):
    class Flat:
        def embed(self, image, faces):
            return np.ones(5)

    with pytest.raises(InputError, match=r"Flat.embed must return a row .* shape \(5,\)"):
        facewright.evaluate(tmp_path / "a", dataset.folder, model=Flat())
    with pytest.raises(InputError, match="as predictions=FILE"):
        facewright.evaluate(tmp_path / "b", dataset.folder, model=dataset.folder / "metadata.jsonl")


def test_a_padded_box_is_not_taken_for_corners():
    true = np.array([[32.0, 32, 64, 64]])
    readings = [are_corners([(np.array([box], float), true)] * 5) for box in ([16, 16, 96, 96], [32, 32, 96, 96])]
    assert readings == [False, True]


def test_names_may_be_absolute_relative_bare_or_from_elsewhere(dataset, tmp_path, monkeypatch):
    monkeypatch.chdir(dataset.folder.parent)
    shutil.copytree(dataset.folder, tmp_path / "copy")
    starts = f"{dataset.folder}/", "faces/", "./faces/../faces/", "/srv/moved/", "copy/"
    forms = [*(lambda name, start=start: start + name for start in starts), lambda name: Path(name).name]
    for form in (*forms, lambda name: Path(name).stem, lambda name: "C:\\data\\" + name.replace("/", "\\")):
        (path := tmp_path / "found.jsonl").write_text("\n".join(map(json.dumps, lines(dataset, name=form))))
        found = read(dataset, path).faces
        assert [list(found[dataset.folder / each["file_name"]][0].box) for each in dataset.records()] == [
            each["faces"][0]["box"] for each in dataset.records()
        ]


def test_another_splits_lines_are_passed_over(tmp_path, score):
    splits = facewright.render(tmp_path / "split", *SCENE, "splits.test=0.25", "jobs=1")
    entries = [line for name, own in splits.items() for line in lines(own, name=f"{name}/{{}}".format)]
    assert score(entries, tmp_path / "split")["detection"]["recall"] == 1
    assert "does not use 6 of the files" in (tmp_path / "out/report.html").read_text("utf-8")
    with pytest.raises(InputError, match="names none of the test images"):
        score(lines(splits["train"], name=f"{tmp_path}/split/train/{{}}".format), tmp_path / "split")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_editors_and_powershell_save_it(dataset, tmp_path, encoding):
    text = "\n\n".join(json.dumps(line, indent=2) for line in lines(dataset))
    (path := tmp_path / "found.jsonl").write_text(text, encoding, newline="\r\n")
    assert [len(faces) for faces in read(dataset, path).faces.values()] == [1] * 8


def test_an_image_with_no_line_is_a_miss_and_is_reported(dataset, score, caplog):
    metrics = score(lines(dataset)[:6])
    assert metrics["detection"]["recall"] == 0.75
    assert [Path(name).name for name in metrics["unpredicted"]] == ["000006.png", "000007.png"]
    assert "images with no prediction: 2, from" in caplog.text


FACE = '{"image": "000001.png", "faces": [{"box": [1, 2, 30, 30], "score": 1%s}]}'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (FACE[:40], "it is cut short"),
        ((FACE % "").replace("000001", "nobody"), "nobody.png is none of the test images"),
        ((FACE % "").replace("000001", "000000"), "line 1 is of .*000000.png too"),
        ((FACE % "").replace("30, 30", "NaN, 30"), r"box is \[1, 2, nan, 30\]"),
        ((FACE % "").replace("30, 30", "-30, 30"), ".*cannot be negative"),
        ((FACE % "").replace("30, 30", "30"), r"box is \[1, 2, 30\], but should be \[x, y, width, height\]"),
        ((FACE % "").replace('"score"', '"confidence"'), "a face has no score; it has box, confidence"),
        (FACE % ', "landmark": [[1, 2]]', "a face has landmark; call that landmarks"),
        ((FACE % "").replace('"score": 1', '"score": "high"'), "score is 'high'"),
        (FACE % ', "landmarks": [[1, 2]]', "landmarks is .* the 68 of iBUG"),
        (FACE % ', "embedding": [0, 0]', "the embedding is all zeros"),
        ('{"image": "000001.png"}', "expected"),
        ("[1]", "expected"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(dataset, tmp_path, line, message):
    (path := tmp_path / "found.jsonl").write_text(f"{json.dumps(lines(dataset)[0])}\n\n{line}\n")
    with pytest.raises(InputError, match=f"found.jsonl, line 3: {message}"):
        read(dataset, path)


def test_coco_results_fit_an_export_and_its_dataset(dataset, tmp_path, score):
    assert main(["export", str(dataset.folder), "--format=coco", f"--out={tmp_path / 'coco'}"]) == 0
    truth = json.loads((tmp_path / "coco/annotations/train.json").read_bytes())
    results = [
        {key: each[key] for key in ("image_id", "category_id", "bbox", "keypoints")} | {"score": 1}
        for each in truth["annotations"]
    ]
    for data in (tmp_path / "coco", dataset.folder):
        found = score(results[1:], data, is_list=True)["detection"]
        assert found["recall"] == 7 / 8 and (found["point_error"] or found["landmark_error"] or 0) < 0.001
        assert found["point_error"] is not None or found["landmark_error"] is not None
    other = results[0] | {"category_id": 2}
    assert score([other, *results[1:]], tmp_path / "coco", is_list=True)["detection"]["recall"] == 7 / 8
    with pytest.raises(InputError, match="line 1, entry 2: no test image has the id 0"):
        score([results[0], results[1] | {"image_id": 0}], is_list=True)
    (path := tmp_path / "cut.json").write_text(json.dumps(results)[:-1])
    with pytest.raises(InputError, match="the list is cut short"):
        read(dataset, path)


def test_embeddings_are_judged_on_pairs_of_the_named_faces(dataset, score):
    metrics = score(
        lines(dataset, lambda true: {"box": true["box"], "embedding": (3 * np.eye(4)[int(true["head"][-1])]).tolist()})
    )
    assert (metrics["verification"]["pairs"], metrics["verification"]["accuracy"]) == (16, 1)


def test_the_page_names_what_is_not_scored_and_draws_only_what_is_given(dataset, tmp_path):
    faces = {sample["image"].tobytes(): sample["faces"][0] for sample in dataset}
    folder = shutil.copytree(dataset.folder / "images/000", tmp_path / "people/only")

    def find(image):
        true = faces[image.tobytes()]
        return [{"box": true["box"], "score": 1, "points": {"noseTip": [31, 33]}, "embedding": np.eye(2)[:1]}]

    facewright.evaluate(tmp_path / "out", folder.parent, predictions=find)
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "no reference point has their name: noseTip." in page and "The embeddings are not scored" in page
    assert 'd="M31 33h0"' in page and "Mnan" not in page


def test_a_function_may_give_faces_or_dictionaries(dataset, tmp_path):
    boxes = {sample["image"].tobytes(): sample["faces"][0]["box"] for sample in dataset}

    def find(image):
        yield {"box": np.array([0, 0, 9, 9]), "score": np.float32(0.25)}
        yield Face(boxes[image.tobytes()], 0.75)

    metrics = facewright.evaluate(tmp_path / "a", dataset.folder, model=find)
    found = metrics["detection"]
    assert (metrics["predictions"], found["ap"], found["false_alarms"], found["yaw_error_deg"]) == ("find", 1, 8, None)
    with pytest.raises(InputError, match=r"<lambda>, on .*000000.png: a face is \[1, 2, 3, 4\]"):
        facewright.evaluate(tmp_path / "b", dataset.folder, predictions=lambda _: [[1, 2, 3, 4]])
    with pytest.raises(InputError, match="take the place of a model"):
        facewright.evaluate(tmp_path / "c", dataset.folder, "model=a.npz", predictions=find)
