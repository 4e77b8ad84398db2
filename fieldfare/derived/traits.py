"""Read a table of traits: a column of names, and one column for each trait."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fieldfare.checklists import name_columns, refuse_shifted_rows
from fieldfare.errors import InputError
from fieldfare.names import name_key
from fieldfare.records.column import Column
from fieldfare.records.files import open_table
from fieldfare.records.numbers import decimal_mark, read_numbers
from fieldfare.records.reader import DAMAGE
from fieldfare.records.table import TOTALS, Table
from fieldfare.uploads import naming

MOST_TRAITS = 50
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "-", "?")


def read_traits(path: Path) -> pd.DataFrame:
    """Return the traits, indexed by each name's key. Text is folded to lower case."""
    with naming(path.name), TemporaryDirectory(prefix="fieldfare-") as scratch:
        try:
            return _traits(open_table(path, _header_score, Path(scratch)))
        except DAMAGE as error:
            raise InputError(f"it cannot be read ({error}).") from error


def _header_score(row: Sequence[str]) -> int:
    return sum(map(bool, row)) if "name" in name_columns(row) else 0


def _traits(table: Table) -> pd.DataFrame:
    naming_columns = name_columns(table.headers)
    if "name" not in naming_columns:
        raise InputError("it needs a column of names, headed taxon or species.")
    at = naming_columns["name"]
    headers = {
        position: header.strip()
        for position, header in enumerate(table.headers)
        if header.strip() and position not in naming_columns.values()
    }
    if not 0 < len(headers) <= MOST_TRAITS:
        raise InputError(f"it needs 1 to {MOST_TRAITS} columns of traits, and has {len(headers)}.")
    if len(set(headers.values())) < len(headers):
        raise InputError("two of its columns have the same heading.")
    cells = table.load(sorted([at, *headers]))
    refuse_shifted_rows(cells, table)
    cells = cells.take(
        np.flatnonzero(cells.columns[at].filled() & ~cells.columns[at].matches(TOTALS))
    )
    if not cells.row_numbers.size:
        raise InputError("it has no row with a name.")
    names = cells.columns[at]
    keys = pd.Index(names.parse(name_key, object))
    if keys.has_duplicates:
        raise InputError(f"{names[int(keys.duplicated().argmax())]} has more than one row.")
    mark = decimal_mark(*(cells.columns[position] for position in headers))
    traits = {name: _values(name, cells.columns[p], mark) for p, name in headers.items()}
    return pd.DataFrame(traits, index=keys)


def _values(header: str, column: Column, mark: str) -> np.ndarray:
    text = column.parse(lambda cell: " ".join(cell.casefold().split()), object)
    filled = ~np.isin(text, _MISSING)
    numbers = read_numbers(column, mark)
    is_word = filled & ~np.isfinite(numbers)
    if not is_word.any():
        return np.where(filled, numbers, np.nan)
    if is_word.sum() < filled.sum() / 2:
        raise InputError(f"the column {header} holds numbers, but also {text[is_word][0]!r}.")
    text[~filled] = None
    return text
