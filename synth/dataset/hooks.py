"""The user's own effects and labels, from functions that the config names."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import orjson

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.core.streams import stream
from facewright.synth.dataset.sample import FaceLabels, Sample
from facewright.synth.dataset.user_function import UserFunction

MOST_LABEL_BYTES = 100_000
PROVIDED = "sample", "rng", "sequence_rng"  # a function gets each of these if it has a parameter of that name

# What a label may not be called: Facewright's own labels, and the keys that COCO's images and annotations have.
TAKEN_BY_IMAGES = {*Sample.__annotations__, "id", "width", "height"}
TAKEN_BY_FACES = {*FaceLabels.__annotations__, "id", "image_id", "category_id", "iscrowd", "bbox", "area"}
TAKEN_BY_FACES |= {"keypoints", "num_keypoints", "segmentation"}


@dataclass(frozen=True)
class Hook:
    """The `function` that the config has at a dotted `key`, which is called with keyword `arguments` given as JSON."""

    key: str
    function: UserFunction
    arguments: bytes

    @property
    def name(self) -> str:
        """The last part of its key, which names its label."""
        return self.key.rpartition(".")[2]

    def check(self) -> None:
        """Load the function, and refuse it unless it takes its arguments."""
        arguments = orjson.loads(self.arguments)
        if taken := arguments.keys() & PROVIDED:
            raise InputError(f"{self.key}.{min(taken)}: Facewright gives this argument itself")
        try:
            if self._signature:
                self._signature.bind(None, **arguments, **dict.fromkeys(self._wanted))
        except TypeError as error:
            raise InputError(f"{self._title}{self._signature} cannot be called: {error}") from None

    def call(self, first: Any, sample: dict[str, Any], index: int, keys: tuple[int, ...], frame: int) -> Any:
        """Return the function's result.

        Args:
            first: Its first argument.
            sample: The sample so far. The function sees a copy, so that it cannot change a label.
            index: That sample's index, for messages.
            keys: The seed of the image, which the frames of a sequence share.
            frame: The number of the frame, or 0.
        """
        function = self.function.load()
        makers: dict[str, Callable[[], Any]] = {
            "sample": lambda: copy_of(sample),
            "rng": lambda: stream(self.key, *keys, frame),
            "sequence_rng": lambda: stream(f"{self.key} of a sequence", *keys),
        }
        arguments = orjson.loads(self.arguments) | {name: makers[name]() for name in self._wanted}
        try:
            return function(first, **arguments)
        except (Exception, SystemExit) as error:
            given = "".join(f"; {name} was {value!r}" for name, value in orjson.loads(self.arguments).items())
            raise InputError(f"{self._title} on image {index} {self.function.describe(error)}{given}") from error

    def as_label(self, result: object) -> Any:
        """Return a `result` as it is read back from `metadata.jsonl`."""
        try:
            encoded = orjson.dumps(_without_numpy(result), option=orjson.OPT_NON_STR_KEYS)
        except (TypeError, RecursionError) as error:
            raise InputError(f"{self._title} must return numbers, text, lists or dictionaries: {error}") from None
        if len(encoded) > MOST_LABEL_BYTES:
            raise InputError(f"{self._title} returned {len(encoded):,} bytes, and the limit is {MOST_LABEL_BYTES:,}")
        return orjson.loads(encoded)

    def as_image(self, result: object, before: np.ndarray) -> np.ndarray:
        """Return a `result` that can take the place of the image from `before`, so that the labels still fit it."""
        if not (isinstance(result, np.ndarray) and (result.shape, result.dtype) == (before.shape, before.dtype)):
            found = f"{result.dtype} of {result.shape}" if isinstance(result, np.ndarray) else type(result).__name__
            raise InputError(f"{self._title} must return an array of uint8 of {before.shape}, and not {found}")
        return np.array(result, order="C")

    @property
    def _title(self) -> str:
        return f"{self.key}: {self.function.written}"

    @cached_property
    def _signature(self) -> inspect.Signature | None:
        function = self.function.load()
        try:
            return inspect.signature(function)
        except ValueError:  # a compiled function may have none
            return None

    @cached_property
    def _wanted(self) -> list[str]:
        return [name for name in list(self._signature.parameters)[1:] if name in PROVIDED] if self._signature else []

    def __getstate__(self) -> dict[str, Any]:
        return {"key": self.key, "function": self.function, "arguments": self.arguments}


@dataclass(frozen=True)
class Hooks:
    """The functions that run on each finished sample: the `effects`, then the `face_labels`, then the `labels`."""

    effects: tuple[Hook, ...] = ()
    face_labels: tuple[Hook, ...] = ()
    labels: tuple[Hook, ...] = ()

    @property
    def sources(self) -> dict[str, str]:
        """A digest of the functions' files, their arguments and their order, if there are any."""
        hooks = *self.effects, *self.face_labels, *self.labels
        notes = (f"{hook.key} {hook.function.fingerprint} {hook.arguments!r}" for hook in hooks)
        return {"hooks": digest([], *notes)} if hooks else {}

    def apply(self, sample: dict[str, Any], index: int, keys: tuple[int, ...], frame: int) -> None:
        """Run them all on a `sample`, in place. `index`, `keys` and `frame` are as for `Hook.call`."""
        for hook in self.effects:
            image = sample["image"]
            sample["image"] = hook.as_image(hook.call(image.copy(), sample, index, keys, frame), image)
        for hook in self.face_labels:
            for number, face in enumerate(sample["faces"]):
                face[hook.name] = hook.as_label(hook.call(copy_of(face), sample, index, (*keys, number), frame))
        for hook in self.labels:
            sample[hook.name] = hook.as_label(hook.call(copy_of(sample), sample, index, keys, frame))


def copy_of(labels: Mapping[str, Any]) -> dict[str, Any]:
    """Return a deep copy of the `labels` of a sample or a face. JSON is the quickest way."""
    arrays = {key: value.copy() for key, value in labels.items() if isinstance(value, np.ndarray)}
    return orjson.loads(orjson.dumps({key: value for key, value in labels.items() if key not in arrays})) | arrays


def _without_numpy(value: object) -> Any:
    """The `value` with Python's own lists and numbers in place of NumPy's, also as the keys of dictionaries."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_without_numpy(key): _without_numpy(item) for key, item in value.items()}
    return list(map(_without_numpy, value)) if isinstance(value, list | tuple) else value
