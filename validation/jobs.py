"""What a worker runs for this app's pages."""

from datetime import date

from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.models import Job
from jobs.services import JobResult, job_start
from models_app.jobs import training_result
from occurrences.models import StudyArea, Taxon


def retraining_start(
    *, area: StudyArea, taxon: Taxon | None, until: date | None, user: User
) -> Job:
    names = {"taxon": taxon or _("the maps that fall short"), "area": area}
    return job_start(
        retrain,
        {"area": area.pk, "taxon": taxon and taxon.pk, "until": until and str(until)},
        title=_("Retrain %(taxon)s in %(area)s") % names,
        user=user,
    )


def retrain(
    *, job: Job, progress: Progress, area: int, taxon: int | None, until: str | None
) -> JobResult:
    from validation.retraining import versions_retrain

    outcome = versions_retrain(
        area=StudyArea.objects.get(pk=area),
        taxon=Taxon.objects.get(pk=taxon) if taxon else None,
        until=date.fromisoformat(until) if until else None,
        user=job.started_by,
        progress=progress,
    )
    return training_result(outcome, area)
