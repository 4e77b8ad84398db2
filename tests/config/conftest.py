import pytest


@pytest.fixture
def home(transactional_db, settings, tmp_path):
    """A data folder of the test's own, because a restore replaces every stored file."""
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    settings.MEDIA_ROOT = settings.HOME / "files"
    return settings.HOME
