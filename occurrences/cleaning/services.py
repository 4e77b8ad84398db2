"""Flags that are worked out from the reports as they are now."""

from collections.abc import Hashable, Iterable
from datetime import date
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from django.contrib.gis.geos import Point
from django.db import transaction
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from fieldfare.cleaning.flagging import flag_records
from fieldfare.cleaning.levels import EVERY_FLAG, Flag, flags_of
from fieldfare.cleaning.references import References, read_institutions, read_native_ranges
from fieldfare.progress import Progress, silent
from occurrences.areas import shape_of
from occurrences.bulk import copy_in, copy_out, latitude_of, longitude_of
from occurrences.cleaning.results import CHECKED, Checks, checks, steps_not_run
from occurrences.locks import Lock
from occurrences.models import (
    CleanedTaxon,
    CleaningFlags,
    Institution,
    NativeRange,
    Observation,
    Status,
    StudyArea,
    Taxon,
)
from occurrences.models.taxon import Synonym

__all__ = ["flagged_ids", "records_clean", "references_load", "site_references", "steps_not_run"]

COLUMNS = {
    "id": int,
    "taxon_id": int,
    "longitude": float,
    "latitude": float,
    "verified": bool,
    "voucher": bool,
    "wild": bool,
    "finding": str,
    "abundance": str,
    "first_day": date,
    "last_day": date,
}
# For up to this many reports, the spatial index finds their twins sooner than reading their taxa.
FEW_REPORTS = 100
REPORTS_AT_ONCE = 500_000


def flagged_ids(observations: QuerySet[Observation], level: str) -> NDArray[np.int64]:
    """Return the ids of those of these reports that a level leaves out. It uses no stored flags.

    Only a report itself matters, and the verified ones of its taxon that were observed before it.
    """
    flags = flags_of(level)
    if not observations.exists():
        return np.empty(0, np.int64)
    asked = rows = _frame(observations)
    if flags & (Flag.DUPLICATE | Flag.DUPLICATE_VOUCHER) and asked["taxon"].notna().any():
        twins = _frame(_possible_twins(asked))
        rows = pd.concat([asked, twins[~twins["id"].isin(asked["id"])]])
    found = flag_records(rows, site_references(asked["taxon"], flags), only=flags)
    return np.sort(asked["id"].to_numpy(np.int64)[found[: len(asked)] != 0])


def records_clean(*, progress: Progress = silent) -> Checks:
    """Store the flags of every taxon whose reports have changed since its last check."""
    with transaction.atomic():
        Lock.CLEANING.hold()
        found = checks()
        due = found.due
        CleanedTaxon.objects.exclude(pk__in=[check.pk for check in found.current]).delete()
        batches = np.cumsum([check.reports for check in due]) // REPORTS_AT_ONCE
        for done, batch in enumerate(numbers := np.unique(batches)):
            progress(done / len(numbers), "Checking the reports")
            _check([due[index] for index in np.flatnonzero(batches == batch)])
    return Checks(sorted(found.current + due, key=lambda check: check.taxon.name), [])


def references_load(
    *, institutions: Path | None = None, native_ranges: Path | None = None, crs: str | None = None
) -> None:
    """Replace the site's institutions, its native ranges or both."""
    points = read_institutions(institutions, crs=crs) if institutions else None
    ranges = read_native_ranges(native_ranges, crs=crs) if native_ranges else None
    if points is None and ranges is None:
        return
    with transaction.atomic():
        Lock.CLEANING.hold()
        if points is not None:
            Institution.objects.all().delete()
            table = pd.DataFrame(points, columns=["longitude", "latitude"])
            copy_in(Institution._meta.db_table, table)
        if ranges is not None:
            NativeRange.objects.all().delete()
            rows = (NativeRange(key=str(key), boundary=area.wkb) for key, area in ranges.items())
            NativeRange.objects.bulk_create(rows, batch_size=100)
        CleanedTaxon.objects.all().delete()


def _frame(observations: QuerySet[Observation]) -> pd.DataFrame:
    rows = observations.annotate(
        verified=Q(status=Status.VERIFIED),
        longitude=longitude_of("point"),
        latitude=latitude_of("point"),
    )
    return copy_out(rows, COLUMNS).rename(columns={"taxon_id": "taxon"})


def _ids(taxa: pd.Series) -> list[int]:
    return taxa.dropna().astype(int).unique().tolist()


def _possible_twins(asked: pd.DataFrame) -> QuerySet[Observation]:
    twins = Observation.objects.filter(status=Status.VERIFIED, taxon__in=_ids(asked["taxon"]))
    if len(asked) > FEW_REPORTS:
        return twins
    places = zip(asked["longitude"], asked["latitude"], strict=True)
    return twins.filter(reduce(or_, (Q(point__bboverlaps=Point(p, srid=4326)) for p in places)))


def site_references(taxa: pd.Series, flags: Flag) -> References:
    points = Institution.objects.values_list("longitude", "latitude")
    return References(
        np.array(points) if Flag.INSTITUTION in flags and points else None,
        _native_ranges(_ids(taxa)) if Flag.OUTSIDE_RANGE in flags else None,
        [shape_of(area) for area in StudyArea.objects.all()] if Flag.SEA in flags else (),
    )


def _native_ranges(taxa: Iterable[int]) -> dict[Hashable, shapely.Geometry]:
    """A taxon takes the range under its name, or else under its species' name or a synonym."""
    chosen = Taxon.objects.filter(pk__in=taxa)
    names = [
        *Synonym.objects.filter(taxon__in=chosen).values_list("taxon", "key"),
        *chosen.values_list("pk", "species_key"),
        *chosen.values_list("pk", "key"),
    ]
    stored = NativeRange.objects.filter(key__in={key for _, key in names})
    shapes = {row.key: shapely.from_wkb(bytes(row.boundary)) for row in stored}
    return {taxon: shapes[key] for taxon, key in names if key in shapes}


def _check(due: list[CleanedTaxon]) -> None:
    by_taxon = {check.pk: check for check in due}
    rows = _frame(Observation.objects.filter(CHECKED, taxon__in=by_taxon))
    rows["flags"] = flag_records(rows, site_references(rows["taxon"], EVERY_FLAG))
    flagged = rows.loc[rows["flags"] != 0, ["id", "taxon", "flags"]]
    for (taxon, flags), count in flagged[["taxon", "flags"]].value_counts().items():
        by_taxon[taxon].counts[str(flags)] = int(count)
    CleaningFlags.objects.filter(taxon__in=by_taxon).delete()
    # These reports were of another taxon at their last check.
    CleaningFlags.objects.filter(observation__taxon__in=by_taxon).delete()
    table = flagged.set_axis(["observation_id", "taxon_id", "flags"], axis=1)
    copy_in(CleaningFlags._meta.db_table, table)
    CleanedTaxon.objects.bulk_create(due, batch_size=1000)
