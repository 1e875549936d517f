"""The networks that come with Facewright. A process opens each once."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from facewright.models.networks.detector import NetworkDetector
from facewright.models.networks.embedder import NetworkEmbedder
from facewright.models.networks.landmarks import NetworkLandmarks

FOLDER = Path(str(files("facewright.assets") / "networks"))


@cache
def shipped_detector() -> NetworkDetector:
    """The default detector network."""
    return NetworkDetector.load(FOLDER / "detector.onnx")


@cache
def shipped_landmarks() -> NetworkLandmarks:
    """The default landmark model."""
    return NetworkLandmarks.load(FOLDER / "landmarks.onnx")


@cache
def shipped_embedder() -> NetworkEmbedder:
    """The default embedder."""
    return NetworkEmbedder.load(FOLDER / "embedding.onnx")
