"""A trained network as one self-describing ONNX file. It imports PyTorch."""

import io
import json
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from facewright.core.version import VERSION
from facewright.models.networks.onnx_model import FORMAT_VERSION, HEADER_KEY, OnnxModel
from facewright.train.networks.recipe import TrainableNetwork

_OPSET = 17
_TOLERANCE = 1e-3  # of an output's largest value


def to_onnx(network: TrainableNetwork, header: Mapping[str, Any], images: NDArray[np.uint8]) -> tuple[bytes, float]:
    """The file's bytes, and how far its outputs are from PyTorch's, as a share of the largest of each.

    Args:
        network: On the CPU, and in evaluation mode.
        header: What the file says of itself, beside the format's version.
        images: (N, S, S, 3) examples, on which the two are compared.
    """
    axes = {name: {0: "batch"} for name in ("image", *network.outputs)}
    if network.takes_any_size:
        axes = {
            name: own | ({1: "height", 2: "width"} if name == "image" else {1: "cells"}) for name, own in axes.items()
        }
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but ten times as quick
        torch.onnx.export(
            network,
            (torch.from_numpy(images[:2]),),
            file,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=list(network.outputs),
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    model.producer_name, model.producer_version = "facewright", VERSION
    model.doc_string = f"Input `image`: (N, H, W, 3) RGB bytes. Outputs: {network.forward.__doc__}"
    onnx.helper.set_model_props(model, {HEADER_KEY: json.dumps({"version": FORMAT_VERSION, **header})})
    written = model.SerializeToString()

    with torch.no_grad():
        expected = [output.numpy() for output in network(torch.from_numpy(images))]
    pairs = zip(OnnxModel(np.frombuffer(written, np.uint8)).run(images), expected, strict=True)
    difference = max(float(np.abs(ours - theirs).max() / (np.abs(theirs).max() + 1e-6)) for ours, theirs in pairs)
    if not difference < _TOLERANCE:
        raise RuntimeError(f"the ONNX file differs from the PyTorch model by {difference:.1e}")
    return written, difference
