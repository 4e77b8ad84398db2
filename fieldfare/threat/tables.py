"""Opens a table with a row for each taxon or assessment, in any format that records come in."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import is_zipfile

import numpy as np

from fieldfare.checklists import HEADERS, refuse_shifted_rows
from fieldfare.errors import InputError
from fieldfare.records.files import open_table
from fieldfare.records.sources import header_key
from fieldfare.records.table import TOTALS, Cells
from fieldfare.records.unpack import Archive

NAME_HEADERS = (*HEADERS["name"], "sciname", "acceptedname", "tax")
# A Red List download is a zip of many tables. Only the first of these has the year.
_RED_LIST_TABLES = ("assessments.csv", "simple_summary.csv")


def load_table(
    path: Path, known: Iterable[str], choose: Callable[[Sequence[str]], Iterable[int]]
) -> tuple[list[str], Cells]:
    """Return the headers, and the columns that `choose` picks by them. `known` finds the header."""
    keys = {*NAME_HEADERS, *known}
    with TemporaryDirectory(prefix="fieldfare-") as folder:
        scratch = Path(folder)
        if is_zipfile(path):
            archive = Archive(path, scratch)
            if member := next(filter(None, map(archive.named, _RED_LIST_TABLES)), None):
                path = archive.extract(member)
        table = open_table(
            path, lambda row: len(keys & {header_key(cell[:200]) for cell in row}), scratch
        )
        headers = [header.strip() for header in table.headers]
        cells = table.load(sorted(set(choose(headers))))
    refuse_shifted_rows(cells, table)
    cells = cells.take(np.any([column.filled() for column in cells.columns.values()], axis=0))
    leading = (cells.columns[at] for at in (min(cells.columns), name_column(headers)))
    totals = np.any([column.matches(TOTALS) for column in leading], axis=0)
    if totals.all():
        raise InputError("it has no rows.")
    return headers, cells.take(~totals)


def find_column(headers: Sequence[str], wanted: Iterable[str]) -> int | None:
    """Return the position of the first of the `wanted` header keys that the table has."""
    keys = [header_key(header) for header in headers]
    return next((keys.index(key) for key in wanted if key in keys), None)


def name_column(headers: Sequence[str]) -> int:
    if (position := find_column(headers, NAME_HEADERS)) is None:
        raise missing_column("names", "scientific name", headers)
    return position


def missing_column(what: str, header: str, headers: Sequence[str]) -> InputError:
    return InputError(
        f"it has no column of {what}. Head that column '{header}'. "
        f"Its columns are: {', '.join(headers)[:300]}."
    )
