"""Times public pages at 10,000 and a million simulated reports: `python -m benchmarks.pages`."""

import argparse
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from config.startup import open_site

FEW = 10_000
REPEATS = 9

# Copies of the island's records, each moved by up to 2 km and ten years. A twentieth are obscured.
MULTIPLY = """
    INSERT INTO occurrences_observation
        (taxon_id, point, first_day, last_day, vouched, private, source, source_id)
    SELECT taxon_id, ST_Translate(point, random() * 0.04 - 0.02, random() * 0.04 - 0.02),
        first_day - 365 * (n %% 10), last_day - 365 * (n %% 10), random() < 0.9, random() < 0.05,
        'copy', n
    FROM generate_series(%(first)s, %(last)s) n JOIN originals ON position = n %% %(originals)s
    ORDER BY n
"""


def set_up(folder: Path) -> dict[str, str]:
    """Add the island and one map, and return the addresses to time."""
    from config.demo.loop import add_island
    from fieldfare.progress import silent
    from fieldfare.simulation.scenario import simulate
    from fieldfare.suitability.settings import Settings
    from models_app.training import versions_train
    from occurrences.taxa import taxon_named

    scenario = simulate(folder, side=120)
    area = add_island(scenario, silent)
    taxon, region = taxon_named(scenario.good), area.regions.earliest("name")
    versions_train(area=area, taxa=[taxon], until=scenario.cutoff, settings=Settings())
    x, y = area.boundary.centroid.coords

    def points(*sides: float) -> str:
        view = zip(("west", "south", "east", "north"), sides, strict=True)
        return f"/reports/points.json?{urlencode(dict(view))}"

    whole = points(*area.boundary.buffer(0.1).extent)
    filters = {
        "": "",
        ", one species": f"taxon={taxon.pk}",
        ", awaiting review": "status=unverified",
        ", one region": f"region={region.pk}",
        ", one month": "date_from=2020-06-01&date_to=2020-06-30",
    }
    lists = {"list": "/explore/?", "API list": "/api/reports/?", "map": f"{whole}&"}
    return {
        "species list": "/explore/species/",
        "species page": f"/explore/species/{taxon.pk}/",
        "likely near me": f"/explore/near-me/?longitude={x}&latitude={y}",
        "habitat tile": f"/habitat/{taxon.versions.get().pk}/3/3/2.png",
        **{
            page + name: url + query
            for page, url in lists.items()
            for name, query in filters.items()
        },
        "map, zoomed to 10 km": points(x - 0.05, y - 0.05, x + 0.05, y + 0.05),
    }


def grow_to(reports: int) -> None:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TABLE IF NOT EXISTS originals AS"
            " SELECT *, row_number() OVER (ORDER BY md5(id::text)) - 1 AS position"
            " FROM occurrences_observation"
        )
        cursor.execute(
            "SELECT count(*), (SELECT count(*) FROM originals) FROM occurrences_observation"
        )
        stored, originals = cursor.fetchone()
        cursor.execute("SELECT setseed(0)")
        cursor.execute(MULTIPLY, {"first": stored + 1, "last": reports, "originals": originals})
        cursor.execute("VACUUM ANALYZE")


def measure(url: str) -> tuple[float, int]:
    """Return the fastest of several replies to a visitor, in milliseconds, and its queries."""
    from django.core.cache import cache
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, seconds = Client(headers={"host": "localhost"}), []
    for _ in range(REPEATS):
        cache.clear()
        with CaptureQueriesContext(connection) as queries:
            start = time.perf_counter()
            reply = client.get(url)
            seconds.append(time.perf_counter() - start)
        assert reply.status_code == 200, (url, reply)
    return min(seconds) * 1000, len(queries)


def compare(urls: dict[str, str], many: int) -> None:
    results = []
    for reports in (FEW, many):
        grow_to(reports)
        results.append([measure(url) for url in urls.values()])
    print(f"| page | {FEW:,} | {many:,} | ratio | queries |\n| --- | --- | --- | --- | --- |")
    for name, (few_ms, few_queries), (ms, queries) in zip(urls, *results, strict=True):
        times = f"{few_ms:.0f} ms | {ms:.0f} ms | {ms / few_ms:.1f}"
        print(f"| {name} | {times} | {few_queries}, {queries} |")


@contextmanager
def scratch_site() -> Iterator[Path]:
    """Open a database of its own, never the site's, and yield a folder for the island."""
    with TemporaryDirectory() as folder:
        os.environ.update(FIELDFARE_HOME=f"{folder}/home", DATABASE_URL="")
        from django.conf import settings

        try:
            open_site()
            yield Path(folder, "island")
        finally:
            settings.EMBEDDED_SERVER.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=1_000_000)
    many = parser.parse_args().reports
    with scratch_site() as folder:
        compare(set_up(folder), many)


if __name__ == "__main__":
    main()
