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
    flips, galleries, faces_in = task.main.flips < 0, list[Gallery](), defaultdict(list)
    for face in test.detections.faces:
        if face.found:
            faces_in[face.image].append(face)

    def picture(scene: int, column: int, condition: str) -> Picture:
        index = int(design.images[scene, column])
        faces, (image, name) = faces_in[index], test.cases.picture(index)
        caption = [condition, _result(task, scene, column) if faces else "not found", name]
        boxes = [
            BoxOverlay(face.found, "good" if face.score >= test.threshold else "bad") for face in faces if face.found
        ]
        points = [point for face in faces for point in face.points]
        return close_up(
            image,
            None,
            _SIDE_PX,
            caption=caption,
            boxes=boxes if task.key == "detection" else [],
            points=points if task.key == "landmarks" else [],
        )

    flipping = [row["factor"] for row in metrics["ranking"] if flips[:, design.factors[row["factor"]]].any()]
    for factor in flipping[:_MOST_FACTORS]:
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
        title = f"{factor_name(factor)}: {counted(len(every), 'flip')}"
        if len(every) > _PAIRS:
            title += f", of which {_PAIRS} are shown"
        galleries.append(Gallery(title, pictures, paired=True))
    return galleries


def _result(task: Task, scene: int, column: int) -> str:
    """The score, the margin or the error in one image, since a share would only repeat that it flipped."""
    measure = task.others[0] if task.main.kind == "share" else task.main
    if np.isnan(value := measure.values[scene, column]):
        return "not found"
    return f"{measure.label.split()[-1].lower()} {value:{measure.format}}".replace("-", "−")
