"""Named locks in the database, which all of a site's processes share."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Hold a lock across transactions. It ends with the connection if the process dies."""
    # A query that waited would hold a snapshot, and deadlock with a migration's concurrent index.
    with connection.cursor() as cursor:
        while not cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [name]).fetchone()[0]:
            time.sleep(0.1)
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [name])


def try_shared_lock(name: str) -> bool:
    """Keep `locked` waiting until this transaction ends, or return False if it came first."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock_shared(hashtext(%s))", [name])
        return cursor.fetchone()[0]
