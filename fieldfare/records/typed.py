"""Columns that Arrow has read as numbers, which keep as text only the cells that may be at fault.

Ten million distinct coordinates or identifiers take many times longer to treat as text.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fieldfare.records.column import Column, Floats, Mask

# Each of these rewrites the text of coordinates or identifiers, or needs it.
_NEED_TEXT = frozenset(
    {"apostrophes", "coordinates", "grid_reference", "private_longitude", "shared_checklist"}
)


@dataclass(frozen=True)
class Typed:
    type: pa.DataType
    column: Callable[[pa.ChunkedArray], Column]


@dataclass(frozen=True)
class Degrees(Column):
    """Every cell is a plain number or is empty. The text of an angle in bounds is just "0"."""

    numbers: Floats

    def take(self, rows: NDArray[Any] | slice) -> Degrees:
        return Degrees(self.values, self.codes[rows], self.numbers[rows])


def typings(positions: Mapping[str, int]) -> list[dict[int, Typed]]:
    """Return the ways in which to try to read these fields, quickest first."""
    if not _NEED_TEXT.isdisjoint(positions):
        return []
    # Both or neither, because a comma in one says how to read the other.
    place = {
        positions[field]: Typed(pa.float64(), partial(_degrees, limit=limit))
        for field, limit in (("longitude", 180), ("latitude", 90))
    }
    if "id" not in positions:
        return [place]
    return [place | {positions["id"]: Typed(pa.int64(), _doubtful_ids)}, place]


def _degrees(cells: pa.ChunkedArray, limit: int) -> Degrees:
    numbers = cells.to_numpy()
    odd = ~((numbers >= -limit) & (numbers <= limit))
    text = _text_of(cells, odd, otherwise="0")
    if odd.any():
        numbers = np.where(np.isinf(numbers), np.nan, numbers)
    return Degrees(text.values, text.codes, numbers)


def _doubtful_ids(cells: pa.ChunkedArray) -> Column:
    """Empty the identifiers that are sound and unique: all that they can do is set a row aside."""
    ids = (cells.fill_null(-1) if cells.null_count else cells).to_numpy()
    ordered = np.sort(ids)
    repeated = pa.array(ordered[1:][ordered[1:] == ordered[:-1]])
    doubtful = ids < 0
    if len(repeated):
        doubtful |= pc.is_in(ids, repeated).to_numpy(zero_copy_only=False)
    return _text_of(cells, doubtful, otherwise="")


def _text_of(cells: pa.ChunkedArray, rows: Mask, *, otherwise: str) -> Column:
    column = Column.constant(otherwise, len(cells))
    if not rows.any():
        return column
    text = Column.from_cells(cells.filter(rows).cast(pa.string()).fill_null(""))
    codes = np.zeros(len(cells), np.int32)
    codes[rows] = text.codes
    return column.put(rows, Column(text.values, codes))
