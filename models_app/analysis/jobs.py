"""The long work behind the analysis pages and endpoints: how it starts, and what a worker runs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store
from models_app.analysis.scenarios import scenario_add
from models_app.analysis.wording import findings
from models_app.models import Analysis, AnalysisKind, ModelVersion
from occurrences.models import StudyArea

_MODELS: dict[str, Any] = {"area": StudyArea, "onto": StudyArea, "version": ModelVersion}


def analysis_start(
    *, kind: str, user: User, traits: UploadedFile | None = None, **given: Any
) -> Job:
    """Queue an analysis. `given` are the arguments of that kind's service."""
    arguments = {name: each.pk if isinstance(each, Model) else each for name, each in given.items()}
    files = [upload_store(traits)] if traits else []
    title = f"{AnalysisKind(kind).label}: {given.get('version') or given['area']}"
    arguments |= {"kind": kind, "files": files}
    return job_start(analyse, arguments, title=title, user=user, uploads=files)


def scenario_start(
    *, area: StudyArea, user: User, name: str, rasters: Sequence[UploadedFile], **options: Any
) -> Job:
    files = [upload_store(upload) for upload in rasters]
    title = _("Add the scenario %(name)s to %(area)s") % {"name": name, "area": area}
    arguments = options | {"area": area.pk, "name": name, "files": files}
    return job_start(add_scenario, arguments, title=title, user=user, uploads=files)


def analyse(
    *, job: Job, progress: Progress, kind: str, files: list[str], **given: Any
) -> JobResult:
    from models_app.analysis.of_area import maps_compare, richness_map
    from models_app.analysis.of_version import doubt_map, version_transfer
    from models_app.analysis.performance import performance_explain

    services: dict[str, Callable[..., Analysis]] = {
        AnalysisKind.DISAGREEMENT: partial(doubt_map, kind=kind),
        AnalysisKind.NOVELTY: partial(doubt_map, kind=kind),
        AnalysisKind.TRANSFER: version_transfer,
        AnalysisKind.RICHNESS: richness_map,
        AnalysisKind.COMPARISON: maps_compare,
        AnalysisKind.REGRESSION: performance_explain,
    }
    for name, model in _MODELS.items():
        if given.get(name):
            given[name] = model.objects.get(pk=given[name])
    if files:
        given["traits"] = local_path(files[0])
    analysis = services[kind](progress=progress, **given)
    return JobResult([*analysis.warnings, *findings(analysis)], analysis.get_absolute_url())


def add_scenario(*, job: Job, area: int, files: list[str], **given: Any) -> JobResult:
    study_area = StudyArea.objects.get(pk=area)
    scenario = scenario_add(area=study_area, files=list(map(local_path, files)), **given)
    line = _("It replaces %(names)s.") % {"names": ", ".join(scenario.layer_names)}
    return JobResult([line], reverse("analyses", args=[area]))
