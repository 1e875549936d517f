"""Write tiny files of the present formats, with what they gave when they were written.

    python tests/formats/make.py [FOLDER]

The folder is by default that of the present version, beside this file. Run it once for each new format version.
A released version's folder must never be written again.
"""

import json
import math
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

import facewright
from facewright.media.images import write_image
from facewright.models import archive
from facewright.synth.dataset import manifest
from facewright.synth.fitting.glb import head_files
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.color_blend import shrunk
from facewright.synth.heads.look import Look

EASY = "pose=frontal", "light=plain", "expression=none", "occluders=none", "effects=none", "background=none"
DATASET = "count=2", "camera.width=64", "camera.height=56", "camera.face_size=0.55", "labels=all", "hats=none", *EASY
MODELS = (
    "experiment=quick",
    "count=300",
    "test.count=8",
    "people.count=2",
    "detector.views_deg=[[-28,28]]",
    "detector.false_alarms=[1]",
    "detector.features.orientations=4",
    "detector.features.ridges=0",
    "detector.units.width=2",
    "detector.scanner.features.orientations=4",
    "detector.scanner.features.ridges=0",
    "detector.points.whole={boxes_px:[32],probes:8,rank:4}",
    "detector.points.parts={boxes_px:[32],probes:4,rank:2}",
    "identifier.features.orientations=4",
    "identifier.features.ridges=0",
)
DRIVE = "task=driver", "sequence.frames=2", "count=2", "camera.width=80", "camera.height=50", "labels.maps=[alpha]"
NETWORKS = {
    "detector": ("count=200", "network.samples=24000", "network.widths=[8,12,16,16]", "network.blocks=[0,0,1,0]"),
    "landmarks": ("count=600", "network.samples=40000", "network.widths=[8,8,16,16]", "network.blocks=[0,0,0,0]"),
}
GALLERY = "identifier.strangers=100", "identifier.renders=12", "identifier.features.orientations=4", "jobs=1"


def write_head(path: Path) -> None:
    """Write a head to `path` as `fit` does, but only its front, and with small textures."""
    head = BuiltinPopulation().head(0, Look())
    mesh = head.mesh
    corners = mesh.vertices[mesh.triangles]
    front = (mesh.material_ids == 0) & (corners[..., 2].max(axis=1) > -0.07) & (corners[..., 1].max(axis=1) > -0.13)
    columns = {name: getattr(mesh, name)[front] for name in ("triangles", "uvs", "material_ids")}
    mask = replace(mesh, materials=(shrunk(mesh.materials[0], 48),), **columns)
    for file, contents in head_files(replace(head, mesh=mask), path).items():
        file.write_bytes(contents)


def write_embedder(path: Path) -> None:
    """Write an embedding network to `path` that only averages the colours of 4 × 4 cells."""
    nodes = [
        helper.make_node("Cast", ["image"], ["levels"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["levels"], ["planes"], perm=(0, 3, 1, 2)),
        helper.make_node("AveragePool", ["planes"], ["cells"], kernel_shape=(4, 4), strides=(4, 4)),
        helper.make_node("Flatten", ["cells"], ["embedding"]),
    ]
    image = helper.make_tensor_value_info("image", TensorProto.UINT8, (None, 16, 16, 3))
    vector = helper.make_tensor_value_info("embedding", TensorProto.FLOAT, (None, 48))
    graph = helper.make_graph(nodes, "embedding", [image], [vector])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    header = {"version": 1, "kind": "embedding", "side_px": 16, "dimensions": 48}
    helper.set_model_props(model, {"facewright": json.dumps(header)})
    onnx.save(model, path)


def write_dataset(folder: Path, keys: Sequence[str]) -> list[dict[str, float]]:
    """Render a dataset with these `keys` into `folder`, and return the mean of each array of each sample."""
    (dataset,) = facewright.render(folder, *keys).values()
    for name in ("preview.html", ".lock"):
        (folder / name).unlink()
    return [{key: float(value.mean()) for key, value in each.items() if hasattr(value, "mean")} for each in dataset]


def write_gallery(folder: Path, images: Sequence[NDArray[np.uint8]], **models: Path) -> None:
    """Enrol the faces of two `images` with these `models`, and write the gallery and its scores to the `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for name, image in zip(("Ada", "Grace"), images, strict=True):
            (work / "people" / name).mkdir(parents=True)
            write_image(work / "people" / name / "front.png", image.repeat(2, axis=0).repeat(2, axis=1))
        write_embedder(work / "embedding.onnx")
        facewright.enroll(work / "people", work / "gallery.npz", *GALLERY, embedder=work / "embedding.onnx", **models)
        shutil.copy(work / "gallery.npz", folder)
    face = facewright.Identifier.load(folder / "gallery.npz").identify(images[0], min_face=24, threshold=-1)[0]
    (folder / "gallery.json").write_text(json.dumps({each.name: each.score for each in face.candidates}) + "\n")


def write_drive(folder: Path) -> None:
    """Write a sequence through a distorting lens, with its mattes, to the `folder`."""
    (folder / "drive.json").write_text(json.dumps(write_dataset(folder / "drive", DRIVE)) + "\n")


def write_networks(folder: Path, images: Sequence[NDArray[np.uint8]]) -> None:
    """Write two thin networks, a gallery that holds them, and what they find in the first of the `images`."""
    folder.mkdir()
    for name, keys in NETWORKS.items():
        with tempfile.TemporaryDirectory() as out:
            facewright.train_models(out, f"network={name}", "test.count=8", "jobs=1", *keys)
            model = onnx.load(Path(out, f"{name}.onnx"))
        for weights in (each for each in model.graph.initializer if math.prod(each.dims) > 20_000):
            coarse = np.round(numpy_helper.to_array(weights) * 32) / 32  # which compresses far better
            weights.CopyFrom(numpy_helper.from_array(coarse, weights.name))
        onnx.save(model, folder / f"{name}.onnx")
    models = {name: folder / f"{name}.onnx" for name in NETWORKS}
    face = facewright.load_detector(*models.values()).detect(images[0], min_face=24, threshold=-1)[0]
    (folder / "face.json").write_text(json.dumps(asdict(face)) + "\n")
    write_gallery(folder, images, **models)


def main(folder: Path) -> None:
    """Write datasets, a head, every kind of model and their results to a new `folder`. It needs PyTorch."""
    folder.mkdir()
    means = write_dataset(folder / "dataset", DATASET)
    images = [sample["image"] for sample in facewright.StoredDataset(folder / "dataset")]
    write_drive(folder)
    write_head(folder / "head.glb")
    with tempfile.TemporaryDirectory() as out:
        facewright.train_models(out, *MODELS)
        for name in ("detector.npz", "identifier.npz"):
            shutil.copy(Path(out, name), folder)
    write_gallery(folder, images, detector=folder / "detector.npz")
    write_networks(folder / "networks", images)

    face = facewright.Identifier.load(folder / "identifier.npz").identify(images[0], min_face=24, threshold=-1)[0]
    (folder / "expected.json").write_text(json.dumps({"means": means, "face": asdict(face)}) + "\n")


if __name__ == "__main__":
    present = Path(__file__).with_name(f"version{max(archive.FORMAT_VERSION, manifest.FORMAT_VERSION)}")
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else present)
