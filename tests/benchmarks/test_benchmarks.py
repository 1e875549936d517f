"""The three benchmarks in the layouts that users download, with models whose answers are known."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.io import savemat

import facewright
from facewright import Face, InputError
from facewright.cli import main
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import write_image

POINTS = dict.fromkeys(POINT_NAMES, (0.0, 0.0))
SHAPE = np.column_stack([np.arange(68) * 10 / 9, np.arange(68) % 5]) + 20.0  # the eyes' corners are 10 px apart


class Scripted:
    """Gives the faces that are listed for an image's grey level."""

    def __init__(self, faces):
        self.faces = faces

    def detect(self, image, *, min_face=40, threshold=0):
        return [replace(face, points=POINTS) for face in self.faces.get(int(image.flat[0]), [])]

    def place_landmarks(self, image, faces):
        return list(faces)


class ByAngle:
    """Embeds a face as the direction that its image's grey level gives in degrees."""

    def embed(self, image, faces):
        angle = np.radians(float(image.flat[0]))
        return np.array([[np.cos(angle), np.sin(angle)]] * len(faces), np.float32)


def photo(path, level):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_image(path, np.full((120, 120), level, np.uint8))


def cells(items):
    column = np.empty((len(items), 1), object)
    for row, item in enumerate(items):
        column[row, 0] = item
    return column


@pytest.fixture
def wider(tmp_path):
    """a has an easy face and a hard one, b none, and c an easy one."""
    folder = tmp_path / "wider"
    for level, name in enumerate("abc"):
        photo(folder / f"WIDER_val/images/0--Parade/{name}.jpg", 50 * level)
    (folder / "wider_face_split").mkdir()
    lines = ["0--Parade/a.jpg", "2", "10 10 40 40 0 0 0 0 0 0 ", "80 80 10 10 2 0 0 0 0 0 "]
    lines += ["0--Parade/b.jpg", "0", "0 0 0 0 0 0 0 0 0 0 ", "0--Parade/c.jpg", "1", "20 20 40 40 0 0 0 0 0 0 "]
    (folder / "wider_face_split/wider_face_val_bbx_gt.txt").write_text("\r\n".join(lines), "utf-8-sig")
    (tables := folder / "eval_tools/ground_truth").mkdir(parents=True)
    for level, first in {"easy": [1], "medium": [1], "hard": [1, 2]}.items():
        faces = cells([np.array(each, np.int32).reshape(-1, 1) for each in (first, [], [1])])
        savemat(tables / f"wider_{level}_val.mat", {"file_list": cells([cells("abc")]), "gt_list": cells([faces])})
    return folder


def wider_detector(stretch=1):
    """By score: a hit, the hard face, a false alarm, a repeat, and a hit."""
    rows = {0: [(10, 10, 40, 5), (80, 80, 10, 4), (10, 10, 40, 2)], 50: [(0, 0, 30, 3)], 100: [(20, 20, 40, 1)]}
    return Scripted({k: [Face((x, y, stretch * s, stretch * s), p) for x, y, s, p in own] for k, own in rows.items()})


@pytest.mark.parametrize("entry", ["", "WIDER_val", "wider_face_split/wider_face_val_bbx_gt.txt"])
def test_wider_counts_a_face_outside_a_level_as_neither_right_nor_wrong(tmp_path, wider, entry):
    metrics = facewright.evaluate(tmp_path / "out", wider / entry, model=wider_detector())["wider"]
    assert (metrics["images"], metrics["faces"]) == (3, 3)
    assert metrics["easy"] == metrics["easy_strict"] == pytest.approx((1 + 2 / 4) / 2)
    assert metrics["hard"] == pytest.approx((1 + 1 + 3 / 5) / 3, abs=1e-4)


def test_only_the_strict_figures_mind_a_style_of_box(tmp_path, wider):
    metrics = facewright.evaluate(tmp_path / "out", wider, model=wider_detector(stretch=1.5))["wider"]
    assert (metrics["easy"], metrics["easy_strict"]) == (0.75, 0)


def test_without_its_levels_wider_is_scored_whole(tmp_path, wider):
    for table in wider.rglob("*.mat"):
        table.unlink()
    metrics = facewright.evaluate(tmp_path / "out", wider, model=wider_detector())["wider"]
    assert metrics["all"] == pytest.approx((1 + 1 + 3 / 5) / 3, abs=1e-4)
    assert "easy" not in metrics


def test_a_cut_wider_listing_is_refused_by_its_line(tmp_path, wider, refusal):
    listing = wider / "wider_face_split/wider_face_val_bbx_gt.txt"
    listing.write_bytes(listing.read_bytes().rpartition(b"\r\n")[0])
    assert f"{listing}, from line 8" in refusal("evaluate", f"out={tmp_path / 'out'}", f"data={wider}")


def write_pts(path, points):
    path.write_text(
        f"version: 1\nn_points:  {len(points)}\n{{\n" + "".join(f"{x + 0.5} {y + 0.5}\n" for x, y in points) + "}"
    )


def test_300w_scores_the_nearest_face_by_its_outline_and_caps_a_miss(tmp_path):
    def face(points, **more):
        return Face((0, 0, 90, 90), 1, landmarks=tuple(map(tuple, points)), **more)

    true = SHAPE * (1, 0)
    for level, name in enumerate(("helen/1", "ibug/image_092 _01", "ibug/3")):
        photo(tmp_path / f"300W/{name}.png", level)
        write_pts(tmp_path / f"300W/{name}.pts", true)
    off_skin = np.vstack([true[:17] + 9, true[17:]])
    faces = {
        0: [face(true + 50), face(true + np.array([0, 0.5]))],
        1: [face(off_skin, outline=tuple(map(tuple, true[:17])))],
    }
    metrics = facewright.evaluate(tmp_path / "out", tmp_path / "300W", model=Scripted(faces))["300w"]
    assert (metrics["faces"], metrics["missed"]) == (3, 1)
    assert metrics["error"] == pytest.approx((5 + 0 + 25) / 3)
    assert metrics["over_10"] == pytest.approx(1 / 3, abs=1e-4)


