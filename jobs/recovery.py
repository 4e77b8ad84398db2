"""Picking up after a worker or a database that was killed."""

import logging
from datetime import timedelta

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _
from procrastinate.contrib.django import app
from procrastinate.contrib.django.models import ProcrastinateJob
from procrastinate.jobs import Status

from jobs.models import Job, JobState
from jobs.running import is_abandoned, jobs_fail

logger = logging.getLogger(__name__)
SILENCE_MEANS_DEAD = timedelta(minutes=2)
# A task that kills its worker must not do so for ever.
MOST_ATTEMPTS = 10


def jobs_fail_abandoned() -> None:
    """End the jobs whose worker is gone, which would otherwise look busy for ever.

    The lock of a machine that lost power outlives it, so a long silence counts too.
    """
    running = Job.objects.filter(state=JobState.RUNNING)
    for pk in running.values_list("pk", flat=True):
        with transaction.atomic():
            job = running.filter(pk=pk)
            if not is_abandoned(pk):
                job = job.filter(alive_at__lt=Now() - SILENCE_MEANS_DEAD)
            if jobs_fail(job, _("The worker or the database stopped before this finished.")):
                logger.warning("Job %s failed, because its worker stopped", pk)


def tasks_requeue_abandoned() -> None:
    """Queue again what a dead worker had taken: mail, or a job that it had yet to start."""
    gone = Q(worker=None) | Q(worker__last_heartbeat__lt=Now() - SILENCE_MEANS_DEAD)
    for task in ProcrastinateJob.objects.filter(gone, status=Status.DOING.value):
        is_periodic = "timestamp" in task.args
        if is_periodic or task.attempts >= MOST_ATTEMPTS:
            async_to_sync(app.job_manager.finish_job_by_id_async)(task.pk, Status.FAILED, True)
        else:
            app.job_manager.retry_job_by_id(task.pk, timezone.now())
