"""Reads tables of points with their predictors, as Maxent's samples-with-data files hold them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import InputError
from fieldfare.records.column import Column
from fieldfare.records.files import open_table
from fieldfare.records.numbers import decimal_mark, read_numbers
from fieldfare.records.reader import blaming
from fieldfare.records.sources import TABLE, header_key
from fieldfare.records.table import TOTALS

MISSING = -9999
# The headers that each file's first column may have when it stands elsewhere.
LABELS = {"species": TABLE.fields["taxon"].split(), "id": ["id", "siteid", "site"]}
_AXES = {"x": TABLE.fields["longitude"].split(), "y": TABLE.fields["latitude"].split()}
_LARGEST = float(np.finfo(np.float32).max)
_NUMERIC = re.compile(r"[-+−]?[\d.,\s]*([eE][-+]?\d+)?")


@dataclass(frozen=True)
class PointTable:
    labels: NDArray[np.object_]
    places: NDArray[np.object_]  # the coordinates as written, which tell sites apart
    # A measurement is NaN where it is missing. A class is text, and empty where it is missing.
    predictors: dict[str, NDArray]


def read_point_table(
    path: Path, label: str, *, categorical: Sequence[str], predictors: Sequence[str] | None = None
) -> PointTable:
    """`label` is a key of LABELS. Without `predictors`, every other column but x and y is one."""
    with blaming(path.name):
        with TemporaryDirectory(prefix="fieldfare-") as scratch:
            table = open_table(path, _words_in, Path(scratch))
            headers = [header.strip() for header in table.headers]
            first, axes, wanted = _positions(headers, label, predictors)
            cells = table.load(sorted({first, *axes, *wanted.values()}))
        classed = {name.casefold() for name in categorical}
        if unknown := sorted(classed - {name.casefold() for name in wanted}):
            raise InputError(
                f"there is no predictor {unknown[0]} to be categorical. It has {', '.join(wanted)}."
            )
        if cells.overlong.any():
            row = cells.row_numbers[cells.overlong][0]
            raise InputError(f"row {row} has more cells than the header.")
        cells = cells.take(np.any([c.filled() for c in cells.columns.values()], axis=0))
        cells = cells.take(~cells.columns[first].matches(TOTALS))
        if not cells.row_numbers.size:
            raise InputError("it has no rows.")
        columns = cells.columns
        if not (named := columns[first].filled()).all():
            raise InputError(
                f"row {cells.row_numbers[~named][0]} has no {headers[first] or label}."
            )
        measured = [j for name, j in wanted.items() if name.casefold() not in classed]
        mark = decimal_mark(*(columns[j] for j in (*axes, *measured)))
        values = {
            name: _classes(columns[j], mark)
            if name.casefold() in classed
            else _measurements(columns[j], mark, name, cells.row_numbers)
            for name, j in wanted.items()
        }
    x, y = (_classes(columns[j], mark) for j in axes)
    return PointTable(columns[first].replace("\xa0", " ").parse(str, object), x + " " + y, values)


def _words_in(row: Sequence[str]) -> int:
    """The header has more words than a title above it, or than a row of numbers below."""
    return sum(not _NUMERIC.fullmatch(cell.strip()) for cell in row)


def _positions(
    headers: list[str], label: str, predictors: Sequence[str] | None
) -> tuple[int, list[int], dict[str, int]]:
    """Find the label, the coordinates and each predictor."""
    keys = [header_key(header) for header in headers]
    axes = []
    for axis, names in _AXES.items():
        # A predictor may be called "east" or "latitude" too, so the usual places come first.
        found = sorted(
            (j for j, key in enumerate(keys) if key in names),
            key=lambda j: (keys[j] != axis, j not in (1, 2)),
        )
        if not found:
            raise InputError(f"it has no column {axis}. It needs {label}, x, y and the predictors.")
        axes.append(found[0])
    rest = [j for j in range(len(headers)) if j not in axes]
    if len(rest) < 2:
        raise InputError(f"it needs the columns {label}, x, y and at least one predictor.")
    first = next((keys.index(key) for key in LABELS[label] if key in keys), rest[0])
    if keys[first] not in LABELS[label] and first > min(axes):
        raise InputError(f"it has no column {label} before x and y.")
    # A column with no header holds R's row names, or nothing.
    rest = [j for j in rest if j != first and headers[j]]
    wanted = {}
    for name in [headers[j] for j in rest] if predictors is None else predictors:
        matches = [j for j in rest if headers[j] == name] or [
            j for j in rest if headers[j].casefold() == name.casefold()
        ]
        if len(matches) != 1:
            raise InputError(f"it needs one column {name}, and has {len(matches) or 'none'}.")
        wanted[name] = matches[0]
    if not wanted:
        raise InputError("it has no predictor with a header.")
    return first, axes, wanted


def _measurements(column: Column, mark: str, name: str, rows: NDArray[np.int64]) -> NDArray:
    numbers = read_numbers(column, mark)
    if (unread := np.flatnonzero(np.isnan(numbers) & column.filled())).size:
        raise InputError(
            f"the column {name} holds {column[unread[0]][:40]!r} in row {rows[unread[0]]}, which "
            "is no number. If it holds classes, name it as categorical; if it is no predictor, "
            "remove it."
        )
    # Rasters mark their gaps with the largest float, too.
    return np.where((numbers == MISSING) | (np.abs(numbers) > 0.99 * _LARGEST), np.nan, numbers)


def _classes(column: Column, mark: str) -> NDArray[np.object_]:
    """Spell each number one way, so that 2 and 2.0 are one class."""
    distinct = Column(column.values, np.arange(len(column.values)))
    plain = distinct.matches(r"^[-+−]?[\d.,\s]+([eE][-+]?\d+)?$")
    numbers = np.where(plain, read_numbers(distinct, mark), np.nan).tolist()
    spelt = [
        text if np.isnan(number) else "" if number == MISSING else repr(number)
        for text, number in zip(distinct.distinct(), numbers, strict=True)
    ]
    return np.array(spelt, dtype=object)[column.codes]
