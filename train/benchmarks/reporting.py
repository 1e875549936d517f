"""The results of benchmarks as a report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from facewright.train.benchmarks.benchmark import Benchmark, BenchmarkResult
from facewright.train.evaluation.exhibits import Section
from facewright.train.evaluation.headlines import all_figures
from facewright.train.evaluation.rates import tested_on
from facewright.train.report.pictures import Figures
from facewright.train.report.run import ConfigText, Report
from facewright.train.report.text import heads_text


def benchmark_report(
    title: str, settings: ConfigText, results: Sequence[tuple[Benchmark, BenchmarkResult]], metrics: Mapping[str, Any]
) -> Report:
    """A report with this `title` and these `settings`, on the `results` of some benchmarks and any other `metrics`."""
    return with_benchmarks(Report(title, settings, metrics, None, None, []), results)


def with_benchmarks(report: Report, results: Sequence[tuple[Benchmark, BenchmarkResult]]) -> Report:
    """The `report` with a section, figures and a sentence for each of the `results`."""
    scored = {
        benchmark.key: tested_on(head for image in benchmark.images for head in image.heads) | dict(result.metrics)
        for benchmark, result in results
    }
    sections = [
        Section(
            f"Results on {benchmark.title}",
            heads_text(scored[benchmark.key]),
            [Figures(all_figures({benchmark.key: result.metrics})), *result.exhibits, *result.failures],
        )
        for benchmark, result in results
    ]
    unreadable = [message for _, result in results for message in result.unreadable]
    return replace(
        report,
        metrics={**scored, **report.metrics, "unreadable": unreadable},
        sections=[*sections, *report.sections],
        notes=[*(result.summary for _, result in results), *report.notes],
    )
