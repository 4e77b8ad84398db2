from procrastinate.contrib.django import app

from accounts.audit import Via, acting

# Two at once, so that a short job need not wait for an hour of training.
CONCURRENCY = 2


def work() -> None:
    """Run queued jobs until interrupted."""
    connector = app.connector.get_worker_connector()  # type: ignore[attr-defined]
    with app.replace_connector(connector), acting(Via.AUTOMATIC):
        app.run_worker(concurrency=CONCURRENCY, delete_jobs="always")
