import time
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, transaction
from django.utils import timezone
from procrastinate.contrib.django.models import ProcrastinateJob

from fieldfare.errors import InputError
from jobs.files import discard
from jobs.models import Job
from jobs.running import uploads_delete_old
from jobs.services import JobResult, job_cancel, job_start, upload_store
from tests.support.site import person, run_jobs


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
def test_a_job_records_its_end_and_drops_its_uploads_once_done(manager, word, state, line):
    upload = upload_store(SimpleUploadedFile("records.csv", b"a,b"))
    job_start(finish, {"word": word}, title="Test", user=manager, uploads=[upload])
    job = run_jobs()
    assert (job.state, job.lines) == (state, [line])
    assert default_storage.exists(upload) == (state != "done")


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


def read_upload(*, job, progress, file):
    if job.attempts == 1:
        raise InputError("The disk is full.")
    return JobResult([default_storage.open(file).read().decode()], "")


@pytest.fixture
def failed(manager):
    upload = upload_store(SimpleUploadedFile("records.csv", b"a,b"))
    job_start(read_upload, {"file": upload}, title="Test", user=manager, uploads=[upload])
    return run_jobs()


def test_a_failed_job_is_tried_again_with_its_upload(client, failed, caplog):
    client.force_login(other := person("manager", 2))
    uploads_delete_old()
    assert "Try again" in client.get(failed.get_absolute_url()).text
    replies = [client.post(f"/api/jobs/{failed.pk}/retry/") for _ in "12"]
    assert [reply.status_code for reply in replies] == [200, 400]
    assert client.post(f"/api/jobs/{failed.pk}/cancel/").json()["state"] == "cancelled"
    client.post(f"/manage/jobs/{failed.pk}/retry/")
    job = run_jobs()
    assert (job.state, job.lines, job.started_by) == ("done", ["a,b"], other)
    assert not default_storage.exists(job.uploads[0])
    assert f"Job {job.pk} started: " in caplog.text
    assert caplog.messages[-1].endswith(" s: done")


def test_an_old_upload_is_deleted_and_the_page_says_so(client, manager, failed):
    Job.objects.update(ended_at=timezone.now() - timedelta(days=8))
    uploads_delete_old()
    assert not default_storage.exists(failed.uploads[0])
    client.force_login(manager)
    page = client.post(f"/manage/jobs/{failed.pk}/retry/", follow=True).text
    assert "Upload the file again" in page
    assert "Try again" not in page
    assert Job.objects.get().state == "failed"


def test_files_are_discarded_even_when_the_transaction_has_failed(db):
    upload = upload_store(SimpleUploadedFile("records.csv", b"a,b"))
    with transaction.atomic():
        with pytest.raises(IntegrityError):
            Job.objects.create()
        discard([upload])
    assert not default_storage.exists(upload)
