"""What a worker runs for this app's pages."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.models import Job
from jobs.services import JobResult, job_start
from models_app.jobs import training_result
from models_app.models import ModelVersion
from occurrences.models import StudyArea, Taxon
from validation.improving.policy import attempts_open
from validation.improving.selectors import policy_of


def retraining_start(
    *, area: StudyArea, taxon: Taxon | None, until: date | None, user: User, kind: str = ""
) -> Job:
    names = {"taxon": taxon or _("the maps that fall short"), "area": area}
    return job_start(
        retrain,
        {"area": area.pk, "taxon": taxon and taxon.pk, "until": until and str(until), "kind": kind},
        title=_("Retrain %(taxon)s in %(area)s") % names,
        user=user,
    )


def retrain(
    *, job: Job, progress: Progress, area: int, taxon: int | None, until: str | None, kind: str
) -> JobResult:
    from validation.retraining import versions_retrain

    outcome = versions_retrain(
        area=StudyArea.objects.get(pk=area),
        taxon=Taxon.objects.get(pk=taxon) if taxon else None,
        until=date.fromisoformat(until) if until else None,
        kind=kind,
        user=job.started_by,
        progress=progress,
    )
    return training_result(outcome, area)


@transaction.atomic
def policy_start(area: StudyArea) -> Job | None:
    """Start retraining whatever the area's policy says is due."""
    if not (attempts := attempts_open(area)):
        return None
    return job_start(
        retrain_by_policy,
        {"area": area.pk, "attempts": [attempt.pk for attempt in attempts]},
        title=_("Retrain in %(area)s, as its policy says") % {"area": area},
        user=policy_of(area).set_by,
    )


def retrain_by_policy(*, job: Job, progress: Progress, area: int, attempts: list[int]) -> JobResult:
    from validation.improving.automatic import attempts_run

    return training_result(attempts_run(attempts, progress), area)


def comparison_start(*, version: ModelVersion, against: ModelVersion, user: User) -> Job:
    names = {"version": version, "number": against.number}
    return job_start(
        compare,
        {"version": version.pk, "against": against.pk},
        title=_("Compare %(version)s with version %(number)s") % names,
        user=user,
    )


def compare(*, job: Job, progress: Progress, version: int, against: int) -> JobResult:
    from validation.improving.comparing import comparison_make

    new, old = (ModelVersion.objects.get(pk=pk) for pk in (version, against))
    page = reverse("version_comparison", args=[version], query={"against": old.number})
    return JobResult([f"{comparison_make(new, old, progress=progress)}."], page)


def backtest_start(*, area: StudyArea, taxa: Sequence[Taxon], user: User, **options: Any) -> Job:
    """`options` are those of `backtest_run`."""
    return job_start(
        backtest,
        {"area": area.pk, "taxa": [taxon.pk for taxon in taxa], **options},
        title=_("Backtest retraining in %(area)s") % {"area": area},
        user=user,
    )


def backtest(
    *, job: Job, progress: Progress, area: int, taxa: list[int], **options: Any
) -> JobResult:
    from validation.improving.backtesting import backtest_run

    result = backtest_run(
        area=StudyArea.objects.get(pk=area),
        taxa=[Taxon.with_merged.get(pk=pk) for pk in taxa],
        progress=progress,
        **options,
    )
    return JobResult([f"{result}."], result.get_absolute_url())
