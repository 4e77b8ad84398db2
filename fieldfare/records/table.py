"""What every file format is read into: headers first, then only the columns that are wanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fieldfare.records.column import Column, Mask
from fieldfare.records.limits import check_rows

# How far down the header may be, below titles and notes.
HEADER_SEARCH_ROWS = 100
_BATCH_ROWS = 10_000

# Says how much a row looks like a header of records. Zero is not at all.
HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Cells:
    """The rows that are not wholly empty."""

    columns: dict[int, Column]
    row_numbers: NDArray[np.int64]
    overlong: Mask

    @classmethod
    def numbered(cls, columns: dict[int, Column], first_row: int) -> "Cells":
        length = len(next(iter(columns.values())))
        check_rows(length)
        return cls(columns, np.arange(length) + first_row, np.zeros(length, dtype=bool))

    def take(self, rows: NDArray) -> "Cells":
        columns = {position: column.take(rows) for position, column in self.columns.items()}
        return Cells(columns, self.row_numbers[rows], self.overlong[rows])


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    load: Callable[[Sequence[int]], Cells]
    # Only a vector file has one. Its last two columns are then its geometry's x and y.
    crs: str | None = None
    has_geometry: bool = False


def find_header(rows: Sequence[Sequence[str]], score: HeaderScore) -> int:
    """Return the position of the likeliest header: failing all else, the first widest row."""
    ranks = [
        (points, 0 if points else sum(map(bool, row))) for row in rows for points in [score(row)]
    ]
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
