"""Times what keeping ranges current adds to a review: `python -m benchmarks.range_updates`."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.large_site import scratch_site
from benchmarks.review import show


def run(folder: Path) -> None:
    from django.db import connection, transaction
    from django.test import Client

    from occurrences.imports.services import records_import
    from occurrences.models import Observation
    from occurrences.ranges.updating import ranges_catch_up, ranges_follow

    @transaction.atomic
    def change(report_id: int) -> None:
        Observation.objects.filter(pk=report_id).update(review_verdict="rejected")
        ranges_follow()

    folder.mkdir()
    for name, count in [("Carex alba", 500), ("Carex nigra", 10_000), ("Carex flava", 100_000)]:
        x, y = np.random.default_rng(0).normal([[10], [46]], 1, (2, count))
        pd.DataFrame({"species": name, "lon": x, "lat": y}).to_csv(folder / "records.csv")
        records_import(path=folder / "records.csv", vouched=True, user=None)
        connection.cursor().execute("ANALYZE")
        ranges_catch_up()
        reports = list(Observation.objects.filter(taxon__name=name)[:3])
        show(f"one change, {count:,} reports", *(partial(change, r.pk) for r in reports))
    show("the worker's update", ranges_catch_up)
    page = partial(Client(headers={"host": "localhost"}).get, "/explore/ranges/3/")
    show("the page, first", page)
    show("the page, later", page, page)


if __name__ == "__main__":
    with scratch_site() as folder:
        run(folder)
