"""Times pages at 10,000 and a million reports: `python -m benchmarks.pages SMALL LARGE`.

SMALL and LARGE are folders for the two sites, which are made if they are not there. It needs Linux.
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.addresses import Address, addresses
from benchmarks.large_site import fill, site_in

FEW = 10_000
REPEATS = 5
ENOUGH_SECONDS = 1


def measure(address: Address) -> tuple[float, int]:
    """Return a reply's least processor time, with the database's, in ms, and its queries."""
    from django.db import connection
    from django.test import Client

    from accounts.models import User

    client, seconds, queries = Client(headers={"host": "localhost"}), [], []
    if address.role != "visitor":
        client.force_login(User.objects.get(email=f"{address.role}@example.org"))
    with connection.cursor() as cursor:
        cursor.execute("SET max_parallel_workers_per_gather = 0; DELETE FROM cache")
    database = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")

    def clock() -> float:
        return time.process_time() + int(database.read_text().split()[0]) / 1e9

    def count(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    while len(seconds) < REPEATS and sum(seconds[1:]) < ENOUGH_SECONDS:
        queries.clear()
        with connection.execute_wrapper(count):
            start = clock()
            reply = client.get(address.url)
            seconds.append(clock() - start)
        assert reply.status_code in (200, 302), (address, reply)
    return min(seconds) * 1000, len(queries)


def measure_site(folder: Path, reports: int, only: list[str]) -> dict[str, tuple[float, int]]:
    with site_in(folder):
        fill(reports)
        return {each.name: measure(each) for each in addresses() if each.name in only or not only}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs=2)
    parser.add_argument("--reports", type=int, default=1_000_000)
    parser.add_argument("--only", action="append", default=[], metavar="PAGE")
    given = parser.parse_args()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # a process opens only one site
        measured = partial(measure_site, only=given.only)
        few, many = pool.map(measured, given.folders, (FEW, given.reports))
    print(f"| page | {FEW:,} | {given.reports:,} | ratio | queries |\n{'| --- ' * 5}|")
    for name, (few_ms, few_queries) in few.items():
        ms, queries = many[name]
        times = f"{few_ms:.0f} ms | {ms:.0f} ms | {ms / few_ms:.1f}"
        print(f"| {name} | {times} | {few_queries}, {queries} |")


if __name__ == "__main__":
    main()
