"""Uploads: previewed for as long as it takes, or imported at once."""

from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import InputError
from jobs.files import discard
from jobs.models import Job
from jobs.services import job_cancel, job_start, upload_store
from occurrences.imports import jobs
from occurrences.models import ImportDraft, ImportRun

KEPT_FOR = timedelta(days=7)


def import_start(*, upload: UploadedFile, options: dict[str, Any], user: User) -> Job:
    file = upload_store(upload)
    arguments = {"file": file, "options": options}
    title = _("Import %s") % upload.name
    return job_start(jobs.import_upload, arguments, title=title, user=user, uploads=[file])


def undo_start(*, run: ImportRun, user: User) -> Job:
    title = _("Undo the import of %s") % run
    return job_start(jobs.undo_import, {"run_id": run.pk}, title=title, user=user)


@transaction.atomic
def draft_create(*, upload: UploadedFile, options: dict[str, Any], user: User) -> ImportDraft:
    draft = ImportDraft.objects.create(file=upload_store(upload), uploaded_by=user)
    draft_revise(draft=draft, options=options, user=user)
    return draft


@transaction.atomic
def draft_revise(*, draft: ImportDraft, options: dict[str, Any], user: User) -> None:
    """Change some options, and read the file again if they bear on that."""
    _hold(draft)
    columns = draft.options.get("columns", {}) | options.get("columns", {})
    options = draft.options | options | {"columns": columns}
    changed = {
        n for n, value in options.items() if (value or None) != (draft.options.get(n) or None)
    }
    draft.options = options
    if changed - {"vouched"} or not draft.preview:
        title = _("Preview %s") % draft
        draft.preview = {}
        draft.job = job_start(jobs.preview_draft, {"draft_id": draft.pk}, title=title, user=user)
    draft.save()


@transaction.atomic
def draft_import_start(*, draft: ImportDraft, user: User) -> Job:
    _hold(draft)
    if not draft.is_ready:
        raise InputError(draft.preview.get("error") or _("Preview the file first."))
    title = _("Import %s") % draft
    draft.job = job_start(jobs.import_draft, {"draft_id": draft.pk}, title=title, user=user)
    draft.save()
    return draft.job


def draft_discard(draft: ImportDraft) -> None:
    if draft.job:
        job_cancel(draft.job)
    draft_delete(draft)


def draft_delete(draft: ImportDraft) -> None:
    draft.delete()
    discard([draft.file, draft.skipped_file])


def drafts_discard_old() -> None:
    for draft in ImportDraft.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        if not draft.is_busy:
            draft_delete(draft)


def _hold(draft: ImportDraft) -> None:
    draft.refresh_from_db(from_queryset=ImportDraft.objects.select_for_update())
    if draft.is_busy:
        raise InputError(_("%s is still being read. Wait until that is done.") % draft)
