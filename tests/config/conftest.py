import pytest
from django.db import connection


@pytest.fixture
def home(transactional_db, settings, tmp_path):
    """A data folder of the test's own, because a restore replaces every stored file."""
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    settings.MEDIA_ROOT = settings.HOME / "files"
    with connection.cursor() as cursor:  # those of earlier tests' threads would pass for a site
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    return settings.HOME
