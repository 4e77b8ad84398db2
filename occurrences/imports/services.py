from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from django.db import transaction
from django.db.models import Case, Max, TextField, When

from accounts.models import User
from fieldfare.progress import Progress, part_of, silent
from fieldfare.records.reader import Records, read_records
from occurrences.bulk import copy_in, copy_out
from occurrences.exports.selection import REPORT_KEY
from occurrences.imports.upsert import hide, upsert
from occurrences.locks import Lock
from occurrences.models import SITE_SOURCE, ImportRun, Observation, SkippedRow, Taxon
from occurrences.signals import observations_changed
from occurrences.taxa import taxa_ensure


def records_import(
    *,
    path: Path,
    vouched: bool = False,
    crs: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    dataset: str | None = None,
    user: User | None = None,
    progress: Progress = silent,
) -> ImportRun:
    """Store every usable row of a file, or nothing at all."""
    progress(0, f"Reading {path.name}")
    records = read_records(
        path, crs=crs, date_order=date_order, encoding=encoding, columns=columns, dataset=dataset
    )
    run = ImportRun(file_name=path.name, dataset=dataset or "", vouched=vouched, started_by=user)
    records_store(records, run, part_of(progress, 0.2, 1))
    return run


@transaction.atomic
def records_store(records: Records, run: ImportRun, progress: Progress = silent) -> None:
    """Merge the rows into the reports, and save `run` with what became of them."""
    progress(0, f"Storing {len(records.rows):,} reports")
    Lock.IMPORTS.hold()
    run.source, run.columns, run.stated = records.source, records.columns, sorted(records.stated)
    run.guessed_encoding = records.guessed_encoding or ""
    run.read, run.skipped = records.read, records.skipped["reason"].value_counts().to_dict()
    run.save()
    rows = _without_own_reports(records.rows)
    upsert(rows.assign(taxon_id=_taxon_ids(rows, run)), run)
    hide(records.withheld, run)
    run.unchanged = len(records.rows) - run.created - run.updated
    run.save()
    copy_in(SkippedRow._meta.db_table, records.skipped.assign(run_id=run.pk))
    if run.can_be_undone:
        progress(0.75, "Scoring the reports against the maps")
        changed = Observation.objects.filter(changed_by_import=run)
        observations_changed.send(Observation, observations=changed)
    progress(1, "Finishing")


def _without_own_reports(rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out what this site has published and has come back, in an export or through GBIF."""
    if "report_key" not in rows and (rows["uuid"] == "").all():
        return rows
    # An imported report goes out under its key, and one made here under its own UUID.
    names = Observation.objects.annotate(
        key=REPORT_KEY,
        uuid=Case(
            When(source=SITE_SOURCE, then="source_id"), default=REPORT_KEY, output_field=TextField()
        ),
    )
    own = copy_out(names, {"key": str, "uuid": str})
    is_own = rows["uuid"].isin(own["uuid"])
    if "report_key" in rows:
        is_own |= rows["report_key"].isin(own["key"])
    return rows[~is_own] if is_own.any() else rows


def _taxon_ids(rows: pd.DataFrame, run: ImportRun) -> pd.Series:
    newest = Taxon.with_merged.aggregate(newest=Max("pk", default=0))["newest"]
    described = rows[["taxon", "common_name", "taxon_group"]].drop_duplicates()
    ids = {name: taxon.pk for name, taxon in taxa_ensure(described.itertuples(index=False)).items()}
    run.added_taxa = sorted({pk for pk in ids.values() if pk > newest})
    return rows["taxon"].map(ids)
