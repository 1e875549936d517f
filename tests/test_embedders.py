"""A user's own ArcFace-style model, in `detect --embed` and in `enroll`."""

import json

import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import facewright
from facewright.cli import main
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import write_image
from facewright.models.face import Face
from facewright.models.networks.shipped import FOLDER, shipped_embedder
from facewright.synth.fitting.head_fit import HeadFit
from facewright.train.identification.cosine_scale import CosineScale

FIVE = {
    "right_eye": (38.2946, 51.6963),
    "left_eye": (73.5318, 51.5014),
    "nose": (56.0252, 71.7366),
    "right_mouth_corner": (41.5493, 92.3655),
    "left_mouth_corner": (70.7299, 92.2041),
}
SCENE = "heads.seed=9", "camera.width=200", "camera.height=220", "pose=frontal", "light=plain", "expression=none"
BARE = "hats=none", "masks=none", "glasses=none", "occluders=none", "effects=none"


def write_model(path, shape, first=(), dtype=np.float32, last=("Flatten",)):
    """A model that applies the steps `first`, and then gives the mean of each colour in each of 4 × 4 cells."""
    nodes, constants = [], []

    def add(operation, *values, **attributes):
        names = [f"constant{len(constants) + n}" for n in range(len(values))]
        constants.extend(numpy_helper.from_array(np.array(v, dtype), n) for v, n in zip(values, names, strict=True))
        source = nodes[-1].output[0] if nodes else "data"
        nodes.append(helper.make_node(operation, [source, *names], [f"step{len(nodes)}"], **attributes))

    if shape[-1] == 3:
        add("Transpose", perm=(0, 3, 1, 2))
    for step in first:
        add(*step)
    cell = (shape[2] if isinstance(shape[2], int) else 112) // 4
    add("AveragePool", kernel_shape=(cell, cell), strides=(cell, cell))
    for operation in last:
        add(operation)
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    ends = [helper.make_tensor_value_info(*own) for own in (("data", kind, shape), (nodes[-1].output[0], kind, None))]
    graph = helper.make_graph(nodes, "model", ends[:1], ends[1:], constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)
    return path


@pytest.mark.parametrize(
    ("shape", "first", "dtype"),
    [
        (("batch", 3, 112, 112), (), np.float32),
        ((1, 112, 112, 3), (), np.float32),
        ((1, 3, 160, 160), (), np.float16),
        (("batch", 3, "height", "width"), (), np.float32),
        ((1, 3, 112, 112), (("Sub", 127.5), ("Mul", 1 / 128)), np.float32),
        ((None, 96, 96, 3), (("Div", 127.5), ("Add", -1)), np.float32),
        ((1, 3, 112, 112), (("Sub", 0.5), ("Div", 0.5)), np.float32),
        ((1, 3, 112, 112), (("BatchNormalization", [1] * 3, [0] * 3, [127.5] * 3, [60**2] * 3),), np.float32),
    ],
)
def test_every_layout_and_range_gets_the_same_aligned_rgb_crop(tmp_path, shape, first, dtype):
    cells = np.random.default_rng(0).integers(256, size=(4, 4, 3), dtype=np.uint8)
    image = cv2.copyMakeBorder(cells.repeat(56, axis=0).repeat(56, axis=1), 30, 9, 10, 9, cv2.BORDER_REPLICATE)
    points = dict.fromkeys(POINT_NAMES, (0, 0)) | {k: (2 * x + 11, 2 * y + 31) for k, (x, y) in FIVE.items()}
    embedder = facewright.load_embedder(write_model(tmp_path / "own.onnx", shape, first, dtype))
    expected = cells.transpose(2, 0, 1).ravel() - 127.5
    vectors = embedder.embed(image, [Face((0, 0, 1, 1), 0, points=points)] * 2)
    np.testing.assert_allclose(vectors, [expected / np.linalg.norm(expected)] * 2, atol=0.01)
    assert embedder.embed(image, []).shape == (0, 48)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"shape": (1, 1, 112, 112)}, "not one square RGB image"),
        ({"shape": (1, 3, 112, 96)}, "not one square RGB image"),
        ({"shape": (8, 3, 112, 112)}, "not one square RGB image"),
        ({"shape": (1, 3, 640, 640)}, "of 16 to 512 pixels"),
        ({"shape": (1, 3, 112, 112), "last": ()}, "its first output is (1, 3, 4, 4), not a vector"),
        ({"shape": (1, 3, 112, 112), "last": ("Flatten", "Log")}, "its output is not a number"),
        ({"shape": (1, 3, 112, 112), "first": [("Mul", 0)]}, "every image the same vector"),
        (None, "not an ONNX model, or only part of one"),
    ],
)
def test_another_file_is_refused_with_the_cause(tmp_path, refusal, model, message):
    path = write_model(tmp_path / "own.onnx", **(model or {"shape": (1, 3, 112, 112)}))
    if not model:
        path.write_bytes(path.read_bytes()[:60])
    said = refusal("enroll", tmp_path, "--out", tmp_path / "team.npz", "--embedder", path)
    assert "own.onnx" in said and message in said and not (tmp_path / "team.npz").exists()


