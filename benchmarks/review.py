"""Times review with 200,000 simulated reports waiting: `python -m benchmarks.review`."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.large_site import grow_to, scratch_site

REPORTS = 220_000
WAITING = 200_000


def show(name: str, *attempts: Callable[[], object]) -> None:
    seconds = []
    for attempt in attempts:
        start = time.perf_counter()
        reply = attempt()
        seconds.append(time.perf_counter() - start)
        assert getattr(reply, "status_code", 200) == 200, reply
    print(f"| {name} | {min(seconds) * 1000:,.0f} ms |", flush=True)


def run(folder: Path) -> None:
    from django.db import connection
    from django.test import Client

    from accounts.models import Role, User
    from config.demo.loop import add_island
    from fieldfare.progress import silent
    from fieldfare.simulation.scenario import simulate
    from occurrences.models import Observation
    from occurrences.reviewing import review_queue
    from occurrences.reviewing.receivers import screen_due
    from occurrences.scopes import scope_set

    area = add_island(simulate(folder, side=120), silent)
    grow_to(REPORTS)
    copies = Observation.objects.filter(source="copy").order_by("pk")
    copies.filter(pk__lt=copies[WAITING].pk).update(vouched=False)
    connection.cursor().execute("VACUUM ANALYZE")
    show("flagging all of them", screen_due)
    connection.cursor().execute("ANALYZE")

    expert = User.objects.create(email="expert@example.org", role=Role.EXPERT)
    client = Client(headers={"host": "localhost"})
    client.force_login(expert)
    as_json = {"Accept": "application/json"}
    verify = partial(client.post, data={"decision": "verified", "revision": 1}, headers=as_json)
    for name, regions in [("no scope", []), ("one region", area.regions.all()[:1])]:
        scope_set(expert=expert, regions=regions)
        urls = [f"/review/{report.pk}/" for report in review_queue(expert)[:3]]
        show(f"queue, {name}", *[partial(client.get, "/review/")] * 3)
        show(f"one report, {name}", *(partial(client.get, url) for url in urls))
        show(f"verifying, {name}", *(partial(verify, url) for url in urls))


if __name__ == "__main__":
    with scratch_site() as folder:
        run(folder)
