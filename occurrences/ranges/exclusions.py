"""Leaving a report out of its range, and putting it back. Its status stays as it is."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from accounts.access import Viewer
from accounts.models import User
from fieldfare.errors import InputError
from occurrences.locks import Lock
from occurrences.models import Observation, RangeExclusion, Taxon
from occurrences.ranges.records import COUNTABLE, LEFT_OUT, counted_reports
from occurrences.ranges.updating import ranges_catch_up, ranges_mark_due
from occurrences.scopes import covered_by

LONGEST_REASON = 500


def exclusions_for(viewer: Viewer, taxon: Taxon) -> QuerySet[RangeExclusion]:
    reports = Observation.objects.filter(COUNTABLE, covered_by(viewer))
    return RangeExclusion.objects.filter(
        observation__in=reports.filter(taxon__in=taxon.covered_ids()),
        revision=F("observation__revision"),
    ).order_by("-created_at", "pk")


@transaction.atomic
def report_leave_out(
    *, taxon: Taxon, report_id: int, expert: User, reason: str, whole_place: bool = False
) -> None:
    """With `whole_place`, the taxon's other reports at the same point go too."""
    if not (reason := reason.strip()):
        raise InputError(_("Say why the report is left out."))
    Lock.RANGES.hold()
    counted = counted_reports(taxon.covered_ids())
    report = _report(counted, report_id, expert, _("Report %s does not count for this range."))
    reports = [report]
    if whole_place:
        twins = counted.filter(covered_by(expert), point__same_as=report.point)
        reports = list(twins.only("revision", "taxon"))
    RangeExclusion.objects.filter(observation__in=reports).delete()
    RangeExclusion.objects.bulk_create(
        RangeExclusion(observation=each, revision=each.revision, expert=expert, reason=reason)
        for each in reports
    )
    _take_in(reports)


@transaction.atomic
def report_put_back(*, taxon: Taxon, report_id: int, expert: User) -> None:
    Lock.RANGES.hold()
    left_out = Observation.objects.filter(LEFT_OUT, taxon__in=taxon.covered_ids())
    report = _report(left_out, report_id, expert, _("Report %s is not left out of this range."))
    RangeExclusion.objects.filter(observation=report).delete()
    _take_in([report])


def _report(among: QuerySet[Observation], pk: int, expert: User, refusal: str) -> Observation:
    if not among.filter(pk=pk).exists():
        raise InputError(refusal % pk)
    if not (report := among.filter(covered_by(expert), pk=pk).first()):
        raise PermissionDenied(_("This report is outside your scope."))
    return report


def _take_in(reports: list[Observation]) -> None:
    taxon_ids = {report.taxon_id for report in reports if report.taxon_id}
    ranges_mark_due(taxon_ids, reports[0].pk if len(reports) == 1 else None)
    ranges_catch_up(taxon_ids)
