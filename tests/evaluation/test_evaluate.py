import json
import shutil
import unicodedata
from dataclasses import replace

import pytest

import facewright
from facewright.cli import main
from facewright.media.images import write_image

ENROLLED = "heads.seed=1001", "heads.count=10", "shape.age=20..60", "skin.tone=0.35", "skin.redness=0.5"
BARE = [
    f"{group}.chance=0"
    for group in ("hair", "makeup", "facial_hair", "glasses", "hats", "masks", "headphones", "earrings", "occluders")
]
SCENE = "heads.images=1", "hair.color=0.7", "pose.yaw_deg=-20..20", "camera.grey=true", "jobs=1"


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """Two new renders of each person whom `trained` knows."""
    folder = tmp_path_factory.mktemp("known") / "faces"
    facewright.render(folder, "count=20", *ENROLLED, *BARE, *SCENE)
    return folder


@pytest.fixture(scope="module")
def coco(dataset):
    facewright.export(dataset, "coco", dataset.parent / "coco")
    return dataset.parent / "coco/annotations/train.json"


def test_a_dataset_and_its_export_score_alike(trained, dataset, coco, tmp_path):
    first, second = (
        facewright.evaluate(tmp_path, data, "min_face=40", "threshold=-0.5", model=trained / "identifier.npz")
        for data in (dataset, coco.parent.parent)
    )
    assert json.loads((tmp_path / "metrics.json").read_bytes()) == second
    assert first["detection"]["ap"] > 0.9 and first["identification"]["accuracy"] > 0.7
    for key in ("ap", "recall", "false_alarms", "point_error", "yaw_error_deg"):
        assert second["detection"][key] == pytest.approx(first["detection"][key], abs=2e-3)
    assert second["identification"]["confusion"] == first["identification"]["confusion"]
    assert sum(map(sum, first["identification"]["by_yaw_and_light"]["counts"])) == 20


def test_unlabelled_faces_are_false_alarms_unless_ignored(coco, tmp_path):
    labels, found = json.loads(coco.read_bytes()), {}
    labels["images"], faces = labels["images"][:4], labels["annotations"][:4]
    faces = [{key: face[key] for key in ("image_id", "category_id", "bbox")} for face in faces]
    crowds = [face | {"iscrowd": 1, "bbox": [0, 0, 128, 128]} for face in faces[2:]]
    for name, annotations in {"dropped": faces[:2], "crowds": faces[:2] + crowds, "none": []}.items():
        (tmp_path / "truth.json").write_text(json.dumps(labels | {"annotations": annotations}))
        scored = facewright.evaluate(tmp_path / name, tmp_path / "truth.json", f"images.path={coco.parent.parent}")
        found[name] = [scored["detection"][key] for key in ("faces", "recall", "false_alarms", "point_error")]
    assert found == {"dropped": [2, 1, 2, None], "crowds": [2, 1, 0, None], "none": [0, None, 4, None]}


def test_folders_of_people_score_as_identify_names_them(trained, dataset, tmp_path, capsys):
    identifier = facewright.Identifier.load(trained / "identifier.npz")
    renamed = {identifier.names[0]: "Zoë", identifier.names[1]: "somebody else"}
    identifier = replace(identifier, names=("Zoë", *identifier.names[1:]))
    identifier.save(model := tmp_path / "a, [b].npz")
    right = []
    for number, sample in enumerate(facewright.StoredDataset(dataset)):
        name = renamed.get(head := sample["faces"][0]["head"], head)
        (folder := tmp_path / "people" / unicodedata.normalize("NFD", name)).mkdir(parents=True, exist_ok=True)
        write_image(folder / f"{number}.png", sample["image"])
        faces = identifier.identify(sample["image"], threshold=-0.5)
        right += [bool(faces) and faces[0].name == name] if name in identifier.names else []
    (folder / "broken.jpg").write_text("no image")
    (folder / "._broken.jpg").touch()

    status = main(["evaluate", f"out={tmp_path / 'out'}", f"model={model}", f"data={folder.parent}", "threshold=-0.5"])
    metrics, output = json.loads((tmp_path / "out/metrics.json").read_bytes()), capsys.readouterr()
    assert status == 1 and "broken.jpg: not an image" in output.err and len(metrics["unreadable"]) == 1
    assert "Rank-1 accuracy" in output.out and "ap" not in metrics["detection"]
    named = metrics["identification"]
    assert (named["faces"], named["people"], named["strangers"]) == (18, 9, 2)
    assert 0 < named["named_right"] == pytest.approx(sum(right) / 18, abs=1e-4)


def test_a_sweep_compares_models(trained, dataset, tmp_path):
    assert main(["evaluate", "-m", f"out={tmp_path}", f"model=null,{trained / 'detector.npz'}", f"data={dataset}"]) == 0
    models = [json.loads((tmp_path / run / "metrics.json").read_bytes())["model"] for run in "01"]
    assert models == [None, str(trained / "detector.npz")]
    assert "detection.ap" in (tmp_path / "comparison.csv").read_text()


def test_refusals(trained, dataset, coco, tmp_path, refusal):
    out, identifier = f"out={tmp_path / 'out'}", f"model={trained / 'identifier.npz'}"
    (tmp_path / "set/probe/builtin-s1001-0000").mkdir(parents=True)
    cases = {
        "data=PATH": [],
        "no such file or folder": [f"data={tmp_path / 'nothing'}"],
        "not a COCO file": [f"data={trained / 'detector.npz'}"],
        "not a Facewright model": [f"data={dataset}", f"model={coco}"],
        "choose split= from train": [f"data={dataset}", "split=test"],
        "min_face=2: expected a number from 8": [f"data={dataset}", "min_face=2"],
        "expected a number": [f"data={dataset}", "threshold=high"],
        "holds no images": [f"data={tmp_path / 'set'}"],
        "one folder down": [f"data={tmp_path / 'set'}", identifier],
    }
    for message, overrides in cases.items():
        assert message in refusal("evaluate", out, *overrides)
    assert not (tmp_path / "out").exists()

    (tmp_path / "out").mkdir()
    earlier = shutil.copy(trained / "metrics.json", tmp_path / "out/metrics.json").read_bytes()
    assert "holds other work" in refusal("evaluate", out, f"data={dataset}")
    assert (tmp_path / "out/metrics.json").read_bytes() == earlier


def test_a_damaged_image_of_a_dataset_is_reported_and_the_rest_count(dataset, tmp_path):
    copy = shutil.copytree(dataset, tmp_path / "faces")
    (copy / "images/000/000003.png").write_bytes(b"no")
    metrics = facewright.evaluate(tmp_path / "out", copy, "jobs=1")
    assert metrics["detection"]["faces"] == 19 and "000003.png" in metrics["unreadable"][0]


def test_a_face_below_the_threshold_is_not_named(trained, dataset, tmp_path):
    settings = "threshold=9", "name_threshold=-9"
    metrics = facewright.evaluate(tmp_path, dataset, *settings, model=trained / "identifier.npz")["identification"]
    assert metrics["accuracy"] > 0.7 and metrics["named_right"] == 0
