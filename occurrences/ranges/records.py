"""The reports that count for a range."""

from collections.abc import Collection
from datetime import date
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from fieldfare.ranges.counting import PRESENT, gather_scattered
from occurrences.models import Observation, RangeExclusion, Status, Taxon

if TYPE_CHECKING:
    import pandas as pd

COUNTABLE = Q(status=Status.VERIFIED, finding__in=PRESENT, wild=True, taxon__isnull=False)
LEFT_OUT = Exists(
    RangeExclusion.objects.filter(observation=OuterRef("pk"), revision=OuterRef("revision"))
)
COLUMNS = {
    "taxon_id": int,
    "id": int,
    "longitude": float,
    "latitude": float,
    "accuracy_m": float,
    "obscured": bool,
    "hidden": bool,
    "voucher": bool,
    "first_day": date,
    "last_day": date,
}


def counted_records(taxon_ids: Collection[int] | None = None, **more: type) -> pd.DataFrame:
    """Return the true points that count for these taxa, or for all, as `flag_records` takes them.

    `taxon` is the id of the taxon that a row counts for, and `id` the report's. A subspecies'
    report has a row for its species too. `more` names other fields of the report.
    """
    import pandas as pd

    from occurrences.bulk import copy_out, latitude_of, longitude_of

    sources = range_sources(taxon_ids)
    reports = counted_reports(None if taxon_ids is None else [source for _, source in sources])
    points = reports.annotate(longitude=longitude_of("point"), latitude=latitude_of("point"))
    rows = gather_scattered(copy_out(points, COLUMNS | more))
    rows = pd.DataFrame(sources, columns=["taxon", "taxon_id"], dtype="int64").merge(rows)
    return rows.drop(columns="taxon_id").sort_values(["taxon", "id"], ignore_index=True)


def counted_reports(taxon_ids: Collection[int] | None) -> QuerySet[Observation]:
    """Return the counted reports that are named as just these taxa."""
    reports = Observation.objects.filter(COUNTABLE, ~LEFT_OUT)
    return reports if taxon_ids is None else reports.filter(taxon__in=taxon_ids)


def range_sources(taxon_ids: Collection[int] | None) -> list[tuple[int, int]]:
    """Pair each taxon with itself and its subspecies. A modelling group has no range."""
    taxa = Taxon.objects.filter(members=None).order_by()
    chosen = taxa if taxon_ids is None else taxa.filter(pk__in=taxon_ids)
    species = Subquery(taxa.filter(key=OuterRef("species_key")).values("pk"))
    below = taxa.filter(species_key__in=chosen.values("key")).values_list(species, "pk")
    return sorted({*((pk, pk) for pk in chosen.values_list("pk", flat=True)), *below})
