"""The field test of a raster file against a file of records."""

from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.errors import InputError
from fieldfare.field_test.accuracy import accuracy_of
from fieldfare.field_test.criteria import Criteria, Verifier
from fieldfare.field_test.curve import threshold_curve
from fieldfare.field_test.details import counted, details, scored_in_detail
from fieldfare.field_test.landscape import Landscape
from fieldfare.field_test.outside_maps import check_threshold, measure
from fieldfare.field_test.scoring import MapOnTrial
from fieldfare.names import name_key
from fieldfare.rasters.source import open_raster
from fieldfare.records.reader import read_records

TAXA_LISTED = 60


def check_map(
    map_file: Path,
    records_file: Path,
    *,
    threshold: float,
    taxon: str | None = None,
    until: date | None = None,
    crs: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Return the accuracy report of any raster. A row with no status is taken as verified."""
    check_threshold(threshold)
    with open_raster(map_file, crs=crs) as dataset:
        if dataset.count > 1:
            raise InputError(f"{map_file.name} has {dataset.count} bands. Save the map's alone.")
        records = read_records(records_file, crs=crs, date_order=date_order, encoding=encoding)
        rows = _as_reports(records.rows)
        reports = rows_of_taxon(rows, taxon, file_name=records_file.name)
        if until and reports["first_day"].isna().all():
            raise InputError(f"{records_file.name} has no dates to compare with --until.")
        area = measure(dataset, threshold, name=map_file.name)
        trial = MapOnTrial(dataset, threshold, until, area.cell_size_m, area.site_side_m)
        figures = accuracy_of(
            reports, trial, suitable_share=area.suitable_share, criteria=Criteria()
        )
        landscape = Landscape.of(dataset)
        scored = scored_in_detail(reports, trial, dataset)
        more = details(scored, rows.drop(reports.index), trial, landscape)
        more["curve"] = threshold_curve(counted(scored), landscape)
    return {
        "taxon": reports["taxon"].iloc[0],
        "kind": "suitability",
        "version": None,
        **figures,
        "details": more,
        "skipped": records.skipped["reason"].value_counts().to_dict(),
    }


def _as_reports(rows: pd.DataFrame) -> pd.DataFrame:
    status = rows["verification"]
    return rows.assign(
        verified=status.isin(["verified", ""]),
        unreviewed=status == "unverified",
        verified_by=np.where(status == "", Verifier.IMPORTER, Verifier.SOURCE),
        reporter=rows["observer"],
        guided=False,
        trained=False,
    )


def rows_of_taxon(rows: pd.DataFrame, taxon: str | None, *, file_name: str) -> pd.DataFrame:
    """Return one taxon's rows. Without `taxon`, the file must hold only one."""
    if rows.empty:
        raise InputError(f"{file_name} has no row with a taxon and usable coordinates.")
    keys = {name: name_key(name) for name in rows["taxon"].unique()}
    wanted = {name_key(taxon)} if taxon else set(keys.values())
    names = [name for name, key in keys.items() if key in wanted]
    if names and len(wanted) == 1:
        return rows[rows["taxon"].isin(names)]
    listed = ", ".join(sorted(keys)[:TAXA_LISTED])
    if len(keys) > TAXA_LISTED:
        listed += f" and {len(keys) - TAXA_LISTED:,} more"
    problem = f"has no rows of {taxon}" if taxon else "holds several taxa"
    raise InputError(f"{file_name} {problem}. Choose one with --taxon: {listed}.")
