"""The figures by which runs are compared."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from facewright.synth.dataset.manifest import NAME
from facewright.synth.dataset.stored import open_splits
from facewright.train.evaluation.exhibits import VERDICT
from facewright.train.evaluation.headlines import KEYS, Headline, all_figures, headlines
from facewright.train.evaluation.intervals import Estimate, average
from facewright.train.evaluation.paired import Resampled, mean_by_group, resamples

STUDY = "study"  # how the names of a paper's figures start
_SAMPLES = 200  # how many of a dataset's images are measured
_OF_FACES = "box_px", "points_visible"  # the other metrics have one value for each image

# The label, the format and the meaning.
_DATASET_METRICS = {
    "images": ("Images", ",.0f", "In all splits"),
    "faces_per_image": ("Faces per image", ".2f", "Covered ones included"),
    "box_px": ("Box side, px", ".1f", "The mean of the faces' boxes"),
    "points_visible": ("Points visible", ".1%", "The share of the faces' points that nothing hides"),
    "brightness": ("Brightness", ".1f", "An image's mean level, of 255"),
    "contrast": ("Contrast", ".1f", "The standard deviation of an image's levels"),
    "image_kb": ("kB per image", ".1f", "The size of an image's file"),
}


def metric_names(command: str) -> list[str]:
    """Return the names of the metrics that a search over the `command` can optimise."""
    return list(_DATASET_METRICS if command == "render" else KEYS)


def figures_of(folder: Path, also: Collection[str] = ()) -> list[Headline]:
    """Return the few figures that sum up the run in a `folder`, and those that `also` names."""
    if (folder / NAME).exists():
        return _dataset_figures(folder)
    metrics = json.loads((folder / "metrics.json").read_bytes())
    figures = headlines(metrics)
    figures += [figure for figure in all_figures(metrics) if figure.key in also and figure not in figures]
    return figures + list(_study_figures(metrics.get("study", ())))


def _study_figures(sections: Sequence[Mapping[str, Any]]) -> Iterator[Headline]:
    """Each measurement in a paper's tables. Rankings are left out, since they only compare those."""
    tables = (exhibit for section in sections for exhibit in section["exhibits"] if exhibit["kind"] == "table")
    for table in (each for each in tables if VERDICT not in each["columns"]):
        title, formats = table["title"].partition(":")[0], dict(enumerate(table["formats"]))
        for row in table["rows"]:
            places = [n for n, cell in enumerate(row) if isinstance(cell, dict)]
            for place in places:
                names = [row[0], table["columns"][place]][: len(places)]
                key = ".".join(re.sub(r"\W+", "_", words.lower()).strip("_") for words in (STUDY, title, *names))
                label = f"{title}: {', '.join(names)}"
                yield Headline(key, label, Estimate(**row[place]), formats.get(place) or ".1%", table["title"])


def _dataset_figures(folder: Path) -> list[Headline]:
    splits = open_splits(folder)
    dataset = splits["train"]
    # At random, since even steps could fall in time with a grid.
    chosen = set(np.random.default_rng(0).choice(len(dataset), min(len(dataset), _SAMPLES), replace=False).tolist())
    records = [record for index, record in enumerate(dataset.records()) if index in chosen]
    levels = [(image.mean(), image.std()) for image in (dataset.sample(record)["image"] for record in records)]
    faces = [face for record in records for face in record["faces"]]
    measured = {
        "faces_per_image": [len(record["faces"]) for record in records],
        "box_px": [face["box"][2] for face in faces],
        "points_visible": [np.mean(list(face["visible"].values())) for face in faces],
        "brightness": [mean for mean, _ in levels],
        "contrast": [deviation for _, deviation in levels],
        "image_kb": [(dataset.folder / record["file_name"]).stat().st_size / 1000 for record in records],
    }
    # A small dataset is measured whole, which leaves no doubt.
    estimates = {key: average(values) for key, values in measured.items()}
    kept: dict[str, Any] = {}
    if len(records) == len(dataset):
        estimates = {key: Estimate(estimate.value) for key, estimate in estimates.items()}
    else:
        firsts = [record["faces"][0]["head"] if record["faces"] else record["file_name"] for record in records]
        names, of_images = np.unique(firsts, return_inverse=True)
        of_faces = of_images.repeat(measured["faces_per_image"])
        statistics = {
            key: mean_by_group(own, of_faces if key in _OF_FACES else of_images) for key, own in measured.items()
        }
        kept = {key: each.value for key, each in estimates.items()} | resamples(
            statistics, names.tolist(), len(records)
        )
    estimates["images"] = Estimate(sum(map(len, splits.values())))
    return [
        Headline(key, label, estimates[key], form, note, Resampled.of(kept, key))
        for key, (label, form, note) in _DATASET_METRICS.items()
    ]
