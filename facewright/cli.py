"""The `facewright` command."""

import atexit
import gc
import importlib
import os
import sys

from facewright.core.errors import InputError, message_of
from facewright.core.version import VERSION

COMMANDS = {
    "render": "write a labelled dataset of rendered faces",
    "train": "train a face detector and a face identifier, or a network, on renders",
    "evaluate": "score a saved model on labelled renders or photos",
    "export": "convert a dataset to COCO, YOLO, dlib, WebDataset, aligned crops or video",
    "detect": "find faces in photos and video",
    "annotate": "find a scan's reference points and write its sidecar",
    "fit": "fit a textured 3D head to photos of a person",
    "enroll": "train an identifier on photos of people",
    "identify": "name the faces in photos and video",
}

USAGE = """usage: facewright COMMAND [ARGUMENTS]

{commands}

examples:
  facewright render out=faces count=1000
  facewright train out=models
  facewright detect photo.jpg --draw marked

`facewright COMMAND --help` says more."""


def main(argv: list[str] | None = None) -> int:
    """Run the command that `argv` names, by default the process's own arguments, and return its exit status."""
    if argv is None:  # the process is ours
        gc.set_threshold(50_000)  # collections during imports and at exit are a fifth of a short command's time
        atexit.register(gc.freeze)
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # quiet: its messages name no file
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # names that it cannot show
    command, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if command in ("-h", "--help"):
        print(USAGE.format(commands="\n".join(f"  {name:9} {summary}" for name, summary in COMMANDS.items())))
        return 0
    if command == "--version":
        print(f"facewright {VERSION}")
        return 0
    try:
        if command not in COMMANDS:
            raise InputError(f"{command} is not a command; choose from {', '.join(COMMANDS)}")
        return importlib.import_module(f"facewright.commands.{command}").main(arguments)
    except BrokenPipeError:  # whoever read the output has stopped, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print(f"facewright: {message_of(error)}", file=sys.stderr)
        return 1
    except MemoryError:
        print("facewright: out of memory; try a smaller input or fewer jobs", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("facewright: interrupted", file=sys.stderr)
        return 130
