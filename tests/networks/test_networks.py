"""Tiny networks on easy scenes, which learn enough in seconds to show that labels, losses and decoding agree."""

import json
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

import facewright
from facewright.cli import main
from facewright.media.images import write_image

onnx = pytest.importorskip("onnx", reason="training networks needs the extra `networks`")
torch = pytest.importorskip("torch", reason="training networks needs the extra `networks`")

from facewright.train.networks.loop import Trainer  # noqa: E402

MILD = [f"network.augment.{key}=0" for key in ("occluder", "overlay", "blur", "jpeg", "background")]
SMALL = "negatives.count=4", "network.batch=32", "jobs=1", *MILD
RECIPES = {
    "detector": (
        *("count=120", "test.count=20", "network.samples=12000", "network.side_px=64", "network.largest_px=40"),
        *("network.widths=[8,16,32]", "network.blocks=[0,0,1]", "camera.width=128", "camera.height=128"),
        *("camera.face_size=0.1..0.35", "crowd.faces=1..4", "pose.extra_yaw_deg=0", "network.decoys=0.2"),
        *("test.camera.face_size=0.2..0.4", "test.crowd.faces=2", "test.pose.extra_yaw_deg=0"),
        *("background=none", "test.background=none"),
    ),
    "landmarks": (
        *("count=400", "test.count=30", "network.samples=9000", "network.side_px=48", "network.box_px=32"),
        *("network.widths=[16,32]", "network.blocks=[0,1]", "camera.width=80", "camera.height=80"),
    ),
    "embedding": (
        *("count=720", "heads.images=12", "redraw.every=12", "test.count=96", "test.heads.images=6"),
        *("test.redraw.every=6", "network.samples=7000", "network.side_px=32", "network.widths=[16,32]"),
        *("network.blocks=[0,1]", "network.dimensions=32", "camera.width=64", "camera.height=64"),
    ),
}
TINY = "network=landmarks", *SMALL, *RECIPES["landmarks"], "count=24", "test.count=4", "network.samples=320"


@pytest.fixture(scope="session")
def network(made_once):
    """Gives the ONNX file of a kind of network."""

    def file(kind):
        folder = made_once(kind, lambda out: facewright.train_models(out, f"network={kind}", *SMALL, *RECIPES[kind]))
        return folder / f"{kind}.onnx"

    return file


def metrics_of(file):
    return json.loads(file.with_name("metrics.json").read_text())


def test_the_detector_learns_to_find_faces(network):
    assert metrics_of(network("detector"))["test_detection"]["easy_strict"] > 0.6


def test_the_landmark_network_learns_points_and_pose(network):
    assert metrics_of(network("landmarks"))["test_landmarks"]["error"] < 8  # the mean shape is off by 20
    model = facewright.load_model(network("landmarks"))
    for sample in facewright.faces("pose.yaw_deg=[-35,35]", "pose.roll_deg=[-20,20]", "light=plain", "occluders=none"):
        true = sample["faces"][0]
        (face,) = model.place_landmarks(sample["image"], [facewright.Face(tuple(true["box"]), 1)])
        assert (face.yaw_deg, face.roll_deg) == pytest.approx((true["yaw_deg"], true["roll_deg"]), abs=15)
        assert np.abs(np.subtract([*face.points.values()], [*true["points"].values()])).mean() < 2.5


def test_a_weak_landmark_network_leaves_a_found_face_its_score(network, people):
    photo, weak = facewright.read_image(people / "Ada/front.jpg"), facewright.load_detector(None, network("landmarks"))
    (rough,), (face,) = weak.without_refinement().detect(photo), weak.detect(photo)
    assert rough.score <= face.score < facewright.Detector.load().detect(photo)[0].score


def test_the_embedding_learns_to_tell_people_apart(network):
    assert metrics_of(network("embedding"))["test_verification"]["accuracy"] > 0.7


