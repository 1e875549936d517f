"""A page that shows what a dataset holds."""

import base64
import hashlib
import logging
import os
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np
import orjson
import yaml
from numpy.typing import NDArray

from facewright.core.files import replacing
from facewright.core.streams import stream
from facewright.synth.dataset.distributions import BINS, distributions
from facewright.synth.dataset.landmark_lines import LANDMARK_LINES
from facewright.synth.dataset.layout import METADATA, PREVIEW
from facewright.synth.dataset.metadata import map_files
from facewright.synth.dataset.preview_clips import clips
from facewright.synth.dataset.stored import StoredDataset

log = logging.getLogger(__name__)

MOST_RECORDS = 1000
MOST_IMAGES = 24
MOST_WITH_MAPS = 4
LARGEST_PX = 320
# Crowds get fewer and larger pictures, and their faces are counted in place of being listed.
MOST_LISTED_FACES = 2
MOST_CROWDS = 12
LARGEST_CROWD_PX = 640
SMALL_FACE = 0.4  # of an image's shorter side; images whose faces are all below it are shown as large as crowds
SMALLEST_WITH_POINTS = 0.1  # a face's box as a share of the image; points would hide any smaller face
GAZE_LENGTH = 0.5  # of a line of sight that runs across the image, as a share of the face's box


def write_preview(dataset: StoredDataset) -> None:
    """Write `preview.html`, which needs no other file, into the `dataset`'s folder, at a cost that is bounded.

    A page that has been edited stays as it is.
    """
    path = dataset.folder / PREVIEW
    if os.path.lexists(path) and not is_unedited(path):
        log.warning("%s may hold your edits, so it is left as it is; move it away to have it written anew", path)
        return
    records = _some_records(dataset)
    has_crowds = any(len(record["faces"]) > MOST_LISTED_FACES for record in records)
    sides = (min(record["camera"]["width"], record["camera"]["height"]) for record in records)
    shares = [face["box"][2] / side for side, record in zip(sides, records, strict=True) for face in record["faces"]]
    has_small_faces = bool(shares) and max(shares) < SMALL_FACE
    most, side_px = (MOST_CROWDS, LARGEST_CROWD_PX) if has_crowds or has_small_faces else (MOST_IMAGES, LARGEST_PX)
    shown = [records[index] for index in sorted(stream("preview images").permutation(len(records))[:most])]
    with_maps = [record for record in shown if record["faces"]][:MOST_WITH_MAPS]
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    page = environment.from_string(
        files("facewright.synth.dataset").joinpath("preview.html").read_text("utf-8")
    ).render(
        count=dataset.manifest["count"],
        counted=len(records),
        samples=[_with_data_urls(dataset, record, record in with_maps, side_px) for record in shown],
        clips=clips(dataset) if any("sequence" in record for record in shown) else [],
        has_crowds=has_crowds,
        has_drivers=any("glance" in face for record in shown for face in record["faces"]),
        gaze_lines=_gaze_lines,
        has_small_faces=has_small_faces,
        most_listed=MOST_LISTED_FACES,
        smallest_with_points=SMALLEST_WITH_POINTS,
        distributions=distributions(records),
        config=yaml.safe_dump(dataset.manifest["config"], sort_keys=False, allow_unicode=True),
        landmark_lines=LANDMARK_LINES,
        bins=BINS,
    )
    with replacing(path) as file:
        file.write(_signed(page.encode()))


def is_unedited(path: Path) -> bool:
    """Whether `path` is a page as `write_preview` left it, which ends with a digest of all that comes before."""
    if path.is_symlink() or not path.is_file():
        return False
    page = path.read_bytes()
    return page == _signed(page[: -len(_signed(b""))])


def _signed(page: bytes) -> bytes:
    return page + f"\n<!-- sha256 {hashlib.sha256(page).hexdigest()} -->\n".encode()


def _some_records(dataset: StoredDataset) -> list[dict[str, Any]]:
    """Records from all through the dataset. The places are random, since even steps would fall in with a grid's."""
    if dataset.manifest["count"] <= MOST_RECORDS:
        return list(dataset.records())
    path, lines = dataset.folder / METADATA, {}
    with path.open("rb") as file:
        for place in np.sort(stream("preview records").integers(path.stat().st_size, size=MOST_RECORDS)):
            file.seek(place)
            file.readline()
            start = file.tell()
            lines[start] = file.readline()
    return [orjson.loads(line) for line in lines.values() if line.strip()]


def _gaze_lines(face: Mapping[str, Any], camera: Mapping[str, Any]) -> list[list[float]]:
    """For each eye, the x and y of its pupil and of a place ahead of it along the gaze. Distortion is left out."""
    if not (face.get("gaze") and face.get("iris")):
        return []
    matrix, gaze, pupils = np.array(camera["matrix"]), np.array(face["gaze"]), np.array(face["iris"])[:, 0]
    rays = (pupils - matrix[:2, 2]) / matrix.diagonal()[:2]
    ends = pupils + GAZE_LENGTH * face["box"][2] * (gaze[:, :2] - rays * gaze[:, 2:])
    return np.hstack([pupils, ends]).round(2).tolist()


def _with_data_urls(dataset: StoredDataset, record: dict[str, Any], with_maps: bool, side_px: int) -> dict[str, Any]:
    """The record, with its pixels as data URLs."""
    maps = map_files(record) if with_maps else {}
    sample: Mapping[str, Any] = dataset.sample(record) if with_maps else {"image": dataset.image(record)}
    return record | {
        "url": _url(sample["image"], side_px),
        "maps": {name: _url(_colored(name, sample[name]), LARGEST_PX) for name in maps},
    }


def _colored(name: str, values: NDArray) -> NDArray[np.uint8]:
    """A per-pixel label as a picture, black where there is no surface."""
    if name in ("albedo", "alpha"):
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


def _url(image: NDArray, side_px: int) -> str:
    if (scale := side_px / max(image.shape[:2])) < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    bgr = image[..., ::-1] if image.ndim == 3 else image
    quality = [cv2.IMWRITE_JPEG_QUALITY, 93, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    return "data:image/jpeg;base64," + base64.b64encode(cv2.imencode(".jpg", bgr, quality)[1].tobytes()).decode()
