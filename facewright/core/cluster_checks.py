"""Whether a cluster's workers can do what this machine would."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, Any

from facewright.core.errors import InputError
from facewright.core.version import code_digest

if TYPE_CHECKING:
    from distributed import Client

_PACKAGES = ["facewright", "numpy", "numba", "opencv-python-headless"]  # what the pixels depend on


def check_versions(client: "Client", address: str) -> None:
    """Refuse unless the workers of the `client` at `address` have this machine's libraries and Facewright code."""
    found: Any = client.get_versions(packages=_PACKAGES)
    ours = _versions(found["client"]["packages"])
    for worker, report in found["workers"].items():
        for name, theirs in _versions(report["packages"]).items():
            if theirs != ours[name]:
                raise InputError(
                    f"cluster={address}: the worker {worker} has "
                    + (f"{name} {theirs}" if theirs else f"no {name}")
                    + f", but this machine has {name} {ours[name]}; install the same on both"
                )
    for worker, code in client.run(code_digest, on_error="return").items():
        if code != code_digest():
            raise InputError(
                f"cluster={address}: the worker {worker} runs other Facewright code, configs or assets than this "
                "machine; install the same on both, and start the worker again"
            )


def check_folder(client: "Client", address: str, folder: Path) -> None:
    """Refuse unless each worker of the `client` at `address` can write in `folder`, or in its nearest parent."""
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.is_dir())
    with NamedTemporaryFile(prefix=".facewright-", dir=nearest) as probe:
        answers = client.run(_can_write_beside, probe.name)
    if unable := sorted(worker for worker, can in answers.items() if not can):
        raise InputError(
            f"cluster={address}: {len(unable)} of {len(answers)} workers, such as {unable[0]}, cannot see or write "
            f"{folder.resolve()}; choose a folder that all machines share under the same path"
        )


def _versions(packages: dict[str, str | None]) -> dict[str, str | None]:
    python = ".".join(str(packages["python"]).split(".")[:2])
    return {"Python": python} | {name: packages.get(name) for name in _PACKAGES}


def _can_write_beside(probe: str) -> bool:
    return Path(probe).exists() and os.access(Path(probe).parent, os.W_OK)
