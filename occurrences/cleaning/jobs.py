"""What a worker runs for the cleaning page and its endpoint."""

from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store


def cleaning_start(*, user: User, crs: str | None, **uploads: UploadedFile | None) -> Job:
    files = {name: upload_store(upload) for name, upload in uploads.items() if upload}
    return job_start(
        clean_records,
        {"crs": crs, **files},
        title=_("Check the reports"),
        user=user,
        uploads=list(files.values()),
    )


def clean_records(*, job: Job, progress: Progress, crs: str | None, **files: str) -> JobResult:
    from occurrences.cleaning.services import records_clean, references_load

    progress(0, _("Reading the files"))
    references_load(crs=crs, **{name: local_path(file) for name, file in files.items()})
    tally = records_clean(progress=progress).tally
    line = _("Reports checked: %s.") % f"{tally['checked']:,}"
    return JobResult([line, *tally["not_run"]], reverse("cleaning"))
