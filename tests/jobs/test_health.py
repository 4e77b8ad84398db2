import pytest
from django.db import OperationalError, connection

from jobs import health
from jobs.files import stored_names


@pytest.fixture
def ask(db, client, settings, tmp_path):
    settings.MEDIA_ROOT, settings.LEAST_FREE_DISK_MB = tmp_path / "files", 1
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now())")

    def failing():
        health._health_in.cache_clear()
        reply = client.get("/health/")
        failed = [name for name, ok in reply.json()["checks"].items() if not ok]
        assert (reply.status_code, reply.json()["ok"]) == ((503, False) if failed else (200, True))
        assert str(tmp_path) not in reply.text
        return failed

    return failing


def test_a_sound_site_is_healthy_and_keeps_no_probe(ask):
    assert ask() == []
    assert list(stored_names()) == []


def test_a_silent_worker_shows(ask):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '2 min'")
    assert ask() == ["worker"]


def test_a_full_disk_and_broken_storage_show(ask, settings):
    settings.LEAST_FREE_DISK_MB = 10**12
    settings.MEDIA_ROOT.touch()
    assert ask() == ["storage", "disk"]


def test_it_answers_without_a_database(ask):
    def refuse(*query):
        raise OperationalError("the server is gone")

    with connection.execute_wrapper(refuse):
        assert ask() == ["database", "worker"]
