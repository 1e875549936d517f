"""Work sent to an existing Dask scheduler."""

import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from facewright.core.cluster_checks import check_folder, check_versions
from facewright.core.errors import InputError
from facewright.core.version import code_digest

if TYPE_CHECKING:
    from distributed import Client, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_S = 5  # for the scheduler to answer, and again for it to have a worker
PATIENCE_S = 120  # after so long with no result, there must be a worker
_RECOUNT_S = 1

connected: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


@dataclass(frozen=True)
class Cluster:
    """A connection to the Dask scheduler at `address`, through its `client`."""

    address: str
    client: "Client"

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield the results of `function` on the `items` in order. A lost worker's tasks are run again."""
        from cloudpickle import dumps
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        pickled, threads, counted_at = dumps(function), 0, 0.0
        pending: deque[Future] = deque()
        try:
            for item in items:
                if time.monotonic() > counted_at + _RECOUNT_S:  # workers come and go
                    threads, counted_at = self._threads(), time.monotonic()
                pending.append(self.client.submit(_facewright_task, code_digest(), pickled, dumps(item), pure=False))
                while len(pending) > 4 * threads:
                    yield from self._first_results(pending)
            while pending:
                yield from self._first_results(pending)
        except KilledWorker:
            raise InputError(f"cluster={self.address}: one task killed several workers; is memory short?") from None
        except (ClosedClientError, futures.CancelledError, CommClosedError, ConnectionError):
            raise InputError(f"cluster={self.address}: the scheduler has gone; the same command resumes") from None
        finally:
            pending.clear()  # the scheduler drops a task that no future refers to

    def _first_results(self, pending: deque["Future"]) -> list[Any]:
        """Wait for the first task, and take it off with all that are done in a row: one request fetches them."""
        ready = [pending.popleft()]
        while pending and ready[-1].done() and pending[0].done():
            ready.append(pending.popleft())
        while True:
            try:
                return self.client.sync(self.client.gather, ready, callback_timeout=PATIENCE_S)
            except TimeoutError:
                if any(future.status == "error" for future in ready):
                    raise
                if not self._threads():
                    raise InputError(f"cluster={self.address}: no worker is left; the same command resumes") from None

    def _threads(self) -> int:
        with suppress(OSError):
            if self.client.status == "running":
                return sum(self.client.nthreads().values())
        raise ConnectionError


@contextmanager
def on_cluster(address: str | None, folder: Path | None = None) -> Iterator[None]:
    """Within this, portable work goes to the scheduler at `address`, if any. Its workers must share `folder`."""
    if address is None:
        yield
        return
    with _client(address) as client:
        check_versions(client, address)
        if folder is not None:
            check_folder(client, address, folder)
        token = connected.set(Cluster(address, client))
        try:
            yield
        finally:
            connected.reset(token)


@contextmanager
def _client(address: str) -> Iterator["Client"]:
    try:
        import dask
        import distributed
    except ImportError:
        raise InputError(f"cluster={address} needs Dask: install facewright[cluster]") from None
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            client = _in_time(lambda: distributed.Client(address, timeout=CONNECT_S, set_as_default=False))
        except OSError:
            raise InputError(f"cluster={address}: no Dask scheduler answered there") from None
        except (ValueError, TypeError, RuntimeError, ImportError) as error:
            raise InputError(f"cluster={address}: cannot connect: {error}") from None
        with client:
            try:
                client.wait_for_workers(1, timeout=CONNECT_S)
            except TimeoutError:
                raise InputError(f"cluster={address}: the scheduler has no workers") from None
            yield client


def _in_time(connect: Callable[[], "Client"]) -> "Client":
    """Dask itself waits for ever on a port that is open but silent."""
    outcome: futures.Future[Client] = futures.Future()

    def attempt() -> None:
        try:
            outcome.set_result(connect())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return outcome.result(2 * CONNECT_S)


def _facewright_task(code: str, function: bytes, item: bytes) -> object:
    """The arguments are pickled here, so that the scheduler need not load them and no two threads share them."""
    from threadpoolctl import threadpool_limits

    if code != code_digest():  # on a worker that joined after the checks
        raise InputError("a worker of the cluster runs other Facewright code than this machine; install the same")
    loaded = pickle.loads(function)
    with threadpool_limits(1):  # the last digits of a sum depend on the number of threads
        return loaded(pickle.loads(item))
