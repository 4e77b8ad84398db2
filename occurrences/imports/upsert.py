"""The statements that bring a file's rows into the stored reports."""

from typing import Any

import pandas as pd
from django.db import connection

from occurrences.bulk import copy_in
from occurrences.imports.merge import merged_columns
from occurrences.models import ImportRun

# Apart from the coordinates, the columns are named as in the reports' table.
CONTENT = {
    "source": "text",
    "source_id": "text",
    "source_taxon": "text",
    "first_day": "date",
    "last_day": "date",
    "obscured": "bool",
    "private": "bool",
    "source_status": "text",
    "source_verdict": "text",
    "accuracy_m": "float8",
    "finding": "text",
    "wild": "bool",
    "harm": "bool",
    "voucher": "bool",
    "observer_name": "text",
    "licence": "text",
    "locality": "text",
    "notes": "text",
    "abundance": "text",
    "infested_area_m2": "float8",
}
DIGESTED = {**CONTENT, "longitude": "float8", "latitude": "float8"}
STAGED = {**DIGESTED, "taxon_id": "bigint", "content_id": "text"}
RENAMED = {"taxon": "source_taxon", "verification": "source_verdict", "observer": "observer_name"}

INCOMING = f"""(
    SELECT s.*, t.sensitive, ST_Point(longitude, latitude, 4326) AS point,
        s.source = %(source)s AS first_hand,
        CASE WHEN s.source = %(source)s THEN
            hash_record_extended(ROW({", ".join(f"s.{name}" for name in DIGESTED)}), 0)
        END AS digest,
        %(vouched)s AND source_verdict = '' AS vouched
    FROM staged s JOIN occurrences_taxon t ON t.id = s.taxon_id
) AS i"""
SAME_RECORD = "o.source = i.source AND o.source_id = i.source_id"

# A row of a newly named dataset takes over the report that its content made earlier.
FORGET_CONTENT_IDS = f"""
    UPDATE staged i SET content_id = i.source_id FROM occurrences_observation o WHERE {SAME_RECORD}
"""
COPIED = ", ".join((*CONTENT, "taxon_id", "point", "sensitive", "vouched"))
INSERT = f"""
    INSERT INTO occurrences_observation
        ({COPIED}, source_digest, created_by_import_id, changed_by_import_id)
    SELECT {COPIED}, digest, %(run)s, %(run)s FROM {INCOMING}
    WHERE NOT EXISTS (SELECT FROM occurrences_observation o WHERE {SAME_RECORD})
    ORDER BY i.position
"""
UNVERIFIED = f"""
    SELECT count(*) FROM staged i JOIN occurrences_observation o ON {SAME_RECORD}
    WHERE o.status = 'unverified'
"""
WITHHELD = """
    SELECT o.id, true AS private FROM occurrences_observation o
    JOIN unnest(%(sources)s::text[], %(ids)s::text[]) AS i(source, source_id)
        USING (source, source_id)
    WHERE NOT o.private AND NOT o.obscured AND o.changed_by_import_id IS DISTINCT FROM %(run)s
"""
# A change to one of these makes a new revision.
REVISED = ("taxon_id", "point", "first_day", "last_day")
# Fewer reports than this hardly change what the query planner should expect.
MANY = 1000


def upsert(rows: pd.DataFrame, run: ImportRun) -> None:
    """Add the new rows, update the changed ones, and put the counts in `run`."""
    columns = ", ".join(f"{name} {kind}" for name, kind in STAGED.items())
    parameters: dict[str, Any] = {"run": run.pk, "vouched": run.vouched, "source": run.source}
    rows = rows.rename(columns=RENAMED)
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE staged (position serial, {columns})")
        copy_in("staged", rows[[name for name in STAGED if name in rows]])
        cursor.execute("ANALYZE staged (source, source_id, content_id, taxon_id, position)")
        if run.dataset:
            cursor.execute(FORGET_CONTENT_IDS)
        run.updated = _change(_differing(run), parameters)
        cursor.execute(INSERT, parameters)
        run.created = cursor.rowcount
        refresh_statistics(run)
        cursor.execute(UNVERIFIED)
        (run.unverified,) = cursor.fetchone()
        cursor.execute("DROP TABLE staged")


def refresh_statistics(run: ImportRun) -> None:
    """A planner that expects few of a large run's reports compares each with every other."""
    if run.created + run.updated >= MANY:
        with connection.cursor() as cursor:
            cursor.execute(
                "ANALYZE occurrences_observation "
                "(id, taxon_id, status, source, point, created_by_import_id, changed_by_import_id)"
            )


def hide(withheld: pd.DataFrame, run: ImportRun) -> None:
    """Hide the reports whose source still lists them, but no longer gives their place."""
    if len(withheld):
        named = withheld.drop_duplicates()
        records = {"sources": list(named["source"]), "ids": list(named["source_id"])}
        run.hidden = _change(WITHHELD, {"run": run.pk, **records})


def _differing(run: ImportRun) -> str:
    merged = merged_columns(run.stated)
    stored_id = "content_id" if run.dataset else "source_id"
    revised = " OR ".join(f"m.{name} IS DISTINCT FROM o.{name}" for name in REVISED)
    differs = " OR ".join(f"m.{name} IS DISTINCT FROM o.{name}" for name in merged)
    return f"""
        SELECT o.id, m.*, o.revision + ({revised})::int AS revision,
            coalesce(i.digest, o.source_digest) AS source_digest
        FROM {INCOMING}
        JOIN occurrences_observation o ON o.source = i.source AND o.source_id = i.{stored_id},
        LATERAL (SELECT {", ".join(f"{value} AS {name}" for name, value in merged.items())}) m
        WHERE CASE
            WHEN o.source_digest = i.digest THEN i.vouched AND NOT o.vouched
            WHEN i.first_hand AND o.source_digest IS NULL THEN true
            ELSE {differs} END
    """


def _change(new_values: str, parameters: dict[str, Any]) -> int:
    """Give reports `o` the values that a query selects by `id`, and note what they replace."""
    with connection.cursor() as cursor:
        # The lock makes the query wait for a review that is under way, and then take it in.
        cursor.execute(
            f"""CREATE TEMPORARY TABLE changes AS
            SELECT *, %(run)s::bigint AS changed_by_import_id
            FROM ({new_values} FOR NO KEY UPDATE OF o) AS locked""",
            parameters,
        )
        count = cursor.rowcount
        cursor.execute("ANALYZE changes (id)")
        cursor.execute("SELECT * FROM changes LIMIT 0")
        names = [column.name for column in cursor.description if column.name != "id"]
        before = " || ".join(
            f"""CASE WHEN c.{name} IS DISTINCT FROM o.{name}
            THEN jsonb_build_object('{name}', o.{name}::text) ELSE '{{}}' END"""
            for name in names
        )
        cursor.execute(
            f"""INSERT INTO occurrences_importchange (run_id, observation_id, before)
            SELECT c.changed_by_import_id, id, {before}
            FROM changes c JOIN occurrences_observation o USING (id)"""
        )
        cursor.execute(
            f"""UPDATE occurrences_observation o SET {", ".join(f"{n} = c.{n}" for n in names)}
            FROM changes c WHERE c.id = o.id"""
        )
        cursor.execute("DROP TABLE changes")
    return count