def test_a_pts_file_of_another_scheme_is_refused(tmp_path, refusal):
    photo(tmp_path / "set/a.png", 0)
    write_pts(tmp_path / "set/a.pts", SHAPE[:39])
    assert "a.pts: it has 39 points" in refusal("evaluate", f"out={tmp_path / 'out'}", f"data={tmp_path / 'set'}")


def test_the_shipped_detector_is_scored_on_rendered_pts_files(tmp_path, capsys):
    for index, sample in enumerate(facewright.faces("count=6", "pose=frontal", "occluders=none")):
        write_image(tmp_path / f"{index}.png", sample["image"])
        write_pts(tmp_path / f"{index}.pts", sample["faces"][0]["outline"] + sample["faces"][0]["landmarks"][17:])
    assert main(["evaluate", f"out={tmp_path / 'out'}", f"data={tmp_path}"]) == 0
    assert "300-W error" in capsys.readouterr().out
    assert json.loads((tmp_path / "out/metrics.json").read_text())["300w"]["error"] < 3
    assert "The largest landmark errors" in (tmp_path / "out/report.html").read_text()


@pytest.fixture
def lfw(tmp_path):
    """Two folds. A's photos are 10° apart and B's 30°; A and B are 20° apart, and B and C 60°."""
    for name, level in {"A_0001": 0, "A_0002": 10, "B_0001": 20, "B_0002": 50, "C_0001": 80}.items():
        photo(tmp_path / f"LFW/lfw_funneled/{name[0]}/{name}.png", level)
    (tmp_path / "LFW/pairs.txt").write_text("2\t1\nA\t1\t2\nA\t1\tB\t1\nB\t1\t2\nB\t1\tC\t1\n")
    return tmp_path / "LFW"


def test_each_lfw_fold_is_judged_at_the_other_folds_threshold(tmp_path, lfw):
    from facewright.train.benchmarks import layouts
    from facewright.train.evaluation import models

    detector = Scripted(dict.fromkeys(range(256), (Face((0, 0, 90, 90), 1),)))
    metrics = layouts.read_benchmark(lfw).score(models.TestedModels(detector, ByAngle()), 1).metrics
    assert (metrics["pairs"], metrics["accuracy"]) == (4, 0.5)  # each fold alone could be judged without an error


def test_lfw_needs_an_embedder_and_all_its_pairs(tmp_path, lfw):
    with pytest.raises(InputError, match="LFW tests an embedding network"):
        facewright.evaluate(tmp_path / "out", lfw)
    (lfw / "pairs.txt").write_text("2\t1\nA\t1\t2\n")
    with pytest.raises(InputError, match="promises 4 pairs, but it has 1"):
        facewright.evaluate(tmp_path / "out", lfw / "pairs.txt", model=ByAngle())
    assert not (tmp_path / "out").exists()


def written(path, faces):
    """A file of predictions with the `faces` of each image, by its name."""
    path.write_text("".join(json.dumps({"image": name, "faces": own}) + "\n" for name, own in faces.items()))
    return path


def test_predictions_are_scored_on_wider(tmp_path, wider):
    own = wider_detector(stretch=1.5).faces.values()
    faces = {
        f"{name}.jpg": [{"box": f.box, "score": f.score - 9} for f in each]
        for name, each in zip("abc", own, strict=True)
    }
    metrics = facewright.evaluate(tmp_path / "out", wider, predictions=written(tmp_path / "found.jsonl", faces))
    assert (metrics["wider"]["easy"], metrics["wider"]["easy_strict"], metrics["unpredicted"]) == (0.75, 0, [])


def test_predictions_are_scored_on_300w_only_by_their_own_landmarks(tmp_path):
    for name in ("helen/1", "ibug/1"):
        photo(tmp_path / f"300W/{name}.png", 0)
        write_pts(tmp_path / f"300W/{name}.pts", SHAPE * (1, 0))
    face, path = {"box": [0, 0, 90, 90], "score": 1}, tmp_path / "found.jsonl"
    placed = face | {"landmarks": (SHAPE * (1, 0) + (0, 0.5)).tolist()}
    metrics = facewright.evaluate(
        tmp_path / "out", tmp_path / "300W", predictions=written(path, {"ibug/1.png": [placed]})
    )
    assert metrics["300w"]["error"] == (5 + 25) / 2 and metrics["unpredicted"] == [str(tmp_path / "300W/helen/1.png")]
    for faces, message in (({"ibug/1.png": [face]}, "no face has 68 landmarks"), ({"1.png": []}, "more of its path")):
        with pytest.raises(InputError, match=message):
            facewright.evaluate(tmp_path / "out", tmp_path / "300W", predictions=written(path, faces))


def test_a_function_is_scored_on_lfw(tmp_path, lfw):
    def embed(image):
        return [{"box": [0, 0, 90, 90], "score": 1, "embedding": 7 * ByAngle().embed(image, [None])[0]}]

    metrics = facewright.evaluate(tmp_path / "out", lfw, predictions=embed)["lfw"]
    assert (metrics["pairs"], metrics["accuracy"]) == (4, 0.5)
    assert metrics["threshold"] in (round(np.cos(np.radians(angle)), 4) for angle in (20, 60))
