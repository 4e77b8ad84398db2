import gc
import os
from pathlib import Path

import pytest

SUPPORT = ("database", "site", "browser", "routes", "bucket", "tripwire")
pytest_plugins = [f"tests.support.{name}" for name in SUPPORT]


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("FIELDFARE_TEST_DATA")
    if not folder:
        pytest.skip("FIELDFARE_TEST_DATA does not name the folder of real data")
    return Path(folder)


def pytest_collection_finish():
    """The libraries are millions of objects, which the collector would walk again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
