import copy
import json

import pytest

from facewright import InputError
from facewright.train.evaluation.coco import read_coco

COCO = {
    "images": [{"id": 1, "file_name": "a b/é.jpg", "width": 90, "height": 60}, {"id": 2, "file_name": "empty.jpg"}],
    "categories": [{"id": 3, "name": "car"}, {"id": 7, "name": "Face", "keypoints": ["left_eye", "right_eye", "chin"]}],
    "annotations": [
        {"image_id": 1, "category_id": 7, "bbox": [8, 8, 24, 24], "keypoints": [25, 20, 2, 15, 20, 1, 0, 0, 0]},
        {"image_id": 1, "category_id": 7, "bbox": [50, 0, 40, 40], "iscrowd": 1},
        {"image_id": 1, "category_id": 7, "bbox": [0, 50, 9, 9], "ignore": True},
        {"image_id": 2, "category_id": 3, "bbox": [0, 0, 9, 9]},
    ],
}


@pytest.fixture
def read(tmp_path):
    (tmp_path / "val2017").mkdir()
    (tmp_path / "val2017/empty.jpg").touch()
    (tmp_path / "annotations").mkdir()

    def written(change=lambda coco: None, encoding="utf-8", **options):
        change(coco := copy.deepcopy(COCO))
        (path := tmp_path / "annotations/faces_val2017.json").write_text(json.dumps(coco, ensure_ascii=False), encoding)
        return read_coco(path, **options)

    return written


def test_faces_crowds_and_other_things(read, tmp_path):
    first, second = read()
    (label,) = first.labels
    assert (first.path, first.size) == (tmp_path / "val2017/a b/é.jpg", (90, 60))
    assert (label.box, label.points, label.eyes_px) == (
        (8, 8, 24, 24),
        {"left_eye": (25, 20), "right_eye": (15, 20)},
        10,
    )
    assert first.ignored == [(50, 0, 40, 40), (0, 50, 9, 9)] and not second.labels
    assert [len(photo.labels) for photo in read(category="car")] == [0, 1]


@pytest.mark.parametrize(
    "change",
    [
        lambda coco: coco["images"][0].update(id="1", width="90", height=60.0, file_name="a b\\é.jpg"),
        lambda coco: coco["annotations"][0].update(image_id=1.0, bbox=["8", "8", "24", "24"], iscrowd="0", ignore=None),
        lambda coco: coco["annotations"][0].pop("bbox"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_spellings_mean_the_same(read, change, encoding):
    assert read(change, encoding) == read()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda coco: coco.pop("annotations"), "not a COCO file"),
        (lambda coco: coco["annotations"][1].pop("bbox"), r"annotations\[1\] has no bbox"),
        (lambda coco: coco["annotations"][0].update(bbox=[1, 2, 3]), r"not \[x, y, width, height\]"),
        (lambda coco: coco["annotations"][0].update(bbox=[1, 2, 3, float("nan")]), "not a number"),
        (lambda coco: coco["annotations"][0].update(image_id=5), "no image has the id 5"),
        (lambda coco: coco["annotations"][0].update(category_id=5), "no category has the id 5"),
        (lambda coco: coco["annotations"][0].update(keypoints=[1, 2]), "2 numbers for the 3 keypoints"),
        (lambda coco: coco["images"][1].update(id=1), "another image has the id 1"),
        (lambda coco: coco["images"].pop() and coco["annotations"].pop(), "images.path=DIR"),
        (lambda coco: coco["categories"][1].update(name="visage"), "category= one of car, visage"),
    ],
)
def test_refusals_name_the_file_and_the_place(read, change, message):
    with pytest.raises(InputError, match=f"faces_val2017.json.*{message}"):
        read(change)
