"""Pack trained networks into the files that come with Facewright.

    uv run --extra networks assets/networks/build.py nets/detector.onnx nets/landmarks.onnx nets/embedding.onnx

The convolutions of the detector and of the landmark network become 8-bit, which makes them about twice as fast. Other
large weights are stored in 16 bits. Each result is compared with its source on renders, and is refused if it differs.
"""

import logging
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import numpy_helper
from onnxruntime import quantization

import facewright
from facewright.core.face_points import POINT_NAMES
from facewright.media.augment.geometric import similarity, warp
from facewright.models.networks.onnx_model import OnnxModel

_MOSAICS, _SCENES_ACROSS, _CROPS, _UNSEEN_CROPS = 6, 3, 128, 32
_LEAST_WEIGHTS = 1000  # smaller arrays hold biases and mean points, which need their precision and take no room
# Of the first output, on average: a score where it could be reported, a point's pixel, and an embedding's element.
_MOST_CHANGE = {"detector": 0.05, "landmarks": 0.15, "embedding": 0.0002}


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, images: Sequence[NDArray[np.uint8]]) -> None:
        self.inputs = iter([{"image": image[None]} for image in images])

    def get_next(self) -> dict[str, NDArray[np.uint8]] | None:
        return next(self.inputs, None)


def mosaics() -> list[NDArray[np.uint8]]:
    """Rendered scenes side by side, large enough to put faces on each of the detector's levels."""
    scenes = iter(facewright.faces("task=detection", f"count={_MOSAICS * _SCENES_ACROSS**2}"))
    across = range(_SCENES_ACROSS)
    return [np.vstack([np.hstack([next(scenes)["image"] for _ in across]) for _ in across]) for _ in range(_MOSAICS)]


def crops(side_px: int, box_px: float) -> list[NDArray[np.uint8]]:
    """Squares of `side_px` around rendered faces of `box_px`. Some are darkened and some overexposed."""
    squares = []
    for index, sample in enumerate(facewright.faces("task=landmarks", f"count={_CROPS}")):
        x, y, side, _ = sample["faces"][0]["box"]
        matrix = similarity((x + side / 2, y + side / 2), box_px / side, 0, side_px)
        square, gain = warp(sample["image"], np.zeros(2), matrix, side_px)[0], (1, 1, 0.3, 1.8)[index % 4]
        squares.append(np.clip(square * float(gain), 0, 255).astype(np.uint8))
    return squares


def quantized(source: Path, images: Sequence[NDArray[np.uint8]]) -> onnx.ModelProto:
    """The network in the file `source`, with 8-bit convolutions whose ranges are measured on the `images`."""
    with tempfile.TemporaryDirectory() as folder:
        folded, result = Path(folder, "folded.onnx"), Path(folder, "quantized.onnx")
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded)
        onnxruntime.InferenceSession(source, options)
        quantization.quantize_static(
            folded,
            result,
            _Examples(images),
            nodes_to_quantize=_inner_layers(onnx.load(folded).graph),
            per_channel=True,
            reduce_range=True,  # with a weight's eighth bit, sums overflow on processors that lack VNNI
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
        )
        return onnx.load(result)


def _inner_layers(graph: onnx.GraphProto) -> list[str]:
    """The names of the convolutions to quantize, and of the sums and ReLUs that follow them.

    The first convolution is slower in 8 bits, for its three channels, and the head's outputs would be too coarse.
    """
    shapes, names, outputs = {weights.name: weights.dims for weights in graph.initializer}, [], set[str]()
    for node in graph.node:
        is_inner = node.op_type == "Conv" and shapes[node.input[1]][1] > 3 and not node.name.startswith("/head")
        if is_inner or (node.op_type in ("Relu", "Add") and outputs.intersection(node.input)):
            names.append(node.name)
            outputs.update(node.output)
    return names


def with_flat_points(model: onnx.ModelProto) -> onnx.ModelProto:
    """The detector `model`, changed to scale and shift each cell's points as one row, and not two numbers at a time.

    That saves 7% of its time. The graph computes `centre[:, :, None] + points.unflatten(...) * size[..., None]`.
    """
    makers = {node.output[0]: node for node in model.graph.node}
    centre, product = (makers[name] for name in makers["points"].input)
    points, size = (makers[name] for name in product.input)
    constants = {"repeat": np.tile(np.eye(2, dtype=np.float32), len(POINT_NAMES)), "pairs": np.array([0, 0, -1, 2])}
    model.graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in constants.items())
    for node in (makers["points"], centre, product, points, size):
        model.graph.node.remove(node)
    steps = (
        ("MatMul", [centre.input[0], "repeat"], ["flat_centres"]),
        ("Mul", [points.input[0], size.input[0]], ["flat_offsets"]),
        ("Add", ["flat_centres", "flat_offsets"], ["flat_points"]),
        ("Reshape", ["flat_points", "pairs"], ["points"]),
    )
    model.graph.node.extend(onnx.helper.make_node(*step) for step in steps)
    return model


def with_half_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """The `model`, changed to hold 16-bit weights that ONNX Runtime widens once, when it opens the file."""
    for weights in model.graph.initializer:
        name, values = weights.name, numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.ndim > 1 and values.size >= _LEAST_WEIGHTS:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    return model


def pack(source: Path, folder: Path) -> None:
    """Write the network in the file `source` to the `folder`, named after its kind, unless packing harms it."""
    trained = OnnxModel.load(source)
    if (kind := trained.header["kind"]) == "detector":
        images, unseen = mosaics(), 1
    else:
        side_px = trained.header["side_px"]
        images, unseen = crops(side_px, trained.header.get("box_px", 0.75 * side_px)), _UNSEEN_CROPS
    model = with_half_weights(onnx.load(source) if kind == "embedding" else quantized(source, images[unseen:]))
    model = with_flat_points(model) if kind == "detector" else model
    packed = OnnxModel(np.frombuffer(model.SerializeToString(), np.uint8))
    before, after = (network.run(np.stack(images[:unseen]))[0] for network in (trained, packed))
    change = np.abs(after - before)[before > -1].mean()
    if not change < _MOST_CHANGE[kind]:
        sys.exit(f"{source}: packing changes its outputs by {change:.2g}, which is too much")
    packed.onnx.tofile(out := folder / f"{kind}.onnx")
    print(f"{out}: {packed.onnx.size / 1e6:.1f} MB; the outputs changed by {change:.2g}")


if __name__ == "__main__":
    logging.getLogger().addHandler(logging.NullHandler())  # ONNX Runtime advises a preparation that is done here
    for argument in sys.argv[1:] or sys.exit(__doc__):
        pack(Path(argument), Path(__file__).parent)
