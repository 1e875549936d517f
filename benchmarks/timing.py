"""Timing a whole process, and printing the result."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

FACEWRIGHT = sys.executable, "-m", "facewright"


@dataclass(frozen=True)
class Timing:
    """What a process cost.

    Attributes:
        seconds: The wall time.
        cpu_seconds: The user and system time of the process, and of the workers that it waited for.
        megabytes: The peak memory of the largest process, as Linux reports it.
        output: What it printed to standard output.
    """

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def timed(command: Sequence[str], folder: Path | str | None = None) -> Timing:
    """Run a `command` in `folder`. If it fails, exit with its messages."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=output, stderr=messages) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            messages.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{messages.read()}")
        output.seek(0)
        return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table under a `title`, with these `columns`, and each of the `rows` as it arrives."""
    print(f"\n### {title}\n")
    for row in itertools.chain([columns, ["---"] * len(columns)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