@pytest.mark.parametrize("kind", RECIPES)
def test_a_file_describes_itself_and_runs_in_plain_onnx_runtime(network, kind):
    session = onnxruntime.InferenceSession(network(kind))
    header = json.loads(session.get_modelmeta().custom_metadata_map["facewright"])
    height, width = [header["side_px"]] * 2 if "side_px" in header else (65, 130)
    outputs = session.run(None, {"image": np.zeros((5, height, width, 3), np.uint8)})
    assert header["kind"] == kind
    assert all(len(output) == 5 and np.isfinite(output).all() for output in outputs)
    assert metrics_of(network(kind))["network"]["onnx_difference"] < 1e-4
    assert "Learning curves" in network(kind).with_name("report.html").read_text()


def test_detect_takes_all_three_files_without_pytorch(network, people):
    script = "import sys; sys.modules.update(torch=None, onnx=None); from facewright.cli import main; sys.exit(main())"
    options = "--detector", network("detector"), "--landmarks", network("landmarks"), "--embedder", network("embedding")
    command = [sys.executable, "-c", script, "detect", people / "Ada/front.jpg", "--json", "--embed", *options]
    face = json.loads(subprocess.run([*command, "--threshold=-0.5"], capture_output=True, check=True).stdout)["faces"][
        0
    ]
    (shipped,) = facewright.Detector.load().detect(facewright.read_image(people / "Ada/front.jpg"))
    errors = np.linalg.norm(np.subtract([*face["points"].values()], [*shipped.points.values()]), axis=1)
    assert errors.mean() < 0.12 * shipped.box[2]
    assert [len(face[key]) for key in ("face_box", "points", "landmarks", "outline")] == [4, 14, 68, 17]
    assert [len(errors) for errors in face["uncertainty"].values()] == [14, 68, 17]
    assert np.linalg.norm(face["embedding"]) == pytest.approx(1, abs=1e-4)


def test_a_gallery_carries_the_landmark_network_that_it_was_enrolled_with(tmp_path, network, people, capsys):
    few = "--set", "identifier.strangers=100", "--set", "identifier.renders=12"
    assert (
        main(["enroll", str(people), "--out", f"{tmp_path}/a.npz", "--landmarks", str(network("landmarks")), *few]) == 0
    )
    (face,) = facewright.Identifier.load(tmp_path / "a.npz").identify(facewright.read_image(people / "Grace/half.jpg"))
    assert face.candidates[0].name == "Grace"
    assert face.uncertainty


def test_another_network_is_refused_by_name(tmp_path, network, people, refusal):
    assert "embedding.onnx: holds the embedder" in refusal("detect", people, "--detector", network("embedding"))
    model = onnx.load(network("landmarks"))
    model.ClearField("metadata_props")
    onnx.save(model, tmp_path / "foreign.onnx")
    assert "foreign.onnx: an ONNX model, but not" in refusal("detect", people, "--landmarks", tmp_path / "foreign.onnx")


def test_an_interrupted_run_resumes_to_the_same_file(tmp_path, monkeypatch):
    learn, steps = Trainer._learn, []

    def interrupted(trainer, batch):
        steps.append(trainer.step)
        if len(steps) == 6:
            raise KeyboardInterrupt
        return learn(trainer, batch)

    assert main(["train", f"out={tmp_path / 'whole'}", *TINY]) == 0
    monkeypatch.setattr(Trainer, "_learn", interrupted)
    assert [main(["train", f"out={tmp_path / 'resumed'}", *TINY]) for _ in range(2)] == [130, 0]
    assert steps == [0, 1, 2, 3, 4, 5, 5, 6, 7, 8, 9]
    assert (tmp_path / "whole/landmarks.onnx").read_bytes() == (tmp_path / "resumed/landmarks.onnx").read_bytes()
    assert sum(path.stat().st_size for path in (tmp_path / "resumed/stages").glob("landmarks-[ic]*")) == 0


