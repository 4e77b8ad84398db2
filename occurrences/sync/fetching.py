"""One run of a sync. Each batch is stored together with the bookmarks that follow it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.gis.geos import Point
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.records.reader import read_rows
from occurrences.frames import observations_in
from occurrences.imports.services import records_store
from occurrences.models import ImportRun, Service, Sync, Taxon
from occurrences.models.import_run import COUNTS
from occurrences.sync import gbif, inaturalist
from occurrences.sync.client import Client, ServiceError, connect
from occurrences.sync.feed import Page, Record, Search

FEEDS = {Service.INATURALIST: inaturalist.FEED, Service.GBIF: gbif.FEED}
RECORDS_PER_BATCH = 10_000
# A change can take this long to show in a service's search.
OVERLAP = timedelta(days=1)
STORED_REPORTS = "stored"


def sync_run(
    *, sync: Sync, user: User | None = None, progress: Progress = silent
) -> dict[str, Any]:
    """Fetch what is new or changed, and return the tally. A failed run keeps what it fetched."""
    with _alone_on(sync), connect(getattr(settings, FEEDS[Service(sync.service)].setting)) as http:
        sync.refresh_from_db()
        run = _Run(sync, user, progress)
        try:
            run.fetch(Client(sync.get_service_display(), http, run.report))
        except ServiceError as error:
            run.store()
            advice = _("What was fetched is stored, and the next run goes on from there.")
            sync.failure = f"{error} {advice}"
            sync.save(update_fields=["failure"])
            raise ServiceError(sync.failure) from error
        run.store()
        sync.failure, sync.finished_at, sync.remarks = "", timezone.now(), run.remarks
        sync.save(update_fields=["failure", "finished_at", "remarks"])
    skipped = sum((Counter(stored.skipped) for stored in run.imports), Counter())
    counts = {name: sum(getattr(stored, name) for stored in run.imports) for name in COUNTS}
    return {**counts, "skipped": dict(skipped)}


@contextmanager
def _alone_on(sync: Sync) -> Iterator[None]:
    """A service's limits are for the whole site, so its syncs take turns."""
    lock = [f"fieldfare.sync.{sync.service}"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", lock)
        if not cursor.fetchone()[0]:
            service = sync.get_service_display()
            raise InputError(_("Another sync with %s is running. Try again later.") % service)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", lock)


class _Run:
    def __init__(self, sync: Sync, user: User | None, progress: Progress) -> None:
        self.sync, self.user, self.progress = sync, user, progress
        self.feed = FEEDS[Service(sync.service)]
        self.boundary = sync.area.boundary.prepared
        self.batch: dict[Any, Record] = {}
        self.imports: list[ImportRun] = []
        self.remarks: list[str] = []
        self.share, self.step = 0.0, ""

    def report(self) -> None:
        self.progress(self.share, self.step)

    def fetch(self, client: Client) -> None:
        taxa = list(Taxon.with_merged.filter(pk__in=self._taxon_ids()))
        # After a failure, those that have waited longest go first.
        taxa.sort(key=lambda taxon: self.sync.bookmarks.get(str(taxon.pk), {}).get("since", ""))
        if self.sync.service == Service.INATURALIST:
            self.step = _("Checking the reports that came earlier")
            covered = {pk for taxon in taxa for pk in taxon.covered_ids()}
            reports = observations_in(self.sync.area).filter(taxon__in=covered)
            pages = partial(inaturalist.changed_pages, client, reports)
            self._follow(self.sync.bookmarks.setdefault(STORED_REPORTS, {}), pages, lambda _: True)
        for done, taxon in enumerate(taxa):
            self.share, self.step = done / len(taxa), _("Fetching %s") % taxon
            self._fetch_taxon(client, taxon)

    def _taxon_ids(self) -> list[int]:
        return list(
            Sync.taxa.through.objects.filter(sync=self.sync).values_list("taxon", flat=True)
        )

    def _fetch_taxon(self, client: Client, taxon: Taxon) -> None:
        names = {"service": client.name, "taxon": taxon}
        bookmark = self.sync.bookmarks.setdefault(str(taxon.pk), {})
        with _understanding(client.name):
            key = bookmark["key"] = bookmark.get("key") or self.feed.taxon_key(client, taxon.name)
        if key is None:
            self.remarks.append(_("%(service)s has no one taxon named %(taxon)s.") % names)
            return

        def pages(since: datetime | None, position: Any) -> Iterator[Page]:
            return self.feed.pages(
                client, Search(key, self.sync.area.boundary.extent, since), position
            )

        if not self._follow(bookmark, pages, self._is_in_area):
            line = _("%(service)s has more of %(taxon)s at one spot than its search can list.")
            self.remarks.append(line % names)

    def _follow(
        self,
        bookmark: dict[str, Any],
        pages: Callable[[datetime | None, Any], Iterator[Page]],
        is_wanted: Callable[[Record], bool],
    ) -> bool:
        """Take a search to its end, and say whether that was all of it."""
        since = datetime.fromisoformat(bookmark["since"]) - OVERLAP if "since" in bookmark else None
        # What changes while a search is under way may be behind it, so the next starts from here.
        bookmark.setdefault("started", timezone.now().isoformat())
        is_whole = True
        remaining = pages(since, bookmark.get("position"))
        while True:
            with _understanding(self.sync.get_service_display()):
                if (page := next(remaining, None)) is None:
                    break
                wanted = filter(is_wanted, page.records)
                self.batch |= {record[self.feed.headers["id"]]: record for record in wanted}
            bookmark["position"], is_whole = page.position, is_whole and not page.truncated
            if len(self.batch) >= RECORDS_PER_BATCH:
                self.store()
        bookmark["since"], bookmark["position"] = bookmark.pop("started"), None
        return is_whole

    def _is_in_area(self, record: Record) -> bool:
        x, y = (record[self.feed.headers[axis]] for axis in "xy")
        return x is None or y is None or self.boundary.intersects(Point(float(x), float(y)))

    @transaction.atomic
    def store(self) -> None:
        if records := list(self.batch.values()):
            name = str(self.sync)
            stored = ImportRun(file_name=name, sync=self.sync, vouched=False, started_by=self.user)
            rows = [list(record.values()) for record in records]
            records_store(read_rows(list(records[0]), rows, name=name), stored)
            self.imports.append(stored)
            self.batch = {}
        self.sync.save(update_fields=["bookmarks"])


@contextmanager
def _understanding(service: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        line = _("%(service)s sent a reply that cannot be read (%(error)r).")
        raise ServiceError(line % {"service": service, "error": error}) from error
