from collections.abc import Iterable

from django.db import connection

LOCKS = 64


def lock_taxa(taxon_ids: Iterable[int]) -> None:
    """Wait until nobody else is changing these taxa's versions or scores, until the commit.

    Without it, a review and a new version that commit together would miss each other. Taxa
    share a few locks, because an import can hold more taxa than PostgreSQL has locks.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(hashtext('fieldfare.taxon'), n) FROM unnest(%s::int[]) n",
            [sorted({taxon_id % LOCKS for taxon_id in taxon_ids})],
        )
