"""An ONNX file that says what kind of model it is."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError

HEADER_KEY, FORMAT_VERSION = "facewright", 1  # the entry in the file's metadata that holds its header, as JSON
MOST_BYTES = 1_000_000_000


@dataclass(frozen=True, eq=False)
class OnnxModel:
    """A network that takes (N, H, W, 3) RGB bytes as `image`. One model can serve many threads, and each call uses one.

    Attributes:
        onnx: The bytes of its file.
    """

    onnx: NDArray[np.uint8]
    kind: ClassVar[str | None] = None  # what the header must say
    header_keys: ClassVar[tuple[str, ...]] = ()  # the numbers that it must give

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read a file that `facewright train network=...` wrote at `path`, and refuse any other."""
        model = cls.read(Path(path))
        model.check_header(Path(path))
        return model

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read any ONNX file at `path` that ONNX Runtime can run."""
        if not path.is_file():
            raise InputError(f"{path}: {'not an ONNX model' if path.exists() else 'no such file'}")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path}: a network may have {MOST_BYTES / 1e9:g} GB at most")
        model = cls(np.fromfile(path, np.uint8))
        try:
            model.session  # noqa: B018 (opening it is the check)
        except Exception as error:  # ONNX Runtime has many kinds, with no common base
            cause = str(error).splitlines()[0].rpartition(" : ")[2]
            raise InputError(f"{path}: not an ONNX model, or only part of one ({cause})") from error
        return model

    @property
    def has_header(self) -> bool:
        """Whether Facewright wrote it."""
        return HEADER_KEY in self.session.get_modelmeta().custom_metadata_map

    def check_header(self, path: Path) -> None:
        """Refuse the file at `path` unless its header says that it is of this class's kind, and how to run it."""
        try:
            kind, version = self.header["kind"], int(self.header["version"])
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path}: an ONNX model, but not one from `facewright train network=...`") from None
        if version > FORMAT_VERSION:
            raise InputError(f"{path}: format {version} is newer than this Facewright reads; upgrade")
        if self.kind not in (None, kind):
            raise InputError(f"{path}: it holds the {kind} network, not the {self.kind} network")
        if missing := [key for key in self.header_keys if key not in self.header]:
            raise InputError(f"{path}: the header of this {kind} network gives no {missing[0]}; train it again")

    @cached_property
    def header(self) -> dict[str, Any]:
        """The file's `kind` and `version`, and the numbers that are needed to run it."""
        return json.loads(self.session.get_modelmeta().custom_metadata_map[HEADER_KEY])

    def run(self, images: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        """The network's outputs for (N, H, W, 3) `images`."""
        return self.session.run(None, {"image": images})

    @cached_property
    def session(self) -> Any:
        """ONNX Runtime's session, which is opened when it is first needed."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        options.enable_mem_pattern = False  # it plans memory for each size of image, and keeps every plan
        return onnxruntime.InferenceSession(self.onnx.tobytes(), options, ["CPUExecutionProvider"])

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
