"""The format of model files: its names, the upgrade from version 1, and its refusals."""

import json
import subprocess
import sys
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from facewright.core.errors import InputError
from facewright.models import archive, version1
from facewright.models.cascade.stages import default_stages
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.detector import Detector
from facewright.models.identification.identifier import Identifier
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.protocols import FaceDetector
from facewright.models.stored import FORMS, import_all_models, stored

HERE = Path(__file__).parent
OLD = HERE / "version1"


def header(path):
    with np.load(path) as entries:
        return json.loads(entries["header"].item())


def edited(source, target, change):
    tree = header(source)
    change(tree["value"])
    with np.load(source) as entries:
        np.savez(target, **{**entries, "header": np.bytes_(json.dumps(tree))})
    return target


def test_the_names_in_files_are_pinned():
    """`names.json` may gain a kind or an entry. To change or remove one takes a new version and an upgrade."""
    import_all_models()
    names = {form.kind: sorted(form.entries) for cls, form in FORMS.items() if cls.__module__.startswith("facewright.")}
    assert names == json.loads((HERE / "names.json").read_bytes())


@stored("test_box_detector", "weights", side="side_px")
@dataclass(frozen=True)
class BoxDetector:
    weights: np.ndarray
    side_px: int

    def detect(self, image, *, min_face=40, threshold=0):
        return []


def test_a_new_kind_needs_only_its_class_and_its_fields_do_not_name_the_entries(tmp_path):
    archive.save(BoxDetector(np.arange(3), 7), path := tmp_path / "new.npz")
    value = {"@kind": "test_box_detector", "weights": {"array": "weights"}, "side": 7}
    assert header(path) == {"format": "facewright", "version": 2, "value": value}
    assert archive.kind_in(path) == "test_box_detector" and archive.load(FaceDetector, path).side_px == 7
    replace(Identifier.load(OLD / "identifier.npz"), detector=BoxDetector(np.arange(3), 9)).save(path)
    assert Identifier.load(path).detector.side_px == 9
    with pytest.raises(InputError, match="holds the identifier, not the detector"):
        archive.load(FaceDetector, path)


def test_a_kind_is_found_before_its_module_is_imported():
    code = "import sys, pathlib; from facewright.models import archive; archive.load(object, pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", code, OLD / "detector.npz"], check=True)


@dataclass(frozen=True)
class Result:
    kind: str
    fit: Linear | None


def test_only_what_is_outside_a_model_may_go_undeclared(tmp_path):
    archive.save(Result("mine", Linear(np.ones((1, 2)), np.zeros(1))), path := tmp_path / "result.npz")
    assert archive.load(Result, path).kind == "mine" and archive.load(Result, path).fit.weights.tolist() == [[1, 1]]
    with pytest.raises(TypeError, match="Result is part of a model"):
        archive.save(BoxDetector(Result("mine", None), 1), path)
    with pytest.raises(TypeError, match="each field of Result"):
        stored("test_result", "kind", "classifier")(Result)
    with pytest.raises(TypeError, match="already belongs to Linear"):
        stored("linear", "kind", "fit")(Result)


@pytest.mark.parametrize("kind", [Detector, Identifier])
def test_the_upgrade_fills_every_entry_and_changes_nothing_in_place(kind, tmp_path):
    def without_arrays(tree):
        if isinstance(tree, dict):
            return {key: without_arrays(item) for key, item in tree.items() if key != "array" and item is not None}
        return [without_arrays(item) for item in tree] if isinstance(tree, list) else tree

    old = header(path := OLD / f"{kind.__name__.lower()}.npz")["value"]
    upgraded = version1.upgrade(given := deepcopy(old))
    kind.load(path).save(tmp_path / "new.npz")
    assert given == old and without_arrays(upgraded) == without_arrays(header(tmp_path / "new.npz")["value"])


def test_a_version_1_detector_without_a_critic_or_a_refiner(tmp_path):
    path = edited(OLD / "detector.npz", tmp_path / "bare.npz", lambda value: value.update(critic=None, refiner=None))
    stages = Detector.load(path).cascade.stages
    assert stages[:4] == default_stages()[:4] and stages[4].margin == 0.3
    assert [type(stage).__name__ for stage in stages[5:]] == ["SuppressionStage", "RescoringStage", "SuppressionStage"]


def test_a_version_1_identifier_with_and_without_its_photos(tmp_path):
    assert Identifier.load(OLD / "identifier.npz").photos is None
    photo = np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8)
    arrays, tree = vars(PhotoHashes.of(photo, (8, 8, 40, 40))), header(OLD / "identifier.npz")
    tree["value"]["photos"] = {"class": "PhotoHashes", **{name: {"array": name} for name in arrays}}
    with np.load(OLD / "identifier.npz") as entries:
        np.savez(tmp_path / "old.npz", **{**entries, **arrays, "header": np.bytes_(json.dumps(tree))})
    assert photo in Identifier.load(tmp_path / "old.npz").photos


@stored("hierarchies", "hierarchies", "images", "points", "scores")
@dataclass(frozen=True)
class Hierarchies:
    """Release 0.1.0 fitted every machine under every combiner, and saved them with their scores."""

    hierarchies: tuple[Hierarchy, ...]
    images: np.ndarray
    points: np.ndarray
    scores: np.ndarray


def test_every_version_1_machine_and_combiner_gives_its_old_scores():
    old = archive.load(Hierarchies, OLD / "hierarchies.npz")
    assert len(old.hierarchies) == 21
    scores = [hierarchy.scores(hierarchy.features.maps(old.images), old.points) for hierarchy in old.hierarchies]
    np.testing.assert_allclose(scores, old.scores, atol=0.02)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda cascade: cascade.update(extra=1), "extra, which a newer Facewright"),
        (lambda cascade: cascade["stages"].append({"@kind": "tracking_stage"}), "tracking_stage .* newer Facewright"),
        (lambda cascade: cascade["stages"].append(cascade["window"]), "window in a place"),
        (lambda cascade: cascade["stages"].reverse(), "in that order"),
        (lambda cascade: cascade.update(scanner=None), "scanner is missing"),
        (lambda cascade: cascade["scanner"].update(levels_per_octave=-1), "levels to an octave"),
    ],
)
def test_a_tree_that_does_not_fit_is_refused(tmp_path, change, cause):
    Detector.load(OLD / "detector.npz").save(tmp_path / "good.npz")
    with pytest.raises(InputError, match=f"bad.npz.*{cause}"):
        Detector.load(edited(tmp_path / "good.npz", tmp_path / "bad.npz", lambda value: change(value["cascade"])))
