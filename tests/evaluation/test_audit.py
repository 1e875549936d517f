"""Audits of models whose weaknesses are known."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import facewright
from facewright import InputError
from facewright.cli import main
from facewright.train.audit.measures import Measure, Task
from facewright.train.audit.sections import ranking
from facewright.train.report import charts

PEOPLE = 6
LEVELS = {"skin.tone": "[0,1]", "pose.yaw_deg": "[20,60]", "light.intensity": "[0.1,1]"}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    factors = f"audit.only=[{','.join(LEVELS)}]", *(f"audit.factors.{key}={own}" for key, own in LEVELS.items())
    size = "camera.width=40", "camera.height=40", f"heads.count={PEOPLE}", "jobs=1"
    return facewright.render(tmp_path_factory.mktemp("audit") / "images", "task=audit", *factors, *size)["train"]


@pytest.fixture
def no_charts(monkeypatch):
    monkeypatch.setattr(charts, "inline_svg", lambda _: "")


def condition(record):
    return record["audit"]["factor"], record["audit"]["level"]


def write_predictions(audit, path, face):
    """`face` gives what a model adds to the true box in a record, or None if it misses the face."""
    with path.open("w") as file:
        for record in audit.records():
            faces = [] if (own := face(record)) is None else [{"box": record["faces"][0]["box"], "score": 1} | own]
            print(json.dumps({"image": record["file_name"], "faces": faces}), file=file)
    return path


def weak_detector(record):
    """It never finds a far turn or dark skin in dim light, and misses dim light in one scene of three."""
    is_dim = condition(record) == ("light.intensity", "0.1") and record["audit"]["scene"] % 3 == 0
    return (
        None if is_dim or condition(record) in (("pose.yaw_deg", "60"), ("skin.tone,light.intensity", "1,0.1")) else {}
    )


def test_a_detectors_weaknesses_are_ranked(audit, tmp_path, capsys):
    path = write_predictions(audit, tmp_path / "found.jsonl", weak_detector)
    assert main(["evaluate", f"out={tmp_path / 'out'}", f"data={audit.folder}", f"predictions={path}"]) == 0
    metrics = json.loads((tmp_path / "out/metrics.json").read_bytes())["audit"]
    assert (metrics["scenes"], metrics["people"], set(metrics) & {"landmarks", "recognition"}) == (12, PEOPLE, set())
    found = metrics["detection"]
    assert [
        (row["factor"], row["found"]["change"]["value"], row["lost"], row["hurts"]) for row in found["ranking"]
    ] == [
        ("pose.yaw_deg", -1, 12, True),
        ("light.intensity", -0.3333, 4, False),
        ("skin.tone", 0, 0, False),
    ]
    assert [(row["level"], row["best_level"], row["gap"]["value"]) for row in found["ranking"][:1]] == [
        ("60", "20", -1)
    ]
    assert [(gap["level"], gap["value"]) for gap in found["gaps"]["skin.tone,light.intensity"]] == [
        ("0.1", -1),
        ("1", 0),
    ]
    page, printed = (tmp_path / "out/report.html").read_text("utf-8"), capsys.readouterr().out
    for words in (
        "What hurts detection most is yaw (60°: down to 0.0%).",
        "going from skin tone 0 to 1 changes it by -100.0%",
    ):
        assert words in printed and words in page
    for words in (
        "Yaw: 12 flips, of which 4 are shown",
        "Light level: 4 flips<",
        "by skin tone × light level",
        "not race",
    ):
        assert words in page
    assert page.count(".png</span>") == 16
    assert page.count('class="chart small"') == 3 and page.count("<image ") == 16


@pytest.mark.usefixtures("no_charts")
def test_a_landmark_model_is_audited_on_the_true_faces(audit, tmp_path):
    records = {audit.sample(record)["image"].tobytes(): record for record in audit.records()}

    class Drifting:
        """Its error is 2% of the eye distance, and 10% in a far turn."""

        def place_landmarks(self, image, faces):
            record = records[image.tobytes()]
            true, error = record["faces"][0], 0.1 if condition(record) == ("pose.yaw_deg", "60") else 0.02
            placed = np.add([*true["outline"], *true["landmarks"][17:]], (error * true["box"][2] / 2.4, 0))
            return [replace(faces[0], points=true["points"], landmarks=tuple(map(tuple, placed)))]

    metrics = facewright.evaluate(tmp_path, audit.folder, model=Drifting())
    worst = metrics["audit"]["landmarks"]["ranking"][0]
    assert (worst["factor"], worst["level"], worst["lost"], worst["hurts"]) == ("pose.yaw_deg", "60", 12, True)
    assert list(worst["landmark_error"]["change"].values()) == pytest.approx([0.08] * 3, abs=0.001)
    assert "detection" not in metrics["audit"]


@pytest.mark.usefixtures("no_charts")
def test_an_embedder_is_enrolled_with_the_same_skin_that_it_is_shown(audit, tmp_path):
    def vector(record):
        """Each skin has vectors of its own, and in a far turn everyone looks like the next person."""
        factor, level = condition(record)
        person = (record["audit"]["scene"] // 2 + ((factor, level) == ("pose.yaw_deg", "60"))) % PEOPLE
        return np.eye(3 * PEOPLE)[person + PEOPLE * (1 + int(level[0]) if factor.startswith("skin") else 0)]

    path = write_predictions(audit, tmp_path / "found.jsonl", lambda record: {"embedding": vector(record).tolist()})
    found = facewright.evaluate(tmp_path / "file", audit.folder, predictions=path)["audit"]["recognition"]
    shares = {factor: [row["recognised"]["value"] for row in rows] for factor, rows in found["factors"].items()}
    assert shares == {
        "skin.tone": [1, 1],
        "pose.yaw_deg": [1, 0],
        "light.intensity": [1, 1],
        "skin.tone,light.intensity": [1] * 4,
    }
    assert found["ranking"][0]["margin"]["change"]["value"] == -2

    vectors = {audit.sample(record)["image"].tobytes(): vector(record) for record in audit.records()}

    class Embedder:
        def embed(self, image, faces):
            assert len(faces[0].points) == 14
            return vectors[image.tobytes()][None]

    assert facewright.evaluate(tmp_path / "object", audit.folder, model=Embedder())["audit"]["recognition"] == found


@pytest.mark.usefixtures("no_charts")
def test_a_cut_audit_with_any_text_in_its_labels(audit, tmp_path):
    text, records = "<img src=x onerror=alert(1)>", list(audit.records())[:16]
    for record in records:
        record["faces"][0]["head"] = text
        if condition(record)[0] == "pose.yaw_deg":
            record["audit"] |= {"factor": text, "level": text + record["audit"]["level"]}
    folder = shutil.copytree(audit.folder, tmp_path / "edited")
    (folder / "manifest.json").write_text(json.dumps(audit.manifest | {"count": len(records)}))
    (folder / "metadata.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    path = tmp_path / "found.jsonl"
    write_predictions(facewright.StoredDataset(folder), path, lambda own: None if text in condition(own) else {})
    found = facewright.evaluate(tmp_path / "out", folder, predictions=path)["audit"]["detection"]
    assert {row["factor"]: row["pairs"] for row in found["ranking"]} == {text: 2, "skin.tone": 2, "light.intensity": 1}
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "<img" not in page and page.count("&lt;img src=x") > 5

    del records[3]["audit"]
    (folder / "metadata.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    with pytest.raises(InputError, match=r"000003\.png: its line has no `audit`"):
        facewright.evaluate(tmp_path / "out", folder, predictions=path)


@pytest.mark.usefixtures("no_charts")
def test_a_factor_that_changes_no_pixel_is_not_called_harmless(tmp_path):
    factors = "audit.only=[glasses.dark,effects.blur_px]", "audit.factors.glasses.dark=[1]", "count=6", "jobs=1"
    facewright.render(tmp_path / "bare", "task=audit", *factors, "camera.width=40", "camera.height=40")
    found = facewright.evaluate(tmp_path / "out", tmp_path / "bare", predictions=lambda _: [])["audit"]
    assert found["inert"] == ["glasses.dark"] and list(found["detection"]["factors"]) == ["effects.blur_px"]
    assert "were not tested: glasses.dark" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("kind", "bounds", "verdict"),
    [
        ("share", (-0.9, -0.1), "unclear, as the worst of 8 levels"),
        ("error", (0.1, 0.9), "unclear, as the worst of 8 levels"),
        ("share", (-0.9, 0.1), "unclear"),
        ("error", (-0.9, -0.1), "unclear"),
    ],
)
def test_a_verdict_says_why_an_interval_without_0_is_not_enough(kind, bounds, verdict):
    change = {"value": sum(bounds) / 2, "low": bounds[0], "high": bounds[1]}
    row = {"factor": "a.b", "level": "1", "x": {"value": 0.5, "change": change}, "gap": change}
    metrics = {"ranking": [row | {"hurts": False, "lost": 1, "pairs": 2}], "factors": {"a.b": [row] * 8}}
    assert ranking(Task("", "", "", Measure("x", "", np.zeros((1, 1)), kind)), metrics).rows[0][-1] == verdict
