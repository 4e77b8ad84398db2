from collections.abc import Callable
from typing import Any

from procrastinate.contrib.django import app

from accounts.audit import Via, acting
from jobs.recovery import jobs_fail_abandoned
from jobs.storage.copies import copies_release

# Two at once, so that a short job need not wait for an hour of training.
CONCURRENCY = 2


def work() -> None:
    """Run queued jobs until interrupted."""
    jobs_fail_abandoned()
    connector = app.connector.get_worker_connector()  # type: ignore[attr-defined]
    around = [*app.worker_defaults["task_middleware"], _releasing_copies]
    with app.replace_connector(connector), acting(Via.AUTOMATIC):
        app.run_worker(concurrency=CONCURRENCY, delete_jobs="always", task_middleware=around)


def _releasing_copies(call_next: Callable[[], Any], context: object, worker: object) -> Any:
    try:
        return call_next()
    finally:
        copies_release()
