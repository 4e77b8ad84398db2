"""What a worker runs for the import pages. Each loads pandas only when it starts."""

from typing import Any

from django.utils.translation import gettext as _

from fieldfare.errors import CancelledError, InputError
from fieldfare.progress import Progress
from jobs.files import discard, local_path
from jobs.models import Job
from jobs.services import JobResult
from occurrences.models import ImportDraft


def import_upload(*, job: Job, progress: Progress, file: str, options: dict[str, Any]) -> JobResult:
    from occurrences.imports.services import records_import

    run = records_import(path=local_path(file), user=job.started_by, progress=progress, **options)
    return JobResult(run.summary(), run.get_absolute_url())


def preview_draft(*, job: Job, progress: Progress, draft_id: int) -> JobResult:
    from occurrences.imports.preview import draft_read

    draft = _draft(draft_id)
    progress(0, f"Reading {draft}")
    if not ImportDraft.objects.filter(pk=draft_id).update(preview=draft_read(draft)):
        discard([draft.skipped_file])
        raise CancelledError
    return JobResult([], draft.get_absolute_url())


def import_draft(*, job: Job, progress: Progress, draft_id: int) -> JobResult:
    from occurrences.imports.drafts import draft_delete

    draft = _draft(draft_id)
    result = import_upload(job=job, progress=progress, file=draft.file, options=draft.options)
    draft_delete(draft)
    return result


def undo_import(*, job: Job, progress: Progress, run_id: int) -> JobResult:
    from occurrences.imports.undo import import_undo

    run = import_undo(run_id=run_id, progress=progress)
    return JobResult(run.undo_summary(), run.get_absolute_url())


def _draft(draft_id: int) -> ImportDraft:
    draft = ImportDraft.objects.filter(pk=draft_id).first()
    if draft is None:
        raise InputError(_("Its upload has been discarded or imported. Upload the file again."))
    return draft
