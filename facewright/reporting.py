"""What `train` and `evaluate` tell their reports, and the terminal."""

from pathlib import Path
from typing import Any

import yaml

from facewright.config import Config, compose
from facewright.train.evaluation.exhibits import Table
from facewright.train.evaluation.headlines import headlines
from facewright.train.report.run import PAGE, Report, Settings
from facewright.train.report.text import as_text, cell_text


def settings_of(name: str, config: Config) -> Settings:
    changed = _changed(config | {"out": None}, compose(name))
    return Settings(_yaml(config), _yaml(changed) if changed else "")


def print_results(report: Report, out: Path) -> None:
    for table in (each for section in report.study for each in section.exhibits if isinstance(each, Table)):
        print(as_text(table), end="\n\n")
    print(report.summary)
    for figure in headlines(report.metrics):
        print(f"  {figure.label:23} {cell_text(figure.estimate, figure.format)}")
    print(f"{out / PAGE} shows the rest. The ranges are 95% confidence intervals.")


def _changed(config: Config, defaults: Config) -> Config:
    changed: dict[str, Any] = {}
    for key, value in config.items():
        if value != (default := defaults.get(key)):
            changed[key] = _changed(value, default) if isinstance(value, dict) and isinstance(default, dict) else value
    return changed


def _yaml(config: Config) -> str:
    flat = not any(isinstance(value, dict | list) for value in config.values())
    return yaml.safe_dump(config, sort_keys=False, default_flow_style=False if flat else None, allow_unicode=True)
