"""The site's locks that last until the commit. `jobs.locks` has those that outlast it."""

from enum import StrEnum

from django.db import connection


class Lock(StrEnum):
    # An import or an undo. Two at once could each take the same row for new.
    IMPORTS = "fieldfare.import"
    # A change of taxa's names, and whatever matches names to taxa.
    NAMES = "fieldfare.names"
    CLEANING = "fieldfare.cleaning"
    # An update of ranges. Two at once could each miss the other's report.
    RANGES = "fieldfare.ranges"
    ALERTS = "fieldfare.alerts"
    # A change to threat models, their layers or their predictions.
    THREATS = "fieldfare.threats"

    def hold(self) -> None:
        """Wait for whoever has it, then hold others off until this transaction ends."""
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [self.value])

    def hold_if_free(self) -> bool:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_xact_lock(hashtext(%s))", [self.value])
            return cursor.fetchone()[0]
