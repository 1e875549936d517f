"""What a page can show beside the exhibits that `metrics.json` keeps. All strings are plain text."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facewright.train.evaluation.cases import Box
from facewright.train.evaluation.exhibits import Table
from facewright.train.evaluation.headlines import Headline


@dataclass(frozen=True)
class BoxOverlay:
    """A `box` that is drawn over a picture, in the style of its `kind`."""

    box: Box
    kind: str  # "label", "good" or "bad"


@dataclass(frozen=True)
class Picture:
    """An image at a data `url`, which shows the part `view` of a whole image.

    The `boxes` and `points` over it are in the pixels of the whole image.
    """

    url: str
    view: Box
    caption: Sequence[str] = ()  # lines; the first is the model's answer, and may be empty
    boxes: Sequence[BoxOverlay] = ()
    points: Sequence[Sequence[float]] = ()


@dataclass(frozen=True)
class Gallery:
    """A row of `pictures`, which may be `large`, with a `title` and a `note`."""

    title: str
    pictures: Sequence[Picture]
    note: str = ""
    large: bool = False
    paired: bool = False  # each two pictures belong together


@dataclass(frozen=True)
class ComponentDrawing:
    """One component, in its window's pixels."""

    name: str
    box: Box
    region: Box | None  # all that its search covers
    weights: str | None  # a picture's URL
    errors: Sequence[float]  # after each step of its growth


@dataclass(frozen=True)
class Parts:
    """The components `parts` of one classifier on a `face`, with a `title` and a `note`. It may start `folded`."""

    title: str
    face: Picture
    parts: Sequence[ComponentDrawing]
    note: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Cards:
    """The headline `figures`, in large type."""

    figures: Sequence[Headline]


@dataclass(frozen=True)
class Figures:
    """Like `Cards`, but as a list that says what each means."""

    figures: Sequence[Headline]
    note: str = ""
    title: str = "Figures"


@dataclass(frozen=True)
class Times:
    """A bar for the `seconds` of each stage."""

    seconds: Sequence[tuple[str, float | None]]  # None for a stage that was reused


@dataclass(frozen=True)
class Listing:
    """Preformatted `text` under a `title`. It may start `folded`."""

    title: str
    text: str
    folded: bool = False


@dataclass(frozen=True)
class Points:
    """A list of `points` in words, under a `title`."""

    title: str
    points: Sequence[str]


@dataclass(frozen=True)
class Folded:
    """A long `table` that opens under its `title`."""

    title: str
    table: Table


@dataclass(frozen=True)
class Links:
    """A list of `links` under a `title`."""

    title: str
    links: Sequence[tuple[str, str]]  # the text, and a path from the page


def data_url(image: NDArray[np.uint8], *, side_px: int, quality: int = 80) -> str:
    """The `image` as a WebP data URL of this `quality`. A larger image is shrunk to `side_px`."""
    picture, file = Image.fromarray(image), io.BytesIO()
    picture.thumbnail((side_px, side_px))
    picture.save(file, "WEBP", quality=quality, method=2)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
