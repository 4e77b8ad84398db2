"""Taking changes to reports into the stored ranges."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from occurrences.locks import Lock
from occurrences.models import DueRange, Taxon, TaxonRange
from occurrences.models.range import THIS_TRANSACTION
from occurrences.ranges.causes import causes_take, sole_cause
from occurrences.ranges.notices import categories_announce
from occurrences.ranges.records import counted_records, counted_reports, range_sources
from occurrences.ranges.signals import RangeChange, ranges_changed

# More than this would be felt in a review.
REPORTS_WHILE_WAITING = 10_000
TAXA_WHILE_WAITING = 200
TAXA_AT_ONCE = 2000


def ranges_follow() -> None:
    """Take in this transaction's changes now if that is quick, or leave them to the worker.

    It looks once a minute, so a run of reviews of a common taxon costs one update.
    """
    own = DueRange.objects.filter(transaction=THIS_TRANSACTION)
    if not (taxon_ids := set(own.values_list("taxon_id", flat=True))):
        return
    if _are_small(taxon_ids) and Lock.RANGES.hold_if_free():
        _take_in(DueRange.objects.filter(taxon_id__in=taxon_ids))


@transaction.atomic
def ranges_catch_up(taxon_ids: Collection[int] | None = None) -> None:
    """Take in every waiting change, or those to these taxa, however long that takes."""
    Lock.RANGES.hold()
    due = DueRange.objects.all()
    _take_in(due if taxon_ids is None else due.filter(taxon_id__in=taxon_ids))


def ranges_mark_due(taxon_ids: Collection[int], report_id: int | None = None) -> None:
    """Note a change that the triggers on reports cannot see."""
    DueRange.objects.bulk_create(DueRange(taxon_id=pk, report_id=report_id) for pk in taxon_ids)


def _are_small(taxon_ids: set[int]) -> bool:
    if len(taxon_ids) > TAXA_WHILE_WAITING:
        return False
    sources = [source for _, source in range_sources(Taxon.objects.covering(taxon_ids))]
    return not counted_reports(sources)[REPORTS_WHILE_WAITING:].exists()


@transaction.atomic
def _take_in(due: QuerySet[DueRange]) -> None:
    if not (causes := causes_take(due)):
        return
    for taxon_id, source in range_sources(Taxon.objects.covering(causes)):
        if source in causes:
            causes.setdefault(taxon_id, set()).update(causes[source])

    changes, taxon_ids = [], sorted(causes)
    for start in range(0, len(taxon_ids), TAXA_AT_ONCE):
        batch = taxon_ids[start : start + TAXA_AT_ONCE]
        before = dict(TaxonRange.objects.filter(taxon__in=batch).values_list("taxon", "category"))
        after = _store(batch)
        for pk in sorted({*before, *after}):
            changes.append(RangeChange(pk, before.get(pk), after.get(pk), sole_cause(causes[pk])))
    if changes:
        categories_announce(changes)
        ranges_changed.send(TaxonRange, changes=changes)


def _store(taxon_ids: list[int]) -> dict[int, str]:
    """Replace these taxa's ranges, and return their categories."""
    import pandas as pd

    from fieldfare.ranges.table import range_table
    from occurrences.bulk import copy_in

    records = counted_records(taxon_ids)
    full = range_table(records["taxon"], records["longitude"], records["latitude"])
    secretive = records.loc[records["hidden"], "taxon"].unique()
    shown = records[records["taxon"].isin(secretive) & ~records["hidden"]]
    partial = range_table(shown["taxon"], shown["longitude"], shown["latitude"])
    withheld = full["records"].reindex(partial.index) - partial["records"]
    rows = [
        full.assign(public=False, withheld=0),
        full.drop(secretive).assign(public=True, withheld=0),
        partial.assign(public=True, withheld=withheld, category="", criteria=""),
    ]
    TaxonRange.with_public.filter(taxon__in=taxon_ids).delete()
    copy_in(TaxonRange._meta.db_table, pd.concat(rows).reset_index(names="taxon_id"))
    return full["category"].to_dict()
