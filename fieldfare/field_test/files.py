"""The field test of a raster file against a file of records."""

import math
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from fieldfare.errors import InputError
from fieldfare.field_test.accuracy import accuracy
from fieldfare.field_test.criteria import Criteria
from fieldfare.field_test.scoring import MapOnTrial, cell_size_m, score_reports, site_side_m
from fieldfare.names import name_key
from fieldfare.rasters.coverage import coverage
from fieldfare.rasters.grid import Grid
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
) -> dict[str, Any]:
    """Return the accuracy report of any raster. A row with no status is taken as verified."""
    if not math.isfinite(threshold):
        raise InputError(f"The threshold must be a number, not {threshold}.")
    with open_raster(map_file, crs=crs) as dataset:
        if dataset.count > 1:
            raise InputError(f"{map_file.name} has {dataset.count} bands. Save the map's alone.")
        records = read_records(records_file, crs=crs, date_order=date_order)
        reports = rows_of_taxon(records.rows, taxon, file_name=records_file.name)
        if until and reports["first_day"].isna().all():
            raise InputError(f"{records_file.name} has no dates to compare with --until.")
        area = coverage(dataset, threshold=threshold)
        if not area.mapped_km2:
            raise InputError(f"{map_file.name} has no cell with a value.")
        cell_size = cell_size_m(Grid.of(dataset))
        side = site_side_m(mapped_km2=area.mapped_km2, cell_size_m=cell_size)
        scores = score_reports(
            reports.assign(
                verified=reports["verification"].isin(["verified", ""]), guided=False, trained=False
            ),
            MapOnTrial(dataset, threshold, until, max_error_m=cell_size, site_side_m=side),
        )
    tally = scores.assign(n=1, unknown_error=reports["accuracy_m"].isna())
    return {
        "taxon": reports["taxon"].iloc[0],
        "kind": "suitability",
        "version": None,
        **accuracy(tally, suitable_share=area.suitable_share, criteria=Criteria()),
        "skipped": records.skipped["reason"].value_counts().to_dict(),
    }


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
