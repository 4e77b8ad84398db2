"""What every file format is read into: headers first, then only the columns that are wanted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fieldfare.records.column import Column, Mask
from fieldfare.records.limits import check_rows
from fieldfare.records.typed import Typed

# How far down the header may be, below titles and notes.
HEADER_SEARCH_ROWS = 100
_BATCH_ROWS = 10_000
# What a row of sums has in place of a name.
TOTALS = r"^(grand )?totals?:?$"

# Says how much a row looks like a header of records. Zero is not at all.
HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Cells:
    """The rows that are not wholly empty."""

    columns: dict[int, Column]
    row_numbers: NDArray[np.int64]
    overlong: Mask

    @classmethod
    def numbered(cls, columns: dict[int, Column], first_row: int) -> Cells:
        length = len(next(iter(columns.values())))
        check_rows(length)
        return cls(columns, np.arange(length) + first_row, np.zeros(length, dtype=bool))

    def take(self, rows: NDArray) -> Cells:
        columns = {position: column.take(rows) for position, column in self.columns.items()}
        return Cells(columns, self.row_numbers[rows], self.overlong[rows])


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    load: Callable[[Sequence[int]], Cells]
    crs: str | None = None
    # If so, the last two columns are the x and y of each feature.
    has_geometry: bool = False
    # The length at which the format cuts its headers short.
    cut_at: int | None = None
    guessed_encoding: str | None = None
    # For a format that can read some columns as numbers. It takes what `typings` returns.
    load_typed: Callable[[Sequence[int], Sequence[Mapping[int, Typed]]], Cells] | None = None


def cell_text(value: object) -> str:
    """Write a typed cell as a CSV file would hold it."""
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # A fourth decimal tells 1.234 from the 1234 that some locales write that way.
        return f"{value}0" if str(value)[-4:-3] == "." else str(value)
    return "" if value is None else str(value)


def find_header(rows: Sequence[Sequence[str]], score: HeaderScore) -> int:
    """Return the position of the likeliest header: failing all else, the first widest row."""
    scores = [score(row) for row in rows]
    ranks = scores if any(scores) else [sum(map(bool, row)) for row in rows]
    return ranks.index(max(ranks))


def cells_from_rows(
    rows: Iterable[Sequence[str]], positions: Sequence[int], *, width: int, first_row: int
) -> Cells:
    """Collect rows of any length. Short ones are padded, and overlong ones are marked."""
    chunks: dict[int, list[pa.Array]] = {position: [] for position in positions}
    numbers: list[int] = []
    overlong: list[bool] = []
    numbered = ((n, row) for n, row in enumerate(rows, first_row) if "".join(row).strip())
    while batch := list(islice(numbered, _BATCH_ROWS)):
        numbers.extend(number for number, _ in batch)
        check_rows(len(numbers))
        overlong.extend(bool("".join(row[width:]).strip()) for _, row in batch)
        for position, chunk in chunks.items():
            cells = [row[position] if position < len(row) else "" for _, row in batch]
            chunk.append(pa.array(cells, pa.string()))
    columns = {
        position: Column.from_cells(pa.chunked_array(chunk, pa.string()))
        for position, chunk in chunks.items()
    }
    return Cells(columns, np.array(numbers, dtype=np.int64), np.array(overlong, dtype=bool))
