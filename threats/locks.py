from django.db import connection


def lock_threats() -> None:
    """Wait for other changes to versions or predictions, and hold them off until the commit."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('fieldfare.threats'))")
