"""From the `jobs` and `cluster` keys to where the work runs."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from facewright.config.settings import whole_number
from facewright.core.cluster import on_cluster
from facewright.core.errors import InputError


def job_count(config: Mapping[str, Any]) -> int | None:
    """None is one worker for each core."""
    return None if config["jobs"] is None else whole_number("jobs", config["jobs"])


def cluster_of(config: Mapping[str, Any], shared: Path | None = None) -> AbstractContextManager[None]:
    """Within this, rendering and growing go to the config's cluster, if it names one."""
    address = config["cluster"]
    if address is not None and not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}", str(address)):
        raise InputError(f"cluster={address}: expected a Dask scheduler's address, as in tcp://HOST:8786")
    return on_cluster(address, shared)
