"""Making a plan as a job."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import InputError
from fieldfare.progress import Progress
from fieldfare.surveys.design import Design
from jobs.models import Job
from jobs.services import JobResult, job_start
from models_app.models import Layer, ModelVersion
from validation.acting.plans import plan_numbered


def check_access(access: Layer | None, design: Design) -> None:
    if (access is None) != (design.limit is None):
        raise InputError(_("Give an access layer together with a limit on it, or neither."))


def planning_start(
    *, version: ModelVersion, access: Layer | None, user: User, **choices: Any
) -> Job:
    design = Design(**choices)
    check_access(access, design)
    return job_start(
        make_plan,
        {"version": version.pk, "access": access and access.pk, "design": asdict(design)},
        title=_("Plan a survey of %(taxon)s") % {"taxon": version.taxon},
        user=user,
    )


def make_plan(
    *, job: Job, progress: Progress, version: int, access: int | None, design: dict[str, Any]
) -> JobResult:
    from validation.acting.planning import plan_create

    plan = plan_create(
        version=ModelVersion.objects.get(pk=version),
        design=Design(**design),
        access=Layer.objects.get(pk=access) if access else None,
        user=job.started_by,
        progress=progress,
    )
    return JobResult(plan_summary(plan_numbered(plan.pk)), plan.get_absolute_url())


def plan_summary(plan: Any) -> list[str]:
    """Describe one of `plans_with_progress`."""
    counts = {
        "plan": plan,
        "sites": plan.total,
        "random": plan.at_random,
        "asked": plan.design["sites"],
    }
    lines = [_("%(plan)s. Sites: %(sites)s, of which at random: %(random)s.") % counts]
    if plan.total < plan.design["sites"]:
        lines.append(_("The unsearched habitat has no room for all %(asked)s.") % counts)
    return lines
