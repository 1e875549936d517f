"""From the `jobs` and `cluster` keys to where the work runs."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from facewright.core.cluster import on_cluster
from facewright.core.errors import InputError
from facewright.core.limits import Count
from facewright.core.validation import validate


@dataclass(frozen=True)
class WorkerSettings:
    """Where a command's work runs.

    Attributes:
        jobs: How many workers run on this machine. With None, there is one for each core.
        cluster: The address of a Dask scheduler, if portable work is to go there.
    """

    jobs: Count | None = None
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.cluster is not None and not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}", self.cluster):
            raise InputError(f"cluster={self.cluster}: expected a Dask scheduler's address, as in tcp://HOST:8786")


def job_count(config: Mapping[str, Any]) -> int | None:
    """Return how many workers the `config` asks for. None means one for each core."""
    return validate(WorkerSettings, "", config).jobs


def cluster_of(config: Mapping[str, Any], shared: Path | None = None) -> AbstractContextManager[None]:
    """Return a context in which portable work goes to the cluster that the `config` names, if it names one.

    The cluster's workers must all be able to write in the folder `shared`.
    """
    return on_cluster(validate(WorkerSettings, "", config).cluster, shared)
