"""Fifty people use `serve` at a million reports: `python -m benchmarks.load FOLDER`.

The site is made in FOLDER if it is not there. A run adds a few reports and reviews to it.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
import numpy as np

from benchmarks.addresses import Address, addresses
from benchmarks.large_site import fill, site_in

PEOPLE = {"visitor": 25, "volunteer": 15, "expert": 6, "manager": 4}
SECONDS_BETWEEN_REQUESTS = 5
TARGET_MS = 300
WRITES = [
    Address("send a report", "volunteer", "/api/reports/", 2),
    Address("verify a report", "expert", "/api/reviews/", 5),
]


class Reply(NamedTuple):
    name: str
    ms: float
    failure: str


class Person(NamedTuple):
    headers: dict[str, str]
    requests: list[tuple[Address, dict[str, Any] | None]]


def signed_in(role: str, number: int) -> dict[str, str]:
    from django.conf import settings
    from django.test import Client

    from accounts.services import user_add
    from accounts.terms import terms_agree

    if role == "visitor":
        return {}
    terms_agree(user := user_add(email=f"{role}{number}@example.org", role=role))
    (client := Client()).force_login(user)
    session, csrf = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}", "c" * 32
    return {"Cookie": f"{session}; {settings.CSRF_COOKIE_NAME}={csrf}", "X-CSRFToken": csrf}


def plan(requests_each: int) -> list[Person]:
    from occurrences.models import Observation, Status

    waiting = Observation.objects.filter(status=Status.UNVERIFIED, source="copy").order_by("pk")
    reports, choices, rng = waiting.iterator(), addresses() + WRITES, random.Random(0)

    def body(address: Address) -> dict[str, Any] | None:
        if address not in WRITES:
            return None
        report = next(reports)
        if address.role == "expert":
            return {"report": report.pk, "revision": report.revision, "decision": "verified"}
        place = {"longitude": report.point.x, "latitude": report.point.y}
        return {"taxon": report.taxon_id, "day": time.strftime("%Y-%m-%d"), **place}

    people = []
    for role, count in PEOPLE.items():
        own = [address for address in choices if address.role == role]
        for number in range(1, count + 1):
            asked = rng.choices(own, [address.weight for address in own], k=requests_each)
            people.append(Person(signed_in(role, number), [(each, body(each)) for each in asked]))
    reports.close()
    return people


@contextmanager
def serving(port: int) -> Iterator[str]:
    server = subprocess.Popen([sys.executable, "-m", "config", "serve", f"--port={port}"])
    base = f"http://127.0.0.1:{port}"
    try:
        while not is_healthy(base):
            assert server.poll() is None
            time.sleep(1)
        yield base
    finally:
        server.terminate()
        server.wait()


def is_healthy(base: str) -> bool:
    try:
        return httpx2.get(f"{base}/health/", trust_env=False).is_success
    except httpx2.TransportError:
        return False


async def run(base: str, people: list[Person]) -> list[Reply]:
    """Each request goes at its time, however slow the earlier ones are."""
    start, rng = time.perf_counter() + 1, random.Random(0)
    no_reuse = httpx2.Limits(max_connections=None, max_keepalive_connections=0)

    async def ask(due: float, person: Person, address: Address, body: Any) -> Reply:
        await asyncio.sleep(due - time.perf_counter())
        try:
            method = "POST" if body else "GET"
            reply = await client.request(
                method, address.url, json=body, headers={"Cookie": ""} | person.headers
            )
            failure = "" if reply.is_success else f"status {reply.status_code}"
        except httpx2.TransportError as error:
            failure = repr(error)
        return Reply(address.name, 1000 * (time.perf_counter() - due), failure)

    async with httpx2.AsyncClient(
        base_url=base, timeout=60, limits=no_reuse, trust_env=False
    ) as client:
        return await asyncio.gather(
            *(
                ask(start + SECONDS_BETWEEN_REQUESTS * (offset + turn), person, *request)
                for person, offset in [(person, rng.random()) for person in people]
                for turn, request in enumerate(person.requests)
            )
        )


def summarise(replies: list[Reply]) -> bool:
    by_name, times = defaultdict(list), np.array([reply.ms for reply in replies])
    for reply in replies:
        by_name[reply.name].append(reply.ms)
    print(f"| slowest | requests | over {TARGET_MS} ms | median |\n{'| --- ' * 4}|")
    for name, own in sorted(by_name.items(), key=lambda item: -np.median(item[1]))[:12]:
        late = sum(ms > TARGET_MS for ms in own)
        print(f"| {name} | {len(own)} | {late} | {np.median(own):.0f} ms |")
    failed = Counter(reply.failure for reply in replies if reply.failure)
    for failure, count in failed.items():
        names = sorted({reply.name for reply in replies if reply.failure == failure})
        print(f"{count} failed with {failure}: {'; '.join(names)}")
    is_write = np.isin([reply.name for reply in replies], [write.name for write in WRITES])
    for kind, own_times in (("pages", times[~is_write]), ("writes", times[is_write])):
        median, high = np.percentile(own_times, [50, 95])
        print(
            f"{own_times.size:,} {kind}: {np.mean(own_times <= TARGET_MS):.1%} within {TARGET_MS} "
            f"ms. Median {median:.0f} ms, 95th percentile {high:.0f} ms, "
            f"slowest {own_times.max():.0f} ms."
        )
    print(f"{failed.total()} of {len(replies):,} requests failed.")
    return not failed and bool(np.percentile(times[~is_write], 95) <= TARGET_MS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reports", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--port", type=int, default=8001)
    given = parser.parse_args()
    with site_in(given.folder):
        fill(given.reports)
        people = plan(given.seconds // SECONDS_BETWEEN_REQUESTS)
        with serving(given.port) as base:
            replies = asyncio.run(run(base, people))
    sys.exit(not summarise(replies))


if __name__ == "__main__":
    main()
