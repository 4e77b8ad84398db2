import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import Error, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from procrastinate.contrib.django.models import ProcrastinateJob

from config.scratch import scratch_folder
from jobs.files import new_folder, storage, stored_names
from jobs.models import Job
from jobs.orphans import database_in_use_since, orphans_delete
from jobs.recovery import jobs_fail_abandoned, tasks_requeue_abandoned
from jobs.running import job_run
from jobs.services import job_start, upload_store
from occurrences.photos import photos_add
from tests.support.photos import photo_file
from tests.support.site import run_jobs, submit

NO_SPACE = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def work_until_stopped(*, job, progress):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        backend = str(cursor.fetchone()[0])
    for _ in range(1200):
        progress(0.5, backend)
        time.sleep(0.05)
    raise AssertionError("Nothing stopped it")


def meet_a_full_disk(*, job, progress):
    raise RuntimeError("Write failed") from NO_SPACE


def run_and_close(job):
    try:
        job_run(job.pk)
    finally:
        connection.close()


def test_a_job_stops_and_fails_only_once_its_connection_is_lost(transactional_db, manager):
    job = job_start(work_until_stopped, {}, title="Test", user=manager)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run_and_close, job)
        while not (backend := Job.objects.get().step) and not running.done():
            time.sleep(0.05)
        jobs_fail_abandoned()
        assert Job.objects.get().state == "running"
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(%s)", [int(backend)])
        with pytest.raises(Error):
            running.result(timeout=30)
    jobs_fail_abandoned()
    job.refresh_from_db()
    assert job.state == "failed"
    assert job.lines == ["The worker or the database stopped before this finished."]


@pytest.mark.parametrize(("minutes", "state"), [(1, "running"), (3, "failed")])
def test_a_job_whose_lock_outlives_its_worker_fails_in_time(manager, monkeypatch, minutes, state):
    monkeypatch.setattr("jobs.recovery.is_abandoned", lambda pk: False)
    job_start(meet_a_full_disk, {}, title="Test", user=manager)
    Job.objects.update(state="running", alive_at=timezone.now() - timedelta(minutes=minutes))
    jobs_fail_abandoned()
    assert Job.objects.get().state == state


@pytest.mark.parametrize(("attempts", "left"), [(0, ["todo"]), (10, [])])
def test_what_a_dead_worker_had_taken_is_queued_again(transactional_db, manager, attempts, left):
    job = job_start(meet_a_full_disk, {}, title="Test", user=manager)
    queued = ProcrastinateJob.objects.filter(args__job_id=job.pk)
    with connection.cursor() as cursor:
        taken = "UPDATE procrastinate_jobs SET status = 'doing', attempts = %s WHERE id = %s"
        cursor.execute(taken, [attempts, queued.get().pk])
    tasks_requeue_abandoned()
    assert [task.status for task in queued] == left
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM procrastinate_jobs")


def test_a_job_names_a_full_disk(manager):
    job_start(meet_a_full_disk, {}, title="Test", user=manager)
    assert run_jobs().lines == ["The server's disk is full."]


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (NO_SPACE, 503, "disk is full"),
        (psycopg.OperationalError("connection is bad"), 503, "could not be reached"),
        (psycopg.errors.DeadlockDetected(), 500, "The fault is ours"),
    ],
)
@pytest.mark.parametrize("path", ["/manage/jobs/", "/api/jobs/"])
def test_a_request_names_an_outage(client, manager, monkeypatch, path, error, status, words):
    def fail(*given, **named):
        raise error

    client.force_login(manager)
    client.raise_request_exception = False
    job_start(meet_a_full_disk, {}, title="Test", user=manager)
    monkeypatch.setattr(Job, "from_db", classmethod(fail))
    reply = client.get(path)
    assert (reply.status_code, words in reply.text) == (status, True)


def note_database(settings):
    database_in_use_since()
    return settings.HOME / "database_in_use"


@pytest.fixture
def orphan(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    settings.STORAGES = settings.STORAGES | {
        "default": {"BACKEND": "jobs.storage.folder.FolderStorage"}
    }
    os.utime(note_database(settings), (0, 0))
    return storage.save(f"{new_folder('photos')}/image.jpg", ContentFile(b"x"))


def test_only_old_files_that_nothing_names_are_swept(orphan, manager, thistle):
    photos_add(submit(manager, thistle), [photo_file()])
    upload = upload_store(SimpleUploadedFile("records.csv", b"a,b"))
    job_start(meet_a_full_disk, {}, title="Test", user=manager, uploads=[upload])
    for name in (f"{new_folder('scenarios')}/layer.tif", "photos/notes.txt"):
        storage.save(name, ContentFile(b"x"))
    before = set(stored_names())
    assert orphans_delete() == []
    orphans_delete(timedelta(0))
    assert before - set(stored_names()) == {orphan}


def test_nothing_is_swept_under_what_may_be_the_wrong_database(orphan, monkeypatch):
    with monkeypatch.context() as few:
        few.setattr("jobs.orphans.MOST_ORPHANS", 0)
        orphans_delete(timedelta(0))
    MigrationRecorder.Migration.objects.update(applied=timezone.now())
    orphans_delete(timedelta(0))
    assert storage.exists(orphan)


def test_nothing_is_swept_that_was_stored_under_another_database(orphan, settings):
    note_database(settings).write_text("db.example.org 5432 fieldfare")
    orphans_delete(timedelta(0))
    assert storage.exists(orphan)


def test_scratch_is_cleared_of_dead_processes_alone(tmp_path):
    (dead := tmp_path / "scratch" / "dead").mkdir(parents=True)
    (dead / "draft.tif").touch()
    with scratch_folder(tmp_path) as first, scratch_folder(tmp_path) as second:
        assert set(dead.parent.iterdir()) == {first, second}
    assert not any(dead.parent.iterdir())
