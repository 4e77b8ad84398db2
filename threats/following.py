"""Keeping up with reports and names. A review only leaves a note, and a worker does the rest."""

from collections.abc import Iterable

from occurrences.ranges.signals import RangeChange
from threats.models import Assessment, AssessmentImport, DuePrediction, ThreatVersion
from threats.selectors import names_digest

ROWS_PER_WRITE = 5000


def changes_note(changes: Iterable[RangeChange]) -> None:
    from threats.tasks import update_threats

    # With assessments but no version, the first may be on its way.
    if ThreatVersion.objects.exists() or Assessment.objects.exists():
        due = (DuePrediction(taxon_id=c.taxon_id, report_id=c.report_id) for c in changes)
        DuePrediction.objects.bulk_create(due, ROWS_PER_WRITE)
        update_threats.defer()


def threats_catch_up() -> None:
    """The libraries are loaded only when there is work for them."""
    imports = AssessmentImport.objects
    if imports.exists() and imports.exclude(names_digest=names_digest()).exists():
        from threats.matching import assessments_match

        assessments_match()
    if DuePrediction.objects.exists():
        from threats.predicting import predictions_catch_up

        predictions_catch_up()
