"""Running the automatic checks on waiting reports, and storing what they find."""

from itertools import islice

import pandas as pd
import shapely
from django.db.models import BigIntegerField, ExpressionWrapper, Func, Q, QuerySet, Value
from django.db.models.fields import BooleanField, TextField
from django.db.models.functions import Cast, Coalesce

from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.models import SITE_SOURCE, Finding, Observation, Region, Status
from occurrences.models.flag import FlagKind, Screening
from occurrences.places import box
from occurrences.reviewing.checks import Regions, check
from occurrences.visibility import PUBLIC

# Somebody is waiting to hear about a report made here, so all of those come before imported ones.
MADE_HERE = 100
WEIGHTS = {
    FlagKind.FIRST_IN_REGION: 16,
    FlagKind.FAR: 8,
    FlagKind.OUT_OF_SEASON: 4,
    FlagKind.DUPLICATE: 2,
    FlagKind.POOR_ACCURACY: 1,
}
TAXA_AT_ONCE = 50
ROWS_PER_WRITE = 2000
UNIDENTIFIED = 0
COLUMNS = {
    **dict.fromkeys(["id", "taxon_key", "true_place"], int),
    **dict.fromkeys(["longitude", "latitude", "accuracy_m"], float),
    **dict.fromkeys(["hidden", "verified", "present", "made_here"], bool),
    **dict.fromkeys(["first_day", "last_day"], pd.Timestamp),
}


def observations_screen(reports: QuerySet[Observation]) -> None:
    """Check those of the reports that are waiting for review."""
    waiting = _frame(reports.filter(status=Status.UNVERIFIED), "point")
    if waiting.empty:
        return
    regions = _regions_around(waiting)
    by_taxon = waiting.groupby("taxon_key")
    keys = waiting["taxon_key"].unique().tolist()
    for start in range(0, len(keys), TAXA_AT_ONCE):
        taxa = keys[start : start + TAXA_AT_ONCE]
        theirs = waiting[waiting["taxon_key"].isin(taxa)]
        days = theirs["first_day"].dropna().dt.date.unique().tolist()
        relevant = Q(status=Status.VERIFIED) | Q(PUBLIC, first_day__in=days)
        others = _frame(Observation.objects.filter(relevant, taxon__in=taxa), "public_point")
        for taxon in taxa:
            rows = by_taxon.get_group(taxon)
            if taxon == UNIDENTIFIED:
                rows = rows.assign(present=False)  # it has no range or season to be outside of
            _store(rows, check(rows, others[others["taxon_key"] == taxon], regions))


def _frame(reports: QuerySet[Observation], point: str) -> pd.DataFrame:
    def whether(condition: Q) -> ExpressionWrapper:
        return ExpressionWrapper(condition, BooleanField())

    digest = Func(
        Cast("point", TextField()),
        Value(0),
        function="hashtextextended",
        output_field=BigIntegerField(),
    )
    described = reports.annotate(
        taxon_key=Coalesce("taxon", UNIDENTIFIED, output_field=BigIntegerField()),
        true_place=digest,
        longitude=longitude_of(point),
        latitude=latitude_of(point),
        verified=whether(Q(status=Status.VERIFIED)),
        present=whether(~Q(finding=Finding.NOT_FOUND)),
        made_here=whether(Q(source=SITE_SOURCE)),
    )
    return copy_out(described, COLUMNS)


def _regions_around(reports: pd.DataFrame) -> Regions:
    places = reports[["longitude", "latitude"]]
    near = Region.objects.filter(boundary__bboverlaps=box(*places.min(), *places.max()))
    return Regions([(region.name, shapely.from_wkb(bytes(region.boundary.wkb))) for region in near])


def _store(reports: pd.DataFrame, findings: list[dict]) -> None:
    screenings = (
        Screening(
            observation_id=report,
            findings=found,
            rank=MADE_HERE * made_here + sum(WEIGHTS[kind] for kind in found),
        )
        for report, made_here, found in zip(
            reports["id"], reports["made_here"], findings, strict=True
        )
    )
    while some := list(islice(screenings, ROWS_PER_WRITE)):
        Screening.objects.bulk_create(
            some,
            update_conflicts=True,
            unique_fields=["observation"],
            update_fields=["findings", "rank", "stale"],
        )
