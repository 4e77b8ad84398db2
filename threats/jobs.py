"""The long work behind the pages and endpoints: how each starts, and what a worker runs."""

from collections.abc import Sequence
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store
from models_app.models import State
from threats.field_tests import field_tests
from threats.models import ThreatVersion
from threats.recipe import Recipe
from threats.versions import version_promote


def importing_start(*, user: User, file: UploadedFile, scope: str | None = None) -> Job:
    name = upload_store(file)
    title = _("Import assessments from %(file)s") % {"file": file.name}
    arguments = {"file": name, "scope": scope}
    return job_start(import_assessments, arguments, title=title, user=user, uploads=[name])


def adding_start(*, user: User, rasters: Sequence[UploadedFile], **options: Any) -> Job:
    files = [upload_store(upload) for upload in rasters]
    title = _("Add layers for threat models")
    return job_start(add_layers, options | {"files": files}, title=title, user=user, uploads=files)


def training_start(*, user: User, until: int | None = None, **chosen: Any) -> Job:
    arguments = {"recipe": Recipe.of(chosen).as_json(), "until": until}
    return job_start(train, arguments, title=_("Train a threat model"), user=user)


def promoting_start(*, user: User, version: ThreatVersion) -> Job:
    title = _("Put threat model %(number)s into use") % {"number": version.number}
    return job_start(promote, {"number": version.number}, title=title, user=user)


def import_assessments(*, job: Job, progress: Progress, file: str, scope: str | None) -> JobResult:
    from threats.assessments import assessments_import

    found = assessments_import(
        path=local_path(file), scope=scope, user=job.started_by, progress=progress
    )
    tested = field_tests(list(ThreatVersion.objects.filter(state=State.CURRENT)))
    lines = [*found.summary(), *(f"{test.version}: {test.sentence}" for test in tested)]
    return JobResult(lines, reverse("assessments"))


def add_layers(*, job: Job, progress: Progress, files: list[str], **options: Any) -> JobResult:
    from threats.layers import world_layers_add

    layers = world_layers_add(files=list(map(local_path, files)), progress=progress, **options)
    line = _("Added %(names)s.") % {"names": ", ".join(map(str, layers))}
    return JobResult([line], reverse("threat_layers"))


def train(*, job: Job, progress: Progress, recipe: dict[str, Any], until: int | None) -> JobResult:
    from threats.training import version_train

    version = version_train(
        recipe=Recipe.of(recipe), until=until, user=job.started_by, progress=progress
    )
    return JobResult(
        [f"{version}: {State(version.state).label.lower()}."], version.get_absolute_url()
    )


def promote(*, job: Job, progress: Progress, number: int) -> JobResult:
    version = ThreatVersion.objects.get(pk=number)
    version_promote(version, progress)
    line = _("%(version)s is now in use.") % {"version": version}
    return JobResult([line], version.get_absolute_url())
