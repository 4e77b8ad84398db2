import time
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from procrastinate.contrib.django.models import ProcrastinateJob

from fieldfare.errors import InputError
from jobs.models import Job
from jobs.running import jobs_fail_abandoned
from jobs.services import JobResult, job_cancel, job_start, upload_store
from tests.support.site import run_jobs


def finish(*, job, progress, word):
    if word == "refuse":
        raise InputError("That file has no dates.")
    return JobResult([word.upper()], "/next/")


def cancel_itself(*, job, progress):
    for _ in range(200):
        progress(0.25, "Working")
        if Job.objects.get(pk=job.pk).step == "Working":
            job_cancel(job)
        time.sleep(0.05)
    return JobResult([], "")


@pytest.mark.parametrize(
    ("word", "state", "line"),
    [
        ("fine", "done", "FINE"),
        ("refuse", "failed", "That file has no dates."),
        (None, "failed", "An error stopped it. The site's log has more."),
    ],
)
def test_a_job_records_its_end_and_drops_its_uploads(manager, word, state, line):
    upload = upload_store(SimpleUploadedFile("records.csv", b"a,b"))
    job_start(finish, {"word": word}, title="Test", user=manager, uploads=[upload])
    job = run_jobs()
    assert (job.state, job.lines) == (state, [line])
    assert not default_storage.exists(upload)


def test_a_double_click_queues_one_job(manager):
    first, second = (job_start(finish, {"word": "a"}, title="Test", user=manager) for _ in "12")
    assert first == second
    assert [queued.args for queued in ProcrastinateJob.objects.all()] == [{"job_id": first.pk}]


def test_a_job_cancelled_while_waiting_never_runs(manager):
    job_cancel(job_start(finish, {"word": "a"}, title="Test", user=manager))
    assert (run_jobs().state, run_jobs().lines) == ("cancelled", [])


def test_a_running_job_shows_progress_and_can_be_cancelled(transactional_db, manager):
    job_start(cancel_itself, {}, title="Test", user=manager)
    job = run_jobs()
    assert (job.state, job.progress) == ("cancelled", 0.25)


@pytest.mark.parametrize(("minutes", "state"), [(1, "running"), (3, "failed")])
def test_a_job_whose_worker_fell_silent_fails(manager, minutes, state):
    job_start(finish, {"word": "a"}, title="Test", user=manager)
    Job.objects.update(state="running", alive_at=timezone.now() - timedelta(minutes=minutes))
    jobs_fail_abandoned()
    assert Job.objects.get().state == state
