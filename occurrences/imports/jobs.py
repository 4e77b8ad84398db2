"""What a worker runs for the import page."""

from django.urls import reverse

from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult


def import_records(
    *,
    job: Job,
    progress: Progress,
    file: str,
    vouched: bool,
    crs: str | None,
    date_order: str | None,
) -> JobResult:
    from occurrences.imports.services import records_import

    run = records_import(
        path=local_path(file),
        vouched=vouched,
        crs=crs,
        date_order=date_order,
        user=job.started_by,
        progress=progress,
    )
    return JobResult(run.summary(), reverse("imports"))
