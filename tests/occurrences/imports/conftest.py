import gzip

import pytest

from tests.support.site import command


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="records.csv"):
        (tmp_path / name).write_bytes(
            gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
        )
        return tmp_path / name

    return write_file


@pytest.fixture
def load(db, write):
    """Import text, and return the tally."""
    return lambda text, *options: command("import_records", write(text), *options)
