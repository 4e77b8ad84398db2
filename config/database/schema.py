"""Which migrations a database has, against those of this release."""

from collections.abc import Collection
from typing import Any

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from fieldfare.errors import InputError

# Held to migrate or restore.
SCHEMA_LOCK = "fieldfare.migrate"


def applied_migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def refuse_if_newer(migrations: Collection[str], what: str, advice: str) -> None:
    loader = MigrationLoader(None)
    replaced = (key for squashed in loader.replacements.values() for key in squashed.replaces)
    known = set(map(".".join, [*loader.disk_migrations, *replaced]))
    if unknown := set(migrations) - known:
        raise InputError(
            f"{what} is from a newer release: it has the migration {min(unknown)}, "
            f"which this Fieldfare lacks. {advice}"
        )


def migrate() -> None:
    call_command("createcachetable", verbosity=0)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def migrate_where(*, leaving_out: str, only: Collection[str] | None = None) -> None:
    """Apply the missing migrations of all apps but one, inside the caller's transaction."""

    def settle(*step: Any) -> None:
        connection.check_constraints()  # a table with checks pending cannot be altered

    executor = MigrationExecutor(connection, progress_callback=settle)
    targets = [
        key
        for key in executor.loader.graph.nodes
        if key[0] != leaving_out and (only is None or ".".join(key) in only)
    ]
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    wanted = [step for step in plan if (step[0].app_label, step[0].name) in targets]
    executor.migrate(targets, plan=wanted)
