"""Tell a file's format from its first bytes, and open it as a table."""

import gzip
from pathlib import Path

from fieldfare.records.delimited import open_delimited
from fieldfare.records.table import HeaderScore, Table
from fieldfare.records.unpack import unpack


def open_table(path: Path, score: HeaderScore, scratch: Path) -> Table:
    """Open a file. Whatever must be unpacked goes to the folder `scratch`."""
    if _start(path).startswith(b"\x1f\x8b"):
        with gzip.open(path) as packed:
            path = unpack(packed, scratch / "unpacked", packed_size=path.stat().st_size)
    return open_delimited(path, score)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)
