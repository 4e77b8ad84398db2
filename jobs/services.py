from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from accounts.models import User
from jobs.files import discard, new_folder
from jobs.models import UNFINISHED, Job, JobState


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

    call = {"function": f"{function.__module__}.{function.__name__}", "arguments": arguments}
    under_way = Job.objects.filter(**call, state__in=UNFINISHED, cancel_requested=False).first()
    if under_way:
        return under_way
    job = Job.objects.create(**call, title=title[:300], started_by=user, uploads=list(uploads))
    run_job.defer(job_id=job.pk)  # a row in this transaction, so the worker sees both or neither
    return job


def job_cancel(job: Job) -> None:
    jobs = Job.objects.filter(pk=job.pk)
    if jobs.filter(state=JobState.WAITING).update(state=JobState.CANCELLED):
        discard(job.uploads)
    jobs.filter(state=JobState.RUNNING).update(cancel_requested=True)
