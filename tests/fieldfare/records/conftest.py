import zipfile

import pytest

from fieldfare.records.reader import read_records


@pytest.fixture
def read(tmp_path):
    """Read lines of text, or bytes, as a file of records."""

    def read(*lines, encoding="utf-8", **options):
        path = tmp_path / "records.csv"
        is_text = isinstance(lines[0], str)
        path.write_bytes(("\n".join(lines) + "\n").encode(encoding) if is_text else lines[0])
        return read_records(path, **options)

    return read


@pytest.fixture
def read_column(read):
    """Read a table whose rows differ only in the given columns."""

    def read_column(header, *cells, **options):
        lines = [f"Poa alpina|8.5|46.5|{cell}" for cell in cells]
        return read(f"taxon|longitude|latitude|{header}", *lines, **options)

    return read_column


@pytest.fixture
def zipped(tmp_path):
    def zipped(members):
        path = tmp_path / "records.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return path

    return zipped
