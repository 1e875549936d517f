"""Which scene and which condition each image of an audit shows."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.dataset.checksums import UNKNOWN, recorded_checksum
from facewright.synth.dataset.stored import StoredDataset
from facewright.synth.scene.audit import BASELINE

ABSENT = -1
_NAMES = {  # of the factors of `task=audit`; any other goes by its key
    "skin.tone": "Skin tone",
    "shape.age": "Age",
    "shape.sex": "Sex",
    "glasses.chance": "Glasses",
    "masks.chance": "Mask",
    "pose.yaw_deg": "Yaw",
    "pose.pitch_deg": "Pitch",
    "pose.roll_deg": "Roll",
    "camera.face_size": "Face size",
    "light.intensity": "Light level",
    "light.azimuth_deg": "Light azimuth",
    "light.elevation_deg": "Light elevation",
    "effects.exposure_ev": "Exposure",
    "effects.blur_px": "Blur",
}
_UNITS = {"_deg": "°", "_px": " px", "_ev": " EV", "_mm": " mm", "_m": " m", "face_size": " of the image"}
_WORDS = {"chance": {"0": "without", "1": "with"}, "sex": {"0": "female", "1": "male"}}


@dataclass(frozen=True, eq=False)
class Design:
    """The layout of a dataset from `render task=audit`.

    Attributes:
        conditions: Each one's factor and level, as the labels give them. The first is the baseline.
        images: (scenes, conditions) each image's index, or ABSENT.
        people: (scenes,) the number of the person in each scene.
        inert: The factors that change no pixel, as the skin's tone does not on a scan. They are left out of `factors`.
    """

    conditions: list[tuple[str, str]]
    images: NDArray[np.int64]
    people: NDArray[np.int64]
    inert: tuple[str, ...] = ()

    @classmethod
    def read(cls, dataset: StoredDataset) -> Self | None:
        """The layout of the `dataset`, or None if it is no audit, or has no image but a baseline."""
        if "audit" not in next(dataset.records(), {}):
            return None
        conditions, scenes, heads, cells = {(BASELINE, ""): 0}, dict[int, int](), dict[int, str](), []
        checksums = []
        for record in dataset.records():
            checksums.append(recorded_checksum(dataset.manifest.get("checksums", {}), record["file_name"]))
            try:
                labels = record["audit"]
                scene = scenes.setdefault(int(labels["scene"]), len(scenes))
                cells.append(
                    (scene, conditions.setdefault((str(labels["factor"]), str(labels["level"])), len(conditions)))
                )
            except (KeyError, TypeError, ValueError):
                name = dataset.folder / record["file_name"]
                raise InputError(f"{name}: its line has no `audit` with a scene, a factor and a level") from None
            if record["faces"]:
                heads.setdefault(scene, record["faces"][0]["head"])
        images = np.full((len(scenes), len(conditions)), ABSENT)
        images[tuple(np.transpose(cells))] = np.arange(len(cells))
        people = np.unique([heads.get(scene, str(scene)) for scene in scenes.values()], return_inverse=True)[1]
        design, own = cls(list(conditions), images, people), np.array([*checksums, UNKNOWN])[images]
        is_same = ((own == own[:, :1]) & (own != UNKNOWN)) | (images == ABSENT)
        inert = tuple(factor for factor, columns in design.factors.items() if is_same[:, columns].all())
        return replace(design, inert=inert) if len(conditions) > 1 else None

    @property
    def factors(self) -> dict[str, list[int]]:
        """The conditions of each factor, those of two keys included, but not the baseline."""
        columns: dict[str, list[int]] = {}
        for column, (factor, _) in enumerate(self.conditions[1:], 1):
            columns.setdefault(factor, []).append(column)
        return {factor: own for factor, own in columns.items() if {factor, *factor.split(",")}.isdisjoint(self.inert)}

    def arranged(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """The `values` of the images as (scenes, conditions, ...), with NaN for an image that is absent."""
        return np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])[self.images]


def is_crossed(factor: str) -> bool:
    """Whether a `factor` changes two keys together."""
    return "," in factor


def factor_name(factor: str) -> str:
    """What a report calls a `factor`."""
    return " × ".join(_NAMES.get(key, key) for key in factor.split(","))


def level_name(factor: str, level: str) -> str:
    """What a report calls a `level` of a `factor` of one key."""
    if word := _WORDS.get(factor.rpartition(".")[2], {}).get(level):
        return word
    unit = next((unit for end, unit in _UNITS.items() if factor.endswith(end)), "")
    return level if level_number(factor, level) is None else level.replace("-", "−") + unit


def level_number(factor: str, level: str) -> float | None:
    """A `level` of a `factor` as a number, or None if a report gives it as a word."""
    with suppress(ValueError):
        return None if level in _WORDS.get(factor.rpartition(".")[2], ()) else float(level)
    return None
