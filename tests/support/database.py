"""A real PostGIS for the tests, and a quick way to refill it."""

import shutil

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction

APPS = ("occurrences", "models_app", "validation", "threats")


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    if settings.EMBEDDED_SERVER:
        settings.EMBEDDED_SERVER.start()


def pytest_unconfigure():
    if settings.EMBEDDED_SERVER:
        settings.EMBEDDED_SERVER.stop()
    shutil.rmtree(settings.HOME)


class Snapshot:
    """Runs a slow set-up once, and copies its rows into each later test's empty database."""

    def __init__(self, set_up):
        self.set_up = set_up
        self.tables = None

    def restore(self):
        models = [
            model
            for app in APPS
            for model in apps.get_app_config(app).get_models(include_auto_created=True)
        ]
        if self.tables is None:
            self.set_up()
            self.tables = {model._meta.db_table: _dump(model._meta.db_table) for model in models}
            return
        with transaction.atomic(), connection.cursor() as cursor:
            for table, rows in self.tables.items():
                with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                    copy.write(rows)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)


def _dump(table):
    with connection.cursor() as cursor, cursor.copy(f"COPY {table} TO STDOUT") as copy:
        return b"".join(map(bytes, copy))
