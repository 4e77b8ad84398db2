"""What every site command does first."""

import os
import sys

import django
from django.conf import settings
from django.db import DatabaseError, OperationalError, connection

from fieldfare.errors import FieldfareError, InputError


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        django.setup()
    except ValueError as error:
        raise InputError(f"A setting in the environment cannot be used: {error}") from error


def open_database() -> None:
    """Load Django, start the embedded database if the site uses it, and connect."""
    load_django()
    try:
        if settings.EMBEDDED_SERVER:
            with connection.wrap_database_errors:
                settings.EMBEDDED_SERVER.start()
        connection.ensure_connection()
    except OperationalError as error:
        raise FieldfareError(f"The database cannot be reached: {error}") from error


def open_site() -> None:
    """Open the database and bring it up to this release, backing up what it holds first."""
    open_database()
    from config.backup.making import backup_before_migrating
    from config.backup.tables import holds_rows
    from config.database import schema
    from jobs.locks import locked
    from jobs.orphans import database_in_use_since

    with locked(schema.SCHEMA_LOCK):
        database_in_use_since()
        applied = schema.applied_migrations()
        advice = "Upgrade Fieldfare, or restore a backup that this release made."
        schema.refuse_if_newer(applied, "The database", advice)
        if not schema.is_behind():
            return
        if applied and holds_rows():
            print(f"Backed up the database to {backup_before_migrating()}", file=sys.stderr)
        print("Preparing the database", file=sys.stderr)
        try:
            schema.migrate()
        except DatabaseError as error:
            raise FieldfareError(f"The database could not be prepared: {error}") from error
