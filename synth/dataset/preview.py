"""A page that shows what a dataset holds."""

import base64
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import cv2
import jinja2
import numpy as np
import orjson
import yaml
from numpy.typing import NDArray

from facewright.synth.dataset.landmark_lines import LANDMARK_LINES
from facewright.synth.dataset.spread import BINS, spreads
from facewright.synth.dataset.stored import METADATA, StoredDataset, map_files
from facewright.synth.streams import stream

MOST_RECORDS = 1000
MOST_IMAGES = 24
MOST_WITH_MAPS = 4
LARGEST_PX = 320


def write_preview(dataset: StoredDataset) -> None:
    """Write `preview.html`, which needs no other file, into the dataset's folder. The cost does not grow with it."""
    records = _some_records(dataset)
    shown = [records[index] for index in sorted(stream("preview images").permutation(len(records))[:MOST_IMAGES])]
    with_maps = [record for record in shown if record["faces"]][:MOST_WITH_MAPS]
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    page = environment.from_string(
        files("facewright.synth.dataset").joinpath("preview.html").read_text("utf-8")
    ).render(
        count=len(dataset),
        counted=len(records),
        samples=[_pictured(dataset, record, record in with_maps) for record in shown],
        spreads=spreads(records),
        config=yaml.safe_dump(dataset.manifest["config"], sort_keys=False, allow_unicode=True),
        landmark_lines=LANDMARK_LINES,
        bins=BINS,
    )
    draft = dataset.folder / ".preview.html"
    draft.write_bytes(page.encode())
    draft.replace(dataset.folder / "preview.html")


def _some_records(dataset: StoredDataset) -> list[dict[str, Any]]:
    """Records from all through the dataset. The places are random, since even steps would fall in with a grid's."""
    if len(dataset) <= MOST_RECORDS:
        return list(dataset.records())
    path, lines = dataset.folder / METADATA, {}
    with path.open("rb") as file:
        for place in np.sort(stream("preview records").integers(path.stat().st_size, size=MOST_RECORDS)):
            file.seek(place)
            file.readline()
            start = file.tell()
            lines[start] = file.readline()
    return [orjson.loads(line) for line in lines.values() if line]


def _pictured(dataset: StoredDataset, record: dict[str, Any], with_maps: bool) -> dict[str, Any]:
    """The record, with its pixels as data URLs."""
    maps = map_files(record) if with_maps else {}
    sample: Mapping[str, Any] = dataset.sample(record if with_maps else {"file_name": record["file_name"]})
    return record | {"url": _url(sample["image"]), "maps": {name: _url(_colored(name, sample[name])) for name in maps}}


def _colored(name: str, values: NDArray) -> NDArray[np.uint8]:
    """A per-pixel label as a picture, black where there is no surface."""
    if name == "albedo":
        return values
    covered = np.count_nonzero(np.atleast_3d(values), axis=2) > 0
    if not covered.any():
        return covered.astype(np.uint8)
    if values.dtype == np.uint8:
        shades = 0.6 + 0.4 * np.cos(values[..., None] * 2.4 + (0, 2.1, 4.2))  # hues a golden angle apart
    elif name == "normals":
        shades = 0.5 + values * (0.5, -0.5, -0.5)
    else:
        low, high = values[covered].min(axis=0), values[covered].max(axis=0)
        shades = (values - low) / np.maximum(high - low, 1e-6)
        if name == "depth":
            shades = 1 - 0.8 * shades[..., None]
    return (np.clip(shades, 0, 1) * covered[..., None] * 255).astype(np.uint8).squeeze()


def _url(image: NDArray) -> str:
    if (scale := LARGEST_PX / max(image.shape[:2])) < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    bgr = image[..., ::-1] if image.ndim == 3 else image
    quality = [cv2.IMWRITE_JPEG_QUALITY, 93, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    return "data:image/jpeg;base64," + base64.b64encode(cv2.imencode(".jpg", bgr, quality)[1].tobytes()).decode()
