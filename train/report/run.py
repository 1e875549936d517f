"""The files that describe one run of `train` or `evaluate`."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from facewright.core.ledger import Ledger
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.exhibits import Section
from facewright.train.evaluation.headlines import headlines
from facewright.train.report import galleries, results
from facewright.train.report.page import write_page
from facewright.train.report.pictures import Cards, Gallery, Listing, Times
from facewright.train.report.text import counted

METRICS, CONFIG, PAGE = FILES = "metrics.json", "config.yaml", "report.html"
COMPONENTS = "components"  # the kind of the models that `train` makes by default
_LEFT_OUT = {  # by their keys in the metrics
    "unreadable": "that could not be read",
    "enrolled": "that the identifier learned from",
    "left_out": "that the identifier could not learn from",
}
_MOST_LISTED = 200  # images in one list of a page; the metrics have them all
_STUDY = (
    "The paper’s systems are compared in the first sections. The saved models share only their components with them,"
    " and do as follows."
)


@dataclass(frozen=True)
class ConfigText:
    """A run's config as text: the `whole` of it in YAML, and the keys that are `changed` from the defaults."""

    whole: str
    changed: str = ""


@dataclass(frozen=True, eq=False)
class Report:
    """All that is written about one run.

    Attributes:
        title: The page's heading.
        settings: The run's config.
        metrics: What goes into `metrics.json`.
        faces: What `metrics["detection"]` was measured on.
        people: What `metrics["identification"]` was measured on.
        components: What the models show of themselves. Without any, that section is left out.
        training: Samples of the training images.
        study: The sections of a paper's comparisons.
        notes: Sentences for the summary.
        sections: Any others, such as those of benchmarks.
        audit: The sections of an audit. They come first, and figures over all its conditions are not shown.
    """

    title: str
    settings: ConfigText
    metrics: Mapping[str, Any]
    faces: Evaluated | None
    people: Evaluated | None
    components: Sequence[object]
    training: Sequence[Gallery] = ()
    study: Sequence[Section] = ()
    notes: Sequence[str] = ()
    sections: Sequence[Section] = ()
    audit: Sequence[Section] = ()

    @property
    def summary(self) -> str:
        """The results in a few sentences."""
        answers = [] if self.audit else results.answers(self.metrics)
        opening = [_STUDY] if self.study else []
        return " ".join([*opening, *answers, *self.notes])

    def write(self, out: Path) -> None:
        """Write the metrics, the config and the page to the folder `out`.

        The figures come first, so that nothing in the making of pictures can lose them.
        """
        for name, text in ((METRICS, _as_json(self.metrics)), (CONFIG, self.settings.whole)):
            with Ledger(out).replacing(out / name) as file:
                file.write(text.encode(errors="backslashreplace"))
        sections = [section for section in self._sections() if section.exhibits]
        write_page(
            out / PAGE,
            self.title,
            self.summary,
            sections,
            [] if self.study or self.audit else [Cards(headlines(self.metrics))],
        )

    def _sections(self) -> list[Section]:
        metrics, sections, failures, samples = self.metrics, [*self.study, *self.audit], [], list(self.training)
        if self.faces:
            sections.append(results.detection_section(metrics["detection"]))
            failures += galleries.detection_failures(self.faces)
            if not (self.people and self.people.detections is self.faces.detections):  # or the same images come twice
                samples.append(_tested("detector", self.faces))
        if self.people:
            sections.append(results.identification_section(metrics["identification"]))
            failures += galleries.naming_failures(self.people)
            samples.append(_tested("identifier", self.people))
        sections += self.sections
        colours = galleries.KEY if failures else ""
        if self.faces and not failures:
            failures = [Gallery("", [], "None.")]
        listings = [
            Listing(f"{counted(len(left_out), 'image')} {why}", "\n".join(left_out[:_MOST_LISTED]))
            for key, why in _LEFT_OUT.items()
            if (left_out := metrics.get(key))
        ]
        sections.append(Section("Left out", "These count in no figure.", listings))
        if names := metrics.get("unpredicted"):
            listing = Listing(counted(len(names), "image"), "\n".join(names[:_MOST_LISTED]))
            sections.append(Section("Without predictions", "Nothing counts as found in these.", [listing]))
        seconds, reused = metrics["seconds"], [(name, None) for name in metrics.get("reused", ())]
        changed = [Listing("What differs from the defaults", self.settings.changed)] if self.settings.changed else []
        return [
            *sections,
            Section("Worst failures", colours, failures),
            Section("Samples", "", samples),
            Section("Components", "", self.components),
            Section("Time", f"{sum(seconds.values()):,.1f} s in all.", [Times([*seconds.items(), *reused])]),
            Section("Config", "", [*changed, Listing("Every setting", self.settings.whole, folded=bool(changed))]),
        ]


def withdraw_report(ledger: Ledger, kind: str) -> None:
    """Clear the way for the report on a new model of this `kind`, in the folder of the `ledger`.

    An earlier report on the same kind would no longer be true, and is deleted. One on another kind still is, and
    gets that kind's name, as in `landmarks-report.html`.
    """
    paths = [path for name in FILES if ledger.wrote(path := ledger.folder / name)]
    metrics = json.loads(paths[0].read_bytes()) if ledger.folder / METRICS in paths else None
    earlier = kind if metrics is None else metrics.get("network", {}).get("kind", COMPONENTS)
    for path in paths:
        if earlier != kind:
            with ledger.replacing(path.with_name(f"{earlier}-{path.name}")) as file:
                file.write(path.read_bytes())
        path.unlink()


def _tested(model: str, test: Evaluated) -> Gallery:
    return galleries.tested_samples(f"The {model}’s test images", test)


def _as_json(metrics: Mapping[str, Any]) -> str:
    """Indented, but with each list of numbers on one line."""
    text = json.dumps(metrics, indent=1, ensure_ascii=False)
    return re.sub(r"\[\n[-+\d.e,\s]+\]", lambda numbers: "".join(numbers[0].split()), text) + "\n"
