"""Embedding faces with a user's own ONNX model in the style of ArcFace (Deng and others, 2019)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.vectors import normalised
from facewright.media.augment.alignment import ALIGNED_PX
from facewright.media.images import rgb
from facewright.models.face import Face
from facewright.models.networks.embedder import aligned_crop
from facewright.models.networks.onnx_model import OnnxModel
from facewright.models.stored import stored

_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(double)": np.float64}
_RANGES = (-1.0, 1.0), (0.0, 1.0), (0.0, 255.0)  # the values of black and white that models take, the usual first
_SIDES_PX, _FEWEST_DIMENSIONS = range(16, 513), 8
_KEEPS_VALUES = "Transpose", "Cast", "Identity", "Reshape", "Gather", "Slice"  # the last two can reorder the channels


@stored("arcface_embedder", "onnx", "side_px", "channels_first", "black", "white")
@dataclass(frozen=True, eq=False)
class ArcFaceEmbedder(OnnxModel):
    """An `Embedder` whose network takes an aligned RGB crop as floats, and gives a vector as its first output.

    Attributes:
        side_px: The side of the crop.
        channels_first: Whether the input is (N, 3, S, S) and not (N, S, S, 3).
        black: The input's value for the level 0.
        white: Its value for the level 255.
    """

    side_px: int
    channels_first: bool
    black: float
    white: float

    @classmethod
    def of(cls, network: OnnxModel) -> Self:
        """Work out how to feed the `network`, or raise a `ValueError` that says why it is no such embedder."""
        embedder = cls(network.onnx, *_layout(network.session.get_inputs()), *_input_range(network.onnx))
        vars(embedder)["session"] = network.session
        embedder._try_out()
        return embedder

    def embed(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """See `Embedder.embed`."""
        if not faces:
            return np.empty((0, self._output(np.zeros((self.side_px, self.side_px, 3), np.uint8)).size), np.float32)
        image = rgb(image)
        vectors = np.array([self._output(aligned_crop(image, face, self.side_px)).ravel() for face in faces])
        return normalised(vectors)

    def _output(self, crop: NDArray[np.uint8]) -> NDArray[np.float32]:
        (entry,), values = self.session.get_inputs(), crop * ((self.white - self.black) / 255) + self.black
        values = values.transpose(2, 0, 1) if self.channels_first else values
        batch = np.ascontiguousarray(values[None], _TYPES[entry.type])
        return np.asarray(self.session.run(None, {entry.name: batch})[0], np.float32)

    def _try_out(self) -> None:
        crops = np.random.default_rng(0).integers(256, size=(2, self.side_px, self.side_px, 3), dtype=np.uint8)
        try:
            first, second = map(self._output, crops)
        except Exception as error:  # ONNX Runtime has many kinds, with no common base
            raise ValueError(f"it fails on a crop of {self.side_px} pixels ({str(error).splitlines()[0]})") from error
        if max(first.shape, default=0) != first.size or first.size < _FEWEST_DIMENSIONS:
            raise ValueError(f"its first output is {first.shape}, not a vector of {_FEWEST_DIMENSIONS} numbers or more")
        if not np.isfinite([first, second]).all():
            raise ValueError("its output is not a number")
        if np.array_equal(first, second):
            raise ValueError("it gives every image the same vector")


def _layout(inputs: Sequence[Any]) -> tuple[int, bool]:
    """The side of the crop, and whether its channels come first. A size that the model leaves open is ArcFace's."""
    if len(inputs) != 1:
        raise ValueError(f"it has {len(inputs)} inputs, not one")
    if inputs[0].type not in _TYPES:
        raise ValueError(f"it takes a {inputs[0].type}, not floats")
    shape = [size if isinstance(size, int) and size > 0 else None for size in inputs[0].shape]
    if len(shape) == 4 and shape[0] in (None, 1) and 3 in (shape[1], shape[3]):
        height, width = shape[2:] if shape[1] == 3 else shape[1:3]
        if height == width and (height or ALIGNED_PX) in _SIDES_PX:
            return height or ALIGNED_PX, shape[1] == 3
    raise ValueError(
        f"its input is {inputs[0].shape}, not one square RGB image of {_SIDES_PX[0]} to {_SIDES_PX[-1]} pixels"
    )


def _input_range(file: NDArray[np.uint8]) -> tuple[float, float]:
    """The black and white that the graph expects: those that its own first steps bring nearest to −1 and 1.

    Models that came from MXNet, as OpenCV's SFace did, begin by subtracting 127.5 and dividing by 128.
    """
    import onnx

    graph = onnx.load_from_string(file.tobytes()).graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    if any(tensor.data_location == onnx.TensorProto.EXTERNAL for tensor in constants.values()):
        raise ValueError("its weights lie in another file; save it as one")
    constants |= {node.output[0]: node.attribute[0].t for node in graph.node if node.op_type == "Constant"}
    name, ends = next(entry.name for entry in graph.input if entry.name not in constants), np.array(_RANGES)
    for node in graph.node:
        if name not in node.input:
            continue
        others = [constants.get(each, onnx.TensorProto()) for each in node.input if each != name]
        is_constant = all(tensor.data_type for tensor in others)
        if node.op_type in ("Sub", "Div") and node.input[0] != name:
            break
        if node.op_type not in _KEEPS_VALUES:
            if not is_constant or node.op_type not in ("Add", "Sub", "Mul", "Div", "BatchNormalization"):
                break
            ends = _after(node.op_type, ends, *(float(onnx.numpy_helper.to_array(each).mean()) for each in others))
        name = node.output[0]
    misses = [abs(math.log(abs(white - black) / 2 + 1e-12)) + abs(white + black) / 2 for black, white in ends]
    return _RANGES[int(np.argmin(misses))]


def _after(operation: str, values: NDArray[np.float64], *constants: float) -> NDArray[np.float64]:
    if operation == "BatchNormalization":
        mean, variance = constants[2:]
        return (values - mean) / math.sqrt(variance + 1e-5)
    return {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide}[operation](values, constants[0])
