"""The pairs of images on which a model goes from right to wrong."""

from collections import defaultdict

import numpy as np

from facewright.train.audit.design import Design, factor_name, level_name
from facewright.train.audit.differences import Metrics
from facewright.train.audit.measures import Task
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.report.galleries import close_up
from facewright.train.report.pictures import BoxOverlay, Gallery, Picture
from facewright.train.report.text import counted

_PAIRS, _MOST_FACTORS = 4, 16
_SIDE_PX = 160


def flip_galleries(design: Design, task: Task, metrics: Metrics, test: Evaluated) -> list[Gallery]:
    """For each factor that the `metrics` rank, some scenes of the `design` on which the `task` flips in the `test`.

    They take turns among the factor's levels, starting with the one at which the fewest flip, since that is the most
    surprising.
    """
    flips, galleries, rows = task.main.flips < 0, list[Gallery](), defaultdict(list)
    for row, face in enumerate(test.detections.faces):
        rows[face.image].append(row)
    places = np.cumsum(test.detections.found) - 1

    def picture(scene: int, column: int, words: str) -> Picture:
        index, kind = int(design.images[scene, column]), "bad" if column else "good"
        faces, (image, name) = [test.detections.faces[row] for row in rows[index]], test.cases.picture(index)
        caption = [words, _result(task, scene, column, any(face.found for face in faces)), name]
        if task.key == "detection":
            boxes = [
                BoxOverlay(face.found, "good" if face.score >= test.threshold else kind) for face in faces if face.found
            ]
            return close_up(image, None, _SIDE_PX, caption=caption, boxes=boxes)
        points = test.detections.points[[places[row] for row in rows[index] if test.detections.faces[row].found]]
        shown = [point for point in points.reshape(-1, 2).tolist() if np.isfinite(point).all()]
        return close_up(image, None, _SIDE_PX, caption=caption, points=shown if task.key == "landmarks" else [])

    for factor in (row["factor"] for row in metrics["ranking"]):
        columns = sorted(design.factors[factor], key=lambda column: flips[:, column].sum())
        every = [
            (turn, place, int(scene), column)
            for place, column in enumerate(columns)
            for turn, scene in enumerate(np.random.default_rng(column).permutation(np.flatnonzero(flips[:, column])))
        ]
        pictures = [
            each
            for *_, scene, column in sorted(every)[:_PAIRS]
            for each in (picture(scene, 0, "baseline"), picture(scene, column, level_name(*design.conditions[column])))
        ]
        if pictures and len(galleries) < _MOST_FACTORS:
            title = f"{factor_name(factor)}: {len(pictures) // 2} of {counted(len(every), 'pair')}"
            galleries.append(Gallery(title, pictures, paired=True))
    return galleries


def _result(task: Task, scene: int, column: int, is_found: bool) -> str:
    measure = (*task.others, task.main)[0]
    if not is_found or np.isnan(value := measure.values[scene, column]):
        return "not found"
    return f"{measure.label.split()[-1].lower()} {value:{measure.format}}".replace("-", "−")
