from pathlib import PurePosixPath

from django.conf import settings
from django.db import models
from django.urls import reverse

from jobs.models import Job


class ImportDraft(models.Model):
    """An uploaded file, kept while a manager checks how it reads. None of its rows is stored."""

    file = models.TextField(help_text="In the site's storage.")
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    options = models.JSONField(default=dict, help_text="For `records_import`.")
    preview = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("import_draft", args=[self.pk])

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.file).name

    @property
    def skipped_file(self) -> str:
        return f"{self.file}.skipped"

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.is_unfinished

    @property
    def is_ready(self) -> bool:
        return not self.is_busy and "usable" in self.preview
