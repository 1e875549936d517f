"""The options that the commands on photos share."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from facewright.commands.arguments import command_parser
from facewright.models.face import SMALLEST_FACE_PX


def photo_parser(command: str, description: str, examples: str, model: str | None = None) -> ArgumentParser:
    """The parser of a `command`, whose help shows the `description` and `examples`. `model` is a first argument."""
    parser = command_parser(command, description, examples)
    add = parser.add_argument
    if model:
        add("model", type=Path, metavar="MODEL", help=model)
    add("paths", type=Path, nargs="+", metavar="PATH", help="a photo, a video, or a folder to search")
    add("--detector", type=Path, metavar="FILE", help=f"default: the {'model’s own' if model else 'shipped one'}")
    add("--landmarks", type=Path, metavar="FILE", help="a landmark network (default: the detector’s own, or shipped)")
    add("--min-face", type=number(SMALLEST_FACE_PX), default=40.0, metavar="PX", help="the smallest box (default 40)")
    add("--threshold", type=number(), default=0.0, metavar="T", help="the lowest score of a face (default 0)")
    add("--jobs", type=number(1, int), metavar="N", help="threads (default: one for each core)")
    add("--json", action="store_true", help="print a line of JSON for each photo or frame")
    add("--draw", type=Path, metavar="DIR", help="write copies with the faces marked")
    return parser


def number(least: float = -math.inf, kind: Callable[[str], float] = float) -> Callable[[str], float]:
    """An argument's type: a number of this `kind`, from `least` up."""

    def number(text: str) -> float:  # argparse's message for a bad value uses this name
        if not kind(text) >= least:
            raise ArgumentTypeError(f"must be a number{f' of at least {least:g}' if least > -math.inf else ''}")
        return kind(text)

    return number
