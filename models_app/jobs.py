"""What a worker runs for this app's pages."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Any

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from fieldfare.suitability.settings import Settings
from jobs.models import Job
from jobs.services import JobResult, job_start
from occurrences.models import StudyArea, Taxon

if TYPE_CHECKING:
    from models_app.training import TrainingOutcome

TAXA_NAMED = 3


def training_start(
    *,
    area: StudyArea,
    taxa: Sequence[Taxon],
    until: date | None,
    settings: Settings,
    kind: str,
    clean: str,
    user: User,
) -> Job:
    """Queue the training of `taxa` or, if there are none, of all that are reported."""
    named = ", ".join(map(str, taxa)) or _("all species")
    if len(taxa) > TAXA_NAMED:
        named = _("%(count)s species") % {"count": len(taxa)}
    arguments = {
        "area": area.pk,
        "taxa": [taxon.pk for taxon in taxa],
        "until": until and until.isoformat(),
        "settings": asdict(settings),
        "kind": kind,
        "clean": clean,
    }
    title = _("Train %(taxon)s in %(area)s") % {"taxon": named, "area": area}
    return job_start(train, arguments, title=title, user=user)


def train(
    *,
    job: Job,
    progress: Progress,
    area: int,
    taxa: list[int],
    until: str | None,
    settings: dict[str, Any],
    kind: str,
    clean: str,
) -> JobResult:
    from models_app.training import versions_train

    outcome = versions_train(
        area=StudyArea.objects.get(pk=area),
        taxa=list(Taxon.with_merged.filter(pk__in=taxa).order_by("name")) if taxa else None,
        until=date.fromisoformat(until) if until else None,
        settings=Settings(**settings),
        kind=kind,
        clean=clean,
        user=job.started_by,
        progress=progress,
    )
    return training_result(outcome, area)


def training_result(outcome: TrainingOutcome, area: int) -> JobResult:
    if len(outcome.versions) == 1:
        return JobResult(outcome.summary(), outcome.versions[0].get_absolute_url())
    return JobResult(outcome.summary(), reverse("accuracy", args=[area]))
