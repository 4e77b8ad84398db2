"""The small squares in which each taxon is publicly shown to occur, kept with its range."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Func
from django.db.models.functions import Floor

from occurrences.models import DueRange, TaxonRange
from occurrences.ranges.records import counted_reports, range_sources

SQUARE_DEGREES = 0.05

# A column, a row, and whether it only holds the centre of an obscured report's cell.
type Square = tuple[int, int, bool]


def square_of(point: str) -> tuple[Func, Func]:
    from occurrences.bulk import latitude_of, longitude_of

    return Floor(longitude_of(point) / SQUARE_DEGREES), Floor(latitude_of(point) / SQUARE_DEGREES)


def squares_of(taxon_ids: Collection[int]) -> dict[int, list[Square]]:
    """Read the reports only of taxa that have changed since they were last asked for."""
    sources = range_sources(taxon_ids)
    stored = list(TaxonRange.objects.filter(taxon__in=taxon_ids).only("taxon", "squares"))
    changed = set(DueRange.objects.values_list("taxon_id", flat=True).distinct())
    due = {taxon for taxon, source in sources if source in changed}
    stored = [each for each in stored if each.taxon_id not in due]
    unknown = [each for each in stored if each.squares is None]
    wanted = due | {each.taxon_id for each in unknown}
    fresh = _read([(taxon, source) for taxon, source in sources if taxon in wanted])
    for each in unknown:
        each.squares = fresh[each.taxon_id]
    TaxonRange.objects.bulk_update(unknown, ["squares"], batch_size=500)
    return fresh | {each.taxon_id: each.squares or [] for each in stored}


def _read(sources: list[tuple[int, int]]) -> dict[int, list[Square]]:
    reports = counted_reports([source for _, source in sources]).order_by()
    by_source = defaultdict[int, list[Square]](list)
    by_taxon = defaultdict[int, list[Square]](list)
    rows = reports.values_list("taxon", *square_of("public_point"), "hidden")
    for source, column, row, hidden in rows.distinct():
        by_source[source].append((int(column), int(row), hidden))
    for taxon, source in sources:
        by_taxon[taxon] += by_source[source]
    return by_taxon
