from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class JobState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (JobState.WAITING, JobState.RUNNING)
STOPPED = (JobState.FAILED, JobState.CANCELLED)
UPLOADS_KEPT_FOR = timedelta(days=7)


class Job(models.Model):
    title = models.CharField(max_length=300)
    function = models.CharField(max_length=200, help_text="Dotted path of what the worker calls.")
    arguments = models.JSONField()
    uploads = models.JSONField(default=list, help_text="Stored files, kept while it may still run.")
    uploads_deleted = models.BooleanField(default=False)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING)
    progress = models.FloatField(default=0)
    step = models.TextField(blank=True)
    alive_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=1)
    cancel_requested = models.BooleanField(default=False)

    lines = models.JSONField(default=list, help_text="What came of it, or why it failed.")
    next_url = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED

    @property
    def has_stopped(self) -> bool:
        return self.state in STOPPED


class Backup(models.Model):
    """A backup of the database and the files that was written in full."""

    made_at = models.DateTimeField()
    size = models.BigIntegerField(help_text="In bytes.")

    def __str__(self) -> str:
        return f"backup of {self.made_at}"
