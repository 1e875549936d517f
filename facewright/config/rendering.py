"""The keys of `conf/render.yaml` that say how a dataset is stored."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

from facewright.core.errors import InputError
from facewright.core.limits import Share, Within


@dataclass(frozen=True)
class SplitSettings:
    """The shares of the people and the images that are held out as `validation` and as `test`. The rest is `train`."""

    validation: Share
    test: Share

    def __post_init__(self) -> None:
        if self.validation + self.test >= 1:
            raise InputError(f"validation={self.validation:g} and test={self.test:g} must add up to less than 1")

    @property
    def shares(self) -> dict[str, float]:
        """Each split's share by name, or nothing if none is held out."""
        held_out = self.validation + self.test
        return {"train": 1 - held_out, **asdict(self)} if held_out else {}


@dataclass(frozen=True)
class RenderSettings:
    """How a dataset is stored.

    Attributes:
        format: The file format of the images.
        quality: The quality of JPEG files.
        splits: How much is held out.
    """

    format: Literal["png", "jpeg"]
    quality: Annotated[int, Within(1, 100)]
    splits: SplitSettings
