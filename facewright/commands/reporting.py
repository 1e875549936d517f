"""What `train` and `evaluate` tell their reports, and the terminal."""

import json
from collections.abc import Iterator
from pathlib import Path

import yaml

from facewright.config.compose import Composed, Config, compose, defaults_of
from facewright.train.evaluation.exhibits import Table
from facewright.train.evaluation.headlines import headlines
from facewright.train.report.run import PAGE, ConfigText, Report
from facewright.train.report.text import as_text, cell_text


def settings_of(name: str, config: Config) -> ConfigText:
    """The `config` of the command with this `name` as text, with what differs from that command's defaults."""
    whole = yaml.safe_dump(dict(config), sort_keys=False, default_flow_style=None, allow_unicode=True, width=64)
    defaults = defaults_of(config) if isinstance(config, Composed) else compose(name)
    return ConfigText(whole, "\n".join(_changed(config | {"out": None}, defaults)))


def print_results(report: Report, out: Path) -> None:
    """Print the tables, the summary and the headline figures of a `report` that was written to `out`."""
    for table in (each for section in report.study for each in section.exhibits if isinstance(each, Table)):
        print(as_text(table), end="\n\n")
    print(report.summary)
    for figure in headlines(report.metrics):
        print(f"  {figure.label:26} {cell_text(figure.estimate, figure.format)}")
    print(f"{out / PAGE} shows the rest. The ranges are 95% confidence intervals.")


def _changed(config: Config, defaults: Config, prefix: str = "") -> Iterator[str]:
    """The keys that differ from the defaults, written as overrides."""
    for key, value in config.items():
        if isinstance(value, dict):
            yield from _changed(value, each if isinstance(each := defaults.get(key), dict) else {}, f"{prefix}{key}.")
        elif value != defaults.get(key):
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
            yield f"{prefix}{key}={text}"
