"""The SQL that merges a file's rows into the stored reports."""

import pandas as pd
from django.db import connection

from occurrences.bulk import copy_in
from occurrences.models import ImportRun

# What a source may change at any time. The columns are named as in the reports' table.
DETAILS = {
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
CONTENT = {
    "source_taxon": "text",
    "longitude": "float8",
    "latitude": "float8",
    "first_day": "date",
    "last_day": "date",
    "obscured": "bool",
    "private": "bool",
    **DETAILS,
}
STAGED = {"source": "text", "source_id": "text", "taxon_id": "bigint", **CONTENT}
RENAMED = {"taxon": "source_taxon", "verification": "source_verdict", "observer": "observer_name"}

INCOMING = f"""(
    SELECT s.*, t.sensitive, ST_Point(longitude, latitude, 4326) AS point,
        hashtextextended(ROW({", ".join(f"s.{name}" for name in CONTENT)})::text, 0) AS digest,
        %(vouched)s AND source_verdict = '' AS vouched
    FROM staged s JOIN occurrences_taxon t ON t.id = s.taxon_id
) AS i"""
SAME_RECORD = "o.source = i.source AND o.source_id = i.source_id"

# What an expert has ruled on here stays as they saw it.
REVIEWED = """(
    o.review_verdict <> '' OR EXISTS (SELECT FROM occurrences_review WHERE observation_id = o.id)
)"""
RULED_ON = ("taxon_id", "source_taxon", "point", "obscured", "first_day", "last_day")
UPDATE = f"""
    UPDATE occurrences_observation o SET
        {", ".join(f"{name} = i.{name}" for name in DETAILS)},
        {", ".join(f"{n} = CASE WHEN {REVIEWED} THEN o.{n} ELSE i.{n} END" for n in RULED_ON)},
        revision = o.revision + (NOT {REVIEWED} AND
            (o.taxon_id, o.point, o.first_day, o.last_day)
            IS DISTINCT FROM (i.taxon_id, i.point, i.first_day, i.last_day))::int,
        private = o.private OR i.private OR (i.obscured AND {REVIEWED}),
        sensitive = o.sensitive OR i.sensitive,
        vouched = o.vouched OR i.vouched,
        source_digest = i.digest,
        changed_by_import_id = %(run)s
    FROM {INCOMING}
    WHERE {SAME_RECORD} AND (o.source_digest <> i.digest OR (i.vouched AND NOT o.vouched))
"""
COPIED = ", ".join(("source", "source_id", "private", "sensitive", "vouched", *RULED_ON, *DETAILS))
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


def upsert(rows: pd.DataFrame, run: ImportRun) -> None:
    """Add the new rows, update the changed ones, and put the counts in `run`."""
    columns = ", ".join(f"{name} {kind}" for name, kind in STAGED.items())
    parameters = {"run": run.pk, "vouched": run.vouched}
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE staged (position serial, {columns})")
        copy_in("staged", rows.rename(columns=RENAMED)[list(STAGED)])
        cursor.execute("ANALYZE staged (source, source_id, taxon_id, position)")
        cursor.execute(UPDATE, parameters)
        run.updated = cursor.rowcount
        cursor.execute(INSERT, parameters)
        run.created = cursor.rowcount
        run.unchanged = len(rows) - run.created - run.updated
        if run.created:  # scoring follows in this transaction, and needs good query plans
            cursor.execute("ANALYZE occurrences_observation (id, taxon_id, status, source, point)")
        cursor.execute(UNVERIFIED)
        (run.unverified,) = cursor.fetchone()
        cursor.execute("DROP TABLE staged")
