"""The distribution of each parameter over a dataset's records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

BINS = 30
GROUPS = ("Pose", "Camera", "Lights", "Effects", "Traits", "Expression")


@dataclass(frozen=True)
class Histogram:
    """The distribution of a number, from its `low` to its `high` value, with its `mean`."""

    low: float
    high: float
    mean: float
    heights: list[float]  # of `BINS` bars from `low` to `high`, the tallest being 1


def distributions(records: Iterable[Mapping[str, Any]]) -> dict[str, dict[str, Histogram | str]]:
    """Summarise the `records` by group and name: a histogram for a number that varies, and words for the rest."""
    groups: dict[str, dict[str, list[Any]]] = {group: defaultdict(list) for group in GROUPS}
    for record in records:
        for group, parameters in _parameters(record):
            for name, value in parameters.items():
                groups[group][name].append(value)
    return {group: {name: _summary(values) for name, values in own.items()} for group, own in groups.items() if own}


def _parameters(record: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    camera = record["camera"]
    yield "Camera", {"width": camera["width"], "height": camera["height"], "focal_px": camera["matrix"][0][0]}
    yield "Camera", {"faces": len(record["faces"])}
    yield "Effects", record.get("effects") or {}
    for index, light in enumerate(record.get("lights") or ()):
        if index == 0:
            yield "Lights", {f"key {name}": value for name, value in light.items() if name != "color"}
        else:
            yield "Lights", {f"{light['kind']} intensity": light["intensity"]}
    for face in record["faces"]:
        x, y, side, _ = face["box"]
        yield "Pose", {name: face[name] for name in ("yaw_deg", "pitch_deg", "roll_deg")}
        yield "Pose", {"points visible": sum(face["visible"].values())}
        yield "Camera", {"box side": side, "box centre x": x + side / 2, "box centre y": y + side / 2}
        yield "Pose", {"share hidden": face["hidden"]} if "hidden" in face else {}
        yield "Camera", {"depth_m": face["translation"][2]}
        yield "Pose", {name: face[name] for name in ("glance", "drowsiness") if name in face}
        yield "Traits", face.get("traits") or {}
        yield "Expression", face.get("expression") or {}


def _summary(values: list[Any]) -> Histogram | str:
    if not all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        counts = Counter(map(str, values)).most_common()
        return ", ".join(
            f"{value} ({count / len(values):.0%})" if counts[1:] else str(value) for value, count in counts
        )
    numbers = np.array(values, float)
    low, high = numbers.min(), numbers.max()
    if high - low < 1e-6:
        return f"{low:.4g}"
    bars = np.histogram(numbers, BINS)[0]
    return Histogram(low, high, numbers.mean(), (bars / bars.max()).tolist())
