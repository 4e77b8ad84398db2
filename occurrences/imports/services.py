from pathlib import Path

from django.db import connection, transaction

from accounts.models import User
from fieldfare.progress import Progress, silent
from fieldfare.records.reader import Records, read_records
from occurrences.bulk import copy_in
from occurrences.imports.upsert import upsert
from occurrences.models import ImportRun, Observation
from occurrences.models.import_run import SkippedRow
from occurrences.signals import observations_changed
from occurrences.taxa import taxa_ensure


def records_import(
    *,
    path: Path,
    vouched: bool = False,
    crs: str | None = None,
    date_order: str | None = None,
    user: User | None = None,
    progress: Progress = silent,
) -> ImportRun:
    """Store every usable row of a file, or nothing at all."""
    progress(0, f"Reading {path.name}")
    records = read_records(path, crs=crs, date_order=date_order)
    run = ImportRun(
        file_name=path.name,
        source=records.source,
        vouched=vouched,
        started_by=user,
        read=records.read,
        skipped=records.skipped["reason"].value_counts().to_dict(),
    )
    progress(0.2, f"Storing {len(records.rows):,} reports")
    with transaction.atomic():
        _store(records, run)
        if run.created or run.updated:
            progress(0.8, "Scoring the reports against the maps")
            changed = Observation.objects.filter(changed_by_import=run)
            observations_changed.send(Observation, observations=changed)
        progress(1, "Finishing")
    return run


def _store(records: Records, run: ImportRun) -> None:
    with connection.cursor() as cursor:
        # One import at a time, or two could each take the same row for new.
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('fieldfare.import'))")
    run.save()
    rows = records.rows
    described = rows[["taxon", "common_name", "taxon_group"]].drop_duplicates()
    taxa = taxa_ensure(described.itertuples(index=False))
    taxon_ids = rows["taxon"].map({name: taxon.pk for name, taxon in taxa.items()})
    upsert(rows.assign(taxon_id=taxon_ids), run)
    run.save()
    skipped = records.skipped[["row", "reason", "detail"]]
    copy_in(SkippedRow._meta.db_table, skipped.assign(run_id=run.pk))
