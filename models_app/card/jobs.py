"""The diagnostics that take too long for a request."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.diagnostics.comparison import checked_sets, compare_layers
from fieldfare.progress import Progress
from jobs.models import Job
from jobs.services import JobResult, job_start
from models_app.card.services import importances_work_out, stored_model
from models_app.models import ModelVersion
from occurrences.models import StudyArea


def comparing_start(
    *, version: ModelVersion, sets: Sequence[Sequence[str]], learner: str, spatial: bool, user: User
) -> Job:
    sets = checked_sets(stored_model(version), sets, learner)
    arguments = {"version": version.pk, "sets": sets, "learner": learner, "spatial": spatial}
    title = _("Compare the layers of %(version)s") % {"version": version}
    return job_start(compare, arguments, title=title, user=user)


def compare(
    *,
    job: Job,
    progress: Progress,
    version: int,
    sets: list[list[str]],
    learner: str,
    spatial: bool,
) -> JobResult:
    model = stored_model(ModelVersion.objects.get(pk=version))
    compare_layers(model, sets, learner=learner, spatial=spatial, progress=progress)
    return JobResult([_("The table is ready.")], reverse("version_layer_sets", args=[version]))


def ranking_start(*, area: StudyArea, user: User) -> Job:
    title = _("Rank the layers of %(area)s") % {"area": area}
    return job_start(rank, {"area": area.pk}, title=title, user=user)


def rank(*, job: Job, progress: Progress, area: int) -> JobResult:
    importances_work_out(StudyArea.objects.get(pk=area), progress)
    return JobResult([_("The table is ready.")], reverse("top_layers", args=[area]))
