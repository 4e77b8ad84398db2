"""The database's rows, copied out and in.

A backup holds no SQL. Migrations make the tables again, so it moves between PostgreSQL versions
and needs no superuser.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from psycopg.sql import SQL, Composable, Identifier

from config.backup.archive import BLOCK_BYTES, Table

# Its queue is made afresh. Its migrations add values to types, so one transaction cannot hold them.
QUEUE_APP = "procrastinate"
LEFT_OUT = ("cache", "django_migrations", "django_session")
BOOKKEEPING = ("auth_permission", "django_content_type", "jobs_backup")

_OURS = """
    {catalogue}.{prefix}namespace = current_schema()::regnamespace
    AND pg_has_role({catalogue}.{prefix}owner, 'USAGE')
    AND NOT EXISTS (
        SELECT FROM pg_depend WHERE classid = '{catalogue}'::regclass
        AND objid = {catalogue}.oid AND deptype IN ('e', 'i')
    )
"""
OUR_RELATIONS = _OURS.format(catalogue="pg_class", prefix="rel")
# Nothing that belongs to an extension, such as PostGIS, or to another role.
DROPS = f"""
    SELECT format('DROP %s IF EXISTS %s CASCADE', type, identity) FROM (
        SELECT tableoid, oid FROM pg_class
        WHERE relkind IN ('r', 'v', 'm', 'S') AND {OUR_RELATIONS}
        UNION ALL SELECT tableoid, oid FROM pg_proc
        WHERE {_OURS.format(catalogue="pg_proc", prefix="pro")}
        UNION ALL SELECT tableoid, oid FROM pg_type
        WHERE {_OURS.format(catalogue="pg_type", prefix="typ")}
    ) AS objects (catalogue, id), pg_identify_object(catalogue, id, 0)
"""
COLUMNS = f"""
    SELECT relname, attname, pg_sequence_last_value(
        pg_get_serial_sequence(quote_ident(relname), attname)::regclass
    )
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relkind = 'r' AND {OUR_RELATIONS}
        AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ORDER BY relname, attnum
"""
FOREIGN_KEYS = """
    SELECT format('ALTER TABLE %%I DROP CONSTRAINT %%I', relname, conname), format(
        'ALTER TABLE %%I ADD CONSTRAINT %%I %%s',
        relname, conname, pg_get_constraintdef(pg_constraint.oid)
    )
    FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
    WHERE contype = 'f' AND relname = ANY(%s) AND pg_table_is_visible(conrelid)
"""
OTHER_CONNECTIONS = """
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
    AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""


def site_tables() -> dict[str, Table]:
    """Describe the tables that the database has now, whichever release or app made them."""
    tables: dict[str, Table] = {}
    for name, column, last_value in _run(COLUMNS):
        if name not in LEFT_OUT and not name.startswith(f"{QUEUE_APP}_"):
            table = tables.setdefault(name, Table([], {}))
            table.columns.append(column)
            if last_value is not None:
                table.sequences[column] = last_value
    return tables


def holds_rows() -> bool:
    return any(
        _run(SQL("SELECT FROM {} LIMIT 1").format(Identifier(name)))
        for name in site_tables()
        if name not in BOOKKEEPING
    )


def is_in_use() -> bool:
    return bool(_run(OTHER_CONNECTIONS))


def snapshot_start() -> None:
    """Make the rest of this transaction see one moment, and write values that read back exactly."""
    _run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    _run("SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres")
    _run("SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0")
    _run("SET LOCAL idle_in_transaction_session_timeout = 0")


def table_blocks(name: str, table: Table) -> Iterator[bytes]:
    block = bytearray()
    with _copy(name, table, "TO STDOUT") as copy:
        for row in copy:
            block += row
            if len(block) >= BLOCK_BYTES:
                yield bytes(block)
                block.clear()
    yield bytes(block)


def everything_drop() -> None:
    for (statement,) in _run(DROPS):
        _run(statement)


@contextmanager
def refilling(names: list[str]) -> Iterator[None]:
    """Empty the tables. Triggers are off in the block, and foreign keys are checked at its end."""
    keys = _run(FOREIGN_KEYS, [names])
    for drop, _add in keys:
        _run(drop)
    for table in map(Identifier, names):
        _run(SQL("ALTER TABLE {0} DISABLE TRIGGER USER; TRUNCATE {0}").format(table))
    yield
    for table in map(Identifier, names):
        _run(SQL("ALTER TABLE {0} ENABLE TRIGGER USER; ANALYZE {0}").format(table))
    for _drop, add in keys:
        _run(add)


def table_fill(name: str, table: Table, blocks: Iterable[bytes]) -> None:
    with _copy(name, table, "FROM STDIN") as copy:
        for block in blocks:
            copy.write(block)
    for column, last_value in table.sequences.items():
        _run(
            "SELECT setval(pg_get_serial_sequence(quote_ident(%s), %s), %s)",
            [name, column, last_value],
        )


@contextmanager
def _copy(name: str, table: Table, direction: str) -> Iterator[Any]:
    columns = SQL(", ").join(map(Identifier, table.columns))
    statement = SQL("COPY {} ({}) {}").format(Identifier(name), columns, SQL(direction))
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(statement) as copy,
    ):
        yield copy


def _run(statement: str | Composable, parameters: list[Any] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return [] if cursor.description is None else cursor.fetchall()
