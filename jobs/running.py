"""One job, from its start in a worker to its recorded end."""

import logging
import threading
import time
from datetime import timedelta

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from accounts.audit import Via, acting
from fieldfare.errors import CancelledError, FieldfareError
from jobs.files import discard
from jobs.models import UPLOADS_KEPT_FOR, Job, JobState

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_BEATS = 0.5
SILENCE_MEANS_DEAD = timedelta(minutes=2)


class Heartbeat(threading.Thread):
    """Saves progress on its own connection, because the work's transaction would hide it."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.jobs = Job.objects.filter(pk=job.pk)
        self.share, self.step = 0.0, ""
        self.cancelled = False
        self.finished = threading.Event()

    def progress(self, share: float, step: str) -> None:
        if self.cancelled:
            raise CancelledError
        self.share, self.step = float(share), step

    def run(self) -> None:
        while not self.finished.wait(SECONDS_BETWEEN_BEATS):
            try:
                self.jobs.update(progress=self.share, step=self.step, alive_at=Now())
                self.cancelled = self.jobs.filter(cancel_requested=True).exists()
            except DatabaseError:
                connection.close()
        connection.close()


def job_run(job_id: int) -> None:
    waiting = Job.objects.filter(pk=job_id, state=JobState.WAITING)
    if not waiting.update(state=JobState.RUNNING, alive_at=Now()):
        return
    job = Job.objects.get(pk=job_id)
    logger.info("Job %s started: %s, for member %s", job.pk, job.function, job.started_by_id)
    started, heartbeat = time.monotonic(), Heartbeat(job)
    heartbeat.start()
    try:
        with acting(Via.JOB, lambda: job.started_by):
            function = import_string(job.function)
            result = function(job=job, progress=heartbeat.progress, **job.arguments)
        job.state, job.lines, job.next_url = JobState.DONE, result.lines, result.next_url
    except CancelledError:
        job.state = JobState.CANCELLED
    except FieldfareError as error:
        job.state, job.lines = JobState.FAILED, [str(error)]
    except ObjectDoesNotExist:
        logger.exception("Job %s failed", job_id)
        job.state, job.lines = JobState.FAILED, [_("Something that it needs has been deleted.")]
    except Exception:
        logger.exception("Job %s failed", job_id)
        job.state, job.lines = JobState.FAILED, [_("An error stopped it. The site's log has more.")]
    finally:
        heartbeat.finished.set()
        heartbeat.join()
    job.ended_at = timezone.now()
    job.save(update_fields=["state", "lines", "next_url", "ended_at"])
    logger.info("Job %s ended after %.1f s: %s", job.pk, time.monotonic() - started, job.state)
    if job.state == JobState.DONE:
        _uploads_delete(job)


def jobs_fail(jobs: QuerySet[Job], reason: str) -> int:
    return jobs.update(state=JobState.FAILED, lines=[reason], ended_at=Now())


def jobs_fail_abandoned() -> None:
    """End the jobs whose worker was killed, which would otherwise look busy for ever."""
    silent = Job.objects.filter(state=JobState.RUNNING, alive_at__lt=Now() - SILENCE_MEANS_DEAD)
    if count := jobs_fail(silent, _("The worker stopped before this finished.")):
        logger.warning("%s jobs failed, because their worker stopped", count)


@transaction.atomic
def uploads_delete_old() -> None:
    """Delete the uploads of jobs that nobody has tried again in time."""
    ended = Job.objects.filter(ended_at__lt=Now() - UPLOADS_KEPT_FOR, uploads_deleted=False)
    for job in ended.exclude(uploads=[]).select_for_update():
        _uploads_delete(job)


def _uploads_delete(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(uploads_deleted=True)
    discard(job.uploads)
