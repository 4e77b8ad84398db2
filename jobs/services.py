from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import InputError
from jobs.files import new_folder
from jobs.models import UNFINISHED, UPLOADS_KEPT_FOR, Job, JobState


@dataclass(frozen=True)
class JobResult:
    lines: list[str]
    next_url: str


def upload_store(upload: UploadedFile) -> str:
    """Keep an upload under its own name, which gives its format and shows in messages."""
    return default_storage.save(f"{new_folder('uploads')}/{upload.name}", upload)


@transaction.atomic
def job_start(
    function: Callable[..., JobResult],
    arguments: dict[str, Any],
    *,
    title: str,
    user: User,
    uploads: Sequence[str] = (),
) -> Job:
    """Queue `function(job=, progress=, **arguments)`, unless just that is already under way."""
    from jobs.tasks import run_job

    path = f"{function.__module__}.{function.__name__}"
    if under_way := _under_way(path, arguments):
        return under_way
    job = Job.objects.create(
        function=path,
        arguments=arguments,
        title=title[:300],
        started_by=user,
        uploads=list(uploads),
    )
    run_job.defer(job_id=job.pk)  # a row in this transaction, so the worker sees both or neither
    return job


def job_cancel(job: Job) -> None:
    jobs = Job.objects.filter(pk=job.pk)
    jobs.filter(state=JobState.WAITING).update(state=JobState.CANCELLED, ended_at=Now())
    jobs.filter(state=JobState.RUNNING).update(cancel_requested=True)


def retry_obstacle(job: Job) -> str:
    """Say why a job cannot be tried again, or return "" if it can."""
    if not job.has_stopped:
        return _("Only a job that failed or was cancelled can be tried again.")
    if job.uploads and (job.uploads_deleted or not all(map(default_storage.exists, job.uploads))):
        gone = _("Its upload is gone: uploads are kept for %(days)s days. Upload the file again.")
        return gone % {"days": UPLOADS_KEPT_FOR.days}
    if _under_way(job.function, job.arguments):
        return _("The same work has been started again, and is under way.")
    return ""


@transaction.atomic
def job_retry(job: Job, *, user: User) -> None:
    """Queue a job again from its start, in the name of `user`."""
    from jobs.tasks import run_job

    job.refresh_from_db(from_queryset=Job.objects.select_for_update())
    if obstacle := retry_obstacle(job):
        raise InputError(obstacle)
    job.state, job.started_by, job.attempts = JobState.WAITING, user, job.attempts + 1
    job.progress, job.step, job.lines, job.cancel_requested, job.ended_at = 0, "", [], False, None
    job.save()
    run_job.defer(job_id=job.pk)


def _under_way(function: str, arguments: dict[str, Any]) -> Job | None:
    unfinished = Job.objects.filter(state__in=UNFINISHED, cancel_requested=False)
    return unfinished.filter(function=function, arguments=arguments).first()
