"""What a worker runs for this app's pages."""

from datetime import date
from typing import TYPE_CHECKING

from django.urls import reverse

from fieldfare.progress import Progress
from fieldfare.suitability.settings import Settings
from jobs.models import Job
from jobs.services import JobResult
from occurrences.models import StudyArea, Taxon

if TYPE_CHECKING:
    from models_app.training import TrainingOutcome


def train(
    *, job: Job, progress: Progress, area: int, taxon: int | None, until: str | None, rule: str
) -> JobResult:
    from models_app.training import versions_train

    outcome = versions_train(
        area=StudyArea.objects.get(pk=area),
        taxa=[Taxon.objects.get(pk=taxon)] if taxon else None,
        until=date.fromisoformat(until) if until else None,
        settings=Settings(rule=rule),
        user=job.started_by,
        progress=progress,
    )
    return training_result(outcome, area)


def training_result(outcome: "TrainingOutcome", area: int) -> JobResult:
    if len(outcome.versions) == 1:
        return JobResult(outcome.summary(), outcome.versions[0].get_absolute_url())
    return JobResult(outcome.summary(), reverse("accuracy", args=[area]))
