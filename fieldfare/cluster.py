"""Runs a function on a Dask cluster, whose workers need none of the caller's files."""

import hashlib
import pickle
import threading
import time
import uuid
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fieldfare.errors import CancelledError, FieldfareError

try:
    import cloudpickle
    import dask
    import distributed
except ImportError as error:
    raise FieldfareError(
        "FIELDFARE_DASK_SCHEDULER is set, but Dask is not installed. "
        "Install fieldfare[cluster], or unset it."
    ) from error

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60
_FUNCTIONS_KEPT = 4
_NUMERIC_LIBRARIES = ("numba", "numpy", "scikit-learn", "scipy")

# On a worker: the functions of the latest runs, least recently used first.
_functions: OrderedDict[str, Callable[[Any], Any]] = OrderedDict()
_functions_lock = threading.Lock()


@dataclass(frozen=True)
class _NotHeld:
    """A worker's reply to a task whose function it has yet to be sent."""

    worker: str


class Remote[Task, Result]:
    """Stands in for a function. Many threads may call it at once, each waiting for its result.

    The function, with all the data that it holds, goes to each worker once. The scheduler keeps
    it and every unfinished task, so that a worker's death loses nothing.
    """

    def __init__(self, client: distributed.Client, work: Callable[[Task], Result]) -> None:
        self._client, self._address = client, client.scheduler.address
        self._abandoned = threading.Event()
        self._name = uuid.uuid4().hex
        self._function = self._submit(bytes, cloudpickle.dumps((release(), _packed(work))))

    def __call__(self, task: Task) -> Result:
        packed = _packed(task)
        reply = self._wait(self._submit(_run, self._name, packed))
        if isinstance(reply, _NotHeld):
            there = {"workers": [reply.worker], "allow_other_workers": True}
            reply = self._wait(self._submit(_run, self._name, packed, self._function, **there))
        return pickle.loads(reply)

    def threads(self) -> int:
        """Return how many tasks the cluster runs at once, waiting a while if it has no workers."""
        deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
        with self._explaining_faults():
            while not (threads := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise FieldfareError(f"The Dask scheduler at {self._address} has no workers.")
                self._stop_if_abandoned(after_seconds=0.2)
        return threads

    def abandon(self) -> None:
        """Make the calls that are waiting give up."""
        self._abandoned.set()

    def _stop_if_abandoned(self, after_seconds: float = 0) -> None:
        if self._abandoned.wait(after_seconds):
            raise CancelledError

    def _submit(self, function: Callable[..., Any], *given: Any, **where: Any) -> Any:
        with self._explaining_faults():
            return self._client.submit(function, *given, pure=False, **where)

    def _wait(self, future: distributed.Future) -> Any:
        with self._explaining_faults():
            while True:
                with suppress(TimeoutError):
                    future.exception(timeout=1)
                    break
                self._stop_if_abandoned()
                self.threads()
            return future.result()

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker as error:
            raise FieldfareError(
                "Several Dask workers died on the same task. They may be short of memory."
            ) from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, _CONNECTION_ERRORS):
                raise
            raise FieldfareError(f"The Dask scheduler at {self._address} was lost.") from error


_CONNECTION_ERRORS = (distributed.CancelledError, distributed.comm.CommClosedError)


@contextmanager
def on_cluster[Task, Result](
    work: Callable[[Task], Result], address: str
) -> Iterator[Remote[Task, Result]]:
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise FieldfareError(
            f"The Dask scheduler at {address} cannot be reached. Start it, or unset "
            f"FIELDFARE_DASK_SCHEDULER to work on this machine. ({error})"
        ) from error
    # A window of layers travels inside its task on purpose.
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"})
    try:
        yield Remote(client, work)
    finally:
        client.close()  # the scheduler then drops this run's tasks


@cache
def release() -> str:
    """Return a digest of the code on which results depend."""
    digest = hashlib.sha256(" ".join(map(version, _NUMERIC_LIBRARIES)).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _packed(value: object) -> bytes:
    # Dask's own packing makes arrays read-only, for which numba would compile each kernel again.
    return cloudpickle.dumps(value)


def _run(name: str, task: bytes, function: bytes | None = None) -> bytes | _NotHeld:
    import scipy.linalg  # noqa: F401 - its BLAS must be loaded before it can be limited

    from fieldfare.learners.blas import single_threaded_blas

    with _functions_lock:
        if name not in _functions:
            if function is None:
                return _NotHeld(distributed.get_worker().address)
            _functions[name] = _unpacked(function)
        _functions.move_to_end(name)
        work = _functions[name]
        if len(_functions) > _FUNCTIONS_KEPT:
            _functions.popitem(last=False)
    with single_threaded_blas():
        return _packed(work(pickle.loads(task)))


def _unpacked(function: bytes) -> Callable[[Any], Any]:
    callers_release, work = pickle.loads(function)
    if callers_release != release():
        raise FieldfareError(
            f"The Dask worker at {distributed.get_worker().address} has another release of "
            f"Fieldfare, or of {', '.join(_NUMERIC_LIBRARIES)}. Install the same on every machine."
        )
    return pickle.loads(work)