def test_another_kind_of_network_and_the_papers_identifier_are_refused(tmp_path, refusal):
    start = "enroll", tmp_path, "--out", tmp_path / "team.npz", "--embedder"
    assert "holds the landmark model, not the embedder" in refusal(*start, FOLDER / "landmarks.onnx")
    assert "takes no embedder" in refusal(*start, FOLDER / "embedding.onnx", "--set=identifier.combiner.kind=vote")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Ada and Grace in `people`, and in `probes` two more photos of each of them and of ten strangers."""
    folder = tmp_path_factory.mktemp("embedders")
    for index, sample in enumerate(facewright.faces(*SCENE, *BARE, "heads.count=12", "pose.yaw_deg=[0,-15,15]")):
        path = folder / "probes" / f"{index:02}.png"
        if index in (0, 3):
            path = folder / "people" / ("Grace" if index else "Ada") / "front.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_image(path, sample["image"])
    return folder


def in_arcfaces_style(path):
    """Write the shipped network to `path` as others publish theirs: without a header, and for NCHW floats."""
    model, side = onnx.load(FOLDER / "embedding.onnx"), shipped_embedder().header["side_px"]
    model.graph.initializer.append(numpy_helper.from_array(np.array(127.5, np.float32), "half"))
    steps = [
        helper.make_node("Sum", ["data"], ["copied"]),  # a step that hides the rest from the search for a scaling
        helper.make_node("Mul", ["copied", "half"], ["scaled"]),
        helper.make_node("Add", ["scaled", "half"], ["levels"]),
        helper.make_node("Transpose", ["levels"], ["last"], perm=(0, 2, 3, 1)),
        helper.make_node("Cast", ["last"], ["image"], to=TensorProto.UINT8),
    ]
    for step in reversed(steps):
        model.graph.node.insert(0, step)
    model.graph.input[0].CopyFrom(helper.make_tensor_value_info("data", TensorProto.FLOAT, (1, 3, side, side)))
    del model.metadata_props[:]
    onnx.save(model, path)
    return path


def first_faces(capsys, *arguments):
    assert main([*map(str, arguments), "--json", "--jobs=1"]) == 0
    return [json.loads(line)["faces"][0] for line in capsys.readouterr().out.splitlines()]


def test_a_gallery_carries_the_users_model_and_fits_no_head(photos, tmp_path, capsys, monkeypatch):
    own, model = in_arcfaces_style(tmp_path / "own.onnx"), tmp_path / "team.npz"
    ours, theirs = (
        first_faces(capsys, "detect", photos / "people", "--embed", *option) for option in ((), ("--embedder", own))
    )
    assert min(np.dot(a["embedding"], b["embedding"]) for a, b in zip(ours, theirs, strict=True)) > 0.85

    monkeypatch.delattr(HeadFit, "fit")
    options = "--embedder", str(own), "--jobs=1", "--set=identifier.strangers=128"
    assert main(["enroll", str(photos / "people"), "--out", str(model), *options]) == 0
    own.unlink()
    capsys.readouterr()
    names = [face["name"] for face in first_faces(capsys, "identify", model, photos / "probes")]
    assert names == ["Ada"] * 2 + ["Grace"] * 2 + [None] * 30


class LeaningEmbedder:
    """Its vectors all lean one way, as dlib's do, so that even strangers have a cosine of 0.8."""

    def embed(self, image, faces):
        vectors = shipped_embedder().embed(image, faces)
        return np.column_stack([vectors, np.full(len(vectors), 2)]) / np.sqrt(5)


def test_an_object_gets_a_threshold_of_its_own_and_must_be_given_again(photos, tmp_path, caplog):
    model, embedder = tmp_path / "team.npz", LeaningEmbedder()
    facewright.enroll(photos / "people", model, "identifier.strangers=128", embedder=embedder)
    probes = [facewright.read_image(path) for path in sorted(photos.glob("probes/*"))]
    assert "cannot hold the LeaningEmbedder" in caplog.text
    with pytest.raises(InputError, match=r"load_identifier\(path, embedder=\.\.\.\)"):
        facewright.load_identifier(model).identify(probes[0])
    gallery = facewright.load_identifier(model, embedder=embedder)
    assert [gallery.identify(image)[0].name for image in probes] == ["Ada"] * 2 + ["Grace"] * 2 + [None] * 30
    with pytest.raises(InputError, match="lacks no embedder"):
        facewright.load_identifier(gallery, embedder=embedder)


def test_renders_that_look_alike_to_a_model_do_not_raise_its_threshold():
    rng = np.random.default_rng(0)
    people, renders = rng.normal(size=(2, 200, 256)) / 16
    renders += rng.normal(size=256) / 16  # so that two renders have a cosine of 0.5
    scale = CosineScale.fit(*(own / np.linalg.norm(own, axis=1, keepdims=True) for own in (people, renders)))
    assert scale.origin + scale.unit == pytest.approx(5.5 / 16, abs=0.03)
