from procrastinate.contrib.django import app

# Two at once, so that a short job need not wait for an hour of training.
CONCURRENCY = 2


def work() -> None:
    """Run queued jobs until interrupted."""
    with app.replace_connector(app.connector.get_worker_connector()):  # type: ignore[attr-defined]
        app.run_worker(concurrency=CONCURRENCY, delete_jobs="always")
