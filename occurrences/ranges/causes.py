"""Which report lies behind a change to a taxon's range, or to what is predicted from it."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

# By taxon, the reports that changed. None stands for a change that was not to one report.
type Causes = dict[int, set[int | None]]


def causes_take(due: QuerySet[Any]) -> Causes:
    """Delete these notes of changes, which have a `taxon_id` and a `report_id`, and group them."""
    waiting = list(due.values_list("pk", "taxon_id", "report_id"))
    # By key, because a change that commits from now on may be missed, and must stay due.
    due.model.objects.filter(pk__in=[row[0] for row in waiting]).delete()
    causes: Causes = defaultdict(set)
    for _pk, taxon_id, report_id in waiting:
        causes[taxon_id].add(report_id)
    return causes


def sole_cause(reports: set[int | None]) -> int | None:
    return next(iter(reports)) if len(reports) == 1 else None


def change_sentence(taxon: object, before: object, after: object, report_id: int | None) -> str:
    line = (
        _("%(taxon)s went from %(before)s to %(after)s because of report %(report_id)s.")
        if report_id
        else _("%(taxon)s went from %(before)s to %(after)s.")
    )
    return line % {"taxon": taxon, "before": before, "after": after, "report_id": report_id}
