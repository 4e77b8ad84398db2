"""One job, from its start in a worker to its recorded end."""

import logging
import threading
import time

from django.core.exceptions import ObjectDoesNotExist
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from accounts.audit import Via, acting
from fieldfare.errors import CancelledError, FieldfareError
from jobs.files import discard
from jobs.locks import locked, try_shared_lock
from jobs.models import UPLOADS_KEPT_FOR, Job, JobState
from jobs.outages import outage

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_BEATS = 0.5
JOB_LOCK = "fieldfare.job.{}"


class Heartbeat(threading.Thread):
    """Saves progress on its own connection, because the work's transaction would hide it."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.job_id, self.jobs = job.pk, _this_attempt(job)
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
                # Work that has lost its connection could store nothing, so it may as well stop.
                is_lost = is_abandoned(self.job_id)
                self.cancelled = is_lost or self.jobs.filter(cancel_requested=True).exists()
                self.jobs.update(progress=self.share, step=self.step, alive_at=Now())
            except Error:
                connection.close()
        connection.close()


def job_run(job_id: int) -> None:
    waiting = Job.objects.filter(pk=job_id, state=JobState.WAITING)
    if not waiting.exists():
        return
    with locked(JOB_LOCK.format(job_id)):
        if waiting.update(state=JobState.RUNNING, alive_at=Now()):
            _attempt(Job.objects.get(pk=job_id))


def is_abandoned(job_id: int) -> bool:
    """Say whether the connection that began a running job has ended."""
    return try_shared_lock(JOB_LOCK.format(job_id))


def _attempt(job: Job) -> None:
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
    except Exception as error:
        if not isinstance(error, FieldfareError):
            logger.exception("Job %s failed", job.pk)
        job.state, job.lines = JobState.FAILED, [_reason(error)]
    finally:
        heartbeat.finished.set()
        heartbeat.join()
    # If the connection is lost, this fails too, and `jobs_fail_abandoned` records the end.
    _this_attempt(job).update(
        state=job.state, lines=job.lines, next_url=job.next_url, ended_at=Now()
    )
    logger.info("Job %s ended after %.1f s: %s", job.pk, time.monotonic() - started, job.state)
    if job.state == JobState.DONE:
        _uploads_delete(job)


def _this_attempt(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, attempts=job.attempts)


def _reason(error: Exception) -> str:
    if found := outage(error):
        return found
    if isinstance(error, FieldfareError):
        return str(error)
    if isinstance(error, ObjectDoesNotExist):
        return _("Something that it needs has been deleted.")
    return _("An error stopped it. The site's log has more.")


def jobs_fail(jobs: QuerySet[Job], reason: str) -> int:
    return jobs.update(state=JobState.FAILED, lines=[reason], ended_at=Now())


@transaction.atomic
def uploads_delete_old() -> None:
    """Delete the uploads of jobs that nobody has tried again in time."""
    ended = Job.objects.filter(ended_at__lt=Now() - UPLOADS_KEPT_FOR, uploads_deleted=False)
    for job in ended.exclude(uploads=[]).select_for_update():
        _uploads_delete(job)


def _uploads_delete(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(uploads_deleted=True)
    discard(job.uploads)
