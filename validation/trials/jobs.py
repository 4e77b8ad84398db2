"""How each job starts, and what a worker runs."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store
from models_app.models import ModelVersion
from occurrences.models import StudyArea, Taxon


def importing_start(
    *,
    area: StudyArea,
    user: User,
    taxon: Taxon,
    files: Sequence[UploadedFile],
    until: date,
    **options: Any,
) -> Job:
    names = [upload_store(upload) for upload in files]
    arguments = options | {"area": area.pk, "taxon": taxon.pk, "files": names, "until": str(until)}
    title = _("Import a map of %(taxon)s") % {"taxon": taxon}
    return job_start(import_map, arguments, title=title, user=user, uploads=names)


def picking_start(*, version: ModelVersion, rule: str, user: User) -> Job:
    title = _("Redraw %(version)s") % {"version": version}
    return job_start(pick_rule, {"version": version.pk, "rule": rule}, title=title, user=user)


def import_map(
    *, job: Job, area: int, taxon: int, files: list[str], until: str, **options: Any
) -> JobResult:
    from validation.trials.services import map_import

    version = map_import(
        area=StudyArea.objects.get(pk=area),
        taxon=Taxon.with_merged.get(pk=taxon),
        files=[local_path(file) for file in files],
        until=date.fromisoformat(until),
        user=job.started_by,
        **options,
    )
    return _made(version)


def pick_rule(*, job: Job, progress: Progress, version: int, rule: str) -> JobResult:
    from validation.trials.services import rule_pick

    source = ModelVersion.objects.get(pk=version)
    return _made(rule_pick(version=source, rule=rule, user=job.started_by, progress=progress))


def _made(version: ModelVersion) -> JobResult:
    line = _("%(version)s is now on trial.") % {"version": version}
    return JobResult([line], version.get_absolute_url())
