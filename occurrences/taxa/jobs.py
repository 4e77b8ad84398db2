"""Loading or removing a list of names in a worker, for the pages and the API."""

from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store
from occurrences.models.taxon import Checklist


def list_load_start(
    *, kind: str, file: UploadedFile, user: User, keep_subspecies: bool = False
) -> Job:
    """Queue the loading of a "checklist" or a "sensitive" list."""
    stored = upload_store(file)
    return job_start(
        load_list,
        {"kind": kind, "file": stored, "roll_up": not keep_subspecies},
        title=_("Load %s") % file.name,
        user=user,
        uploads=[stored],
    )


def load_list(*, job: Job, progress: Progress, kind: str, file: str, roll_up: bool) -> JobResult:
    from occurrences.taxa.lists import checklist_load, sensitive_load

    if kind == "sensitive":
        lines = sensitive_load(path=local_path(file), progress=progress).summary()
        return JobResult(lines, reverse("taxa") + "?show=sensitive")
    lines = checklist_load(path=local_path(file), roll_up=roll_up, progress=progress).summary()
    return JobResult(lines, reverse("taxa"))


def checklist_removal_start(*, checklist: Checklist, user: User) -> Job:
    title = _("Remove %s") % checklist
    return job_start(remove_checklist, {"checklist": checklist.pk}, title=title, user=user)


def remove_checklist(*, job: Job, progress: Progress, checklist: int) -> JobResult:
    from occurrences.taxa.lists import checklist_remove

    checklist_remove(checklist_id=checklist)
    return JobResult([_("The checklist is removed.")], reverse("load_checklist"))
