"""What every site command does first."""

import os
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from fieldfare.errors import FieldfareError

MIGRATION_LOCK = "hashtext('fieldfare.migrate')"


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()


def open_site() -> None:
    """Load Django, start the embedded database if the site uses it, and migrate."""
    load_django()
    if settings.EMBEDDED_SERVER:
        settings.EMBEDDED_SERVER.start()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise FieldfareError(f"The database cannot be reached: {error}") from error
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_lock({MIGRATION_LOCK})")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database", file=sys.stderr)
            call_command("createcachetable", verbosity=0)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        cursor.execute(f"SELECT pg_advisory_unlock({MIGRATION_LOCK})")