def test_training_tries_one_thread_and_then_all(tmp_path, monkeypatch):
    learn, threads = Trainer._learn, []

    def watched(trainer, batch):
        threads.append(torch.get_num_threads())
        return learn(trainer, batch)

    monkeypatch.setattr(Trainer, "_learn", watched)
    assert main(["train", f"out={tmp_path}", *TINY, "jobs=2"]) == 0
    assert threads[:5] == [1, 1, 1, 2, 2]


def test_a_sweep_over_datasets_is_compared_on_a_benchmark(tmp_path, capsys):
    for light in ("soft", "harsh"):
        sample = facewright.render(tmp_path / light, "count=8", "pose=frontal", f"light={light}")["train"][0]
    (tmp_path / "300W").mkdir()
    write_image(tmp_path / "300W/a.png", sample["image"])
    (tmp_path / "300W/a.pts").write_text(
        "{\n" + "\n".join(f"{x} {y}" for x, y in sample["faces"][0]["landmarks"]) + "\n}"
    )
    data = f"dataset={tmp_path / 'soft'},{tmp_path / 'harsh'}", f"benchmark={tmp_path / '300W'}"
    assert main(["train", "-m", f"out={tmp_path / 'sweep'}", *TINY, *data]) == 0
    assert "300-W error" in capsys.readouterr().out
    assert [metrics_of(tmp_path / f"sweep/{run}/landmarks.onnx")["network"]["images"] for run in "01"] == [8, 8]


def test_a_second_kind_in_the_same_folder_keeps_the_first_ones_report(tmp_path):
    first = facewright.train_models(tmp_path, *TINY)
    facewright.train_models(
        tmp_path, "network=embedding", *SMALL, *RECIPES["embedding"], "count=24", "network.samples=64"
    )
    assert json.loads((tmp_path / "landmarks-metrics.json").read_text()) == first
    assert metrics_of(tmp_path / "landmarks.onnx")["network"]["kind"] == "embedding"
    assert facewright.load_model(tmp_path / "landmarks.onnx").kind == "landmarks"


def test_a_face_of_any_size_is_found_whatever_the_smallest_is(network):
    sample = facewright.faces(
        "pose=frontal", "light=plain", "occluders=none", "background=none", "hair=none", "camera.face_size=0.4"
    )[0]
    large, detector = (
        np.kron(sample["image"], np.ones((24, 24, 1), np.uint8)),
        facewright.load_model(network("detector")),
    )
    boxes = np.divide([face.box for face in detector.detect(large, min_face=8, threshold=-0.3)], 24)
    assert np.abs(boxes - sample["faces"][0]["box"]).max(axis=1).min() < 10


def test_evaluate_runs_the_models_that_it_is_given_and_credits_no_other(tmp_path, network, refusal):
    facewright.render(tmp_path / "faces", "count=4", "pose=frontal")
    (mine := tmp_path / "Müller (2).onnx").write_bytes(network("landmarks").read_bytes())
    errors = [
        facewright.evaluate(tmp_path / "out", tmp_path / "faces", *keys)["detection"]["point_error"]
        for keys in (
            [],
            [f"landmarks={mine}"],
            [f"model={mine}"],
            [f"detector_path={network('detector')}", "threshold=-1"],
        )
    ]
    assert errors[0] != errors[1] == errors[2] != errors[3] != errors[0]
    (tmp_path / "wider_face_val_bbx_gt.txt").write_text("000/000000.png\n1\n1 1 9 9\n")
    assert "tests a detector" in refusal("evaluate", f"out={tmp_path / 'other'}", f"data={tmp_path}", f"model={mine}")


def test_a_network_learns_from_the_users_mesh(tmp_path, request):
    mesh = request.config.rootpath / "tests/formats/version1/head.glb"
    assert facewright.train_models(tmp_path, *TINY, "heads=meshes", f"heads.path={mesh}")["network"]["images"] == 24


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("labels.landmarks=false", "have no landmarks"),
        ("crowd.faces=0", "show no face"),
        ("network.blocks=[1]", "one number for each stage"),
        ("benchmark=/no/such", "no such file"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(tmp_path, refusal, override, message):
    assert message in refusal("train", f"out={tmp_path}", *TINY, override)
