"""A file's cells under the names of our fields, with the rows that cannot be used."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from fieldfare.records.column import Column, Mask
from fieldfare.records.sources import Source
from fieldfare.records.table import Cells

_QUOTED_LENGTH = 60


class Sheet:
    """A field that the file lacks reads as an empty column."""

    def __init__(
        self, source: Source, cells: Cells, positions: Mapping[str, int], headers: Sequence[str]
    ) -> None:
        self.source = source
        self.headers = {field: headers[position] for field, position in positions.items()}
        self._stand_ins: dict[str, str] = {}
        self.row_numbers = cells.row_numbers
        self.usable = np.ones(len(self), dtype=bool)
        self._columns = {field: cells.columns[position] for field, position in positions.items()}
        self._reasons = self._details = Column.constant("", len(self))
        self.skip(
            cells.overlong,
            "too_many_cells",
            "The row has more cells than the header. A cell may hold the separator without quotes.",
        )

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, field: str) -> bool:
        return field in self._columns

    def __getitem__(self, field: str) -> Column:
        return self._columns[field] if field in self else Column.constant("", len(self))

    def __setitem__(self, field: str, column: Column) -> None:
        self._columns[field] = column

    def header(self, field: str) -> str:
        return (self._stand_ins | self.headers).get(field, field)

    def stand_in(self, field: str, *others: str) -> None:
        """Let messages name this field's column for the others, where the file lacks those."""
        self._stand_ins |= dict.fromkeys(others, self.header(field))

    def skip(self, rows: Mask, reason: str, detail: str | Column) -> None:
        """Set rows aside. A row keeps the first reason that it is given."""
        rows = rows & self.usable
        self._reasons = self._reasons.put(rows, reason)
        self._details = self._details.put(rows, detail)
        self.usable &= ~rows

    def skip_value(self, rows: Mask, reason: str, field: str, fault: str) -> None:
        """Set rows aside for what a field holds. `fault` continues "which ..."."""
        rows = rows & self.usable
        if rows.any():
            values = Column.constant("", len(self)).put(rows, self[field]).compact()
            self.skip(rows, reason, values.convert(self._describer(field, fault)))

    def skipped(self) -> pd.DataFrame:
        rows = ~self.usable
        return pd.DataFrame(
            {
                "row": self.row_numbers[rows],
                "reason": self._reasons.take(rows).text().to_pandas(),
                "detail": self._details.take(rows).text().to_pandas(),
            }
        )

    def _describer(self, field: str, fault: str) -> Callable[[str], str]:
        column = f"Column '{self.header(field)}'"
        return lambda value: (
            f"{column} holds '{value[:_QUOTED_LENGTH]}', which {fault}."
            if value
            else f"{column} is empty."
        )
