"""The options by which `detect`, `enroll`, `fit` and `annotate` take other models."""

from argparse import ArgumentParser
from pathlib import Path


def add_model_options(parser: ArgumentParser) -> None:
    """Give the `parser` the options `--detector` and `--landmarks`."""
    parser.add_argument("--detector", type=Path, metavar="FILE", help="from `facewright train` (default: shipped)")
    parser.add_argument(
        "--landmarks", type=Path, metavar="FILE", help="a landmark model (default: the detector's own, or shipped)"
    )


def add_embedder_option(parser: ArgumentParser) -> None:
    """Give the `parser` the option `--embedder`."""
    parser.add_argument(
        "--embedder", type=Path, metavar="FILE", help="a Facewright or ArcFace-style ONNX model (default: shipped)"
    )
