"""Verified finds by taxon and month, which triggers on the reports keep in `monthly_finds`.

A taxon and month may have several rows, to be added up. A writer merges only the rows that nobody
else holds, so that a report never waits for an import.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db import connection

UNKNOWN_MONTH = 0


def monthly_finds(taxon_ids: Iterable[int]) -> dict[int, list[int]]:
    """Return 13 counts for each taxon: those of no one month, then January's to December's."""
    counts: dict[int, list[int]] = defaultdict(lambda: [0] * 13)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT taxon_id, month, reports FROM monthly_finds WHERE taxon_id = ANY(%s)",
            [list(taxon_ids)],
        )
        for taxon_id, month, reports in cursor:
            counts[taxon_id][month] += reports
    return counts
