"""A column of text that holds each distinct value once, so that each is parsed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

# What R, databases and spreadsheets write in a cell that has no value.
NULLS = pa.array(
    ["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "<Null>", "\\N", "-", "–"]
)


@dataclass(frozen=True)
class Column:
    """Row `i` holds `values[codes[i]]`. An empty cell is the empty string."""

    values: pa.Array
    codes: NDArray[np.integer]

    @classmethod
    def from_cells(cls, cells: pa.Array | pa.ChunkedArray) -> Column:
        """Encode a file's cells, without their padding and null markers."""
        encoded = pc.dictionary_encode(cells)
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        values = pc.utf8_trim_whitespace(encoded.dictionary.cast(pa.large_string()))
        # PostgreSQL cannot store a NUL, and line ends change when a file is saved again.
        values = pc.replace_substring(pc.replace_substring(values, "\0", ""), "\r\n", "\n")
        # macOS writes an accent apart from its letter.
        if not pc.all(pc.string_is_ascii(values), min_count=0).as_py():
            values = pc.utf8_normalize(values, "NFC")
        values = pc.if_else(pc.is_in(values, NULLS), "", values)
        return cls(values, encoded.indices.to_numpy())

    @classmethod
    def of(cls, values: Sequence[str], codes: NDArray[np.integer]) -> Column:
        return cls(pa.array(values, pa.large_string()), codes)

    @classmethod
    def constant(cls, value: str, length: int) -> Column:
        return cls.of([value], np.broadcast_to(np.int32(0), length))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]].as_py()

    def distinct(self) -> list[str]:
        return self.values.to_pylist()

    def text(self) -> pa.Array:
        return self.values.take(self.codes)

    def categorical(self) -> pd.Categorical:
        codes, distinct = pd.factorize(self.values.to_pandas())
        smallest = np.min_scalar_type(-len(distinct) - 1)
        return pd.Categorical.from_codes(self.by_row(codes.astype(smallest)), distinct)

    def take(self, rows: NDArray[Any] | slice) -> Column:
        return Column(self.values, self.codes[rows])

    def spread(self, per_value: pa.Array) -> NDArray[Any]:
        """Give each row the result that belongs to its value."""
        return self.by_row(per_value.to_numpy(zero_copy_only=False))

    def by_row(self, per_value: NDArray[Any]) -> NDArray[Any]:
        # Most fields are absent from most files, and most tests hold for no value.
        if len(per_value) and (per_value.dtype == bool or len(per_value) == 1):
            if per_value.dtype == bool and not per_value.any():
                return np.zeros(len(self), bool)
            if len(per_value) == 1 or per_value.all():
                return np.full(len(self), per_value[0], per_value.dtype)
        return per_value[self.codes]

    def parse(self, parser: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return self.by_row(np.array([parser(value) for value in self.distinct()], dtype=dtype))

    def convert(self, converter: Callable[[str], str]) -> Column:
        return Column.of([converter(value) for value in self.distinct()], self.codes)

    def replace(self, pattern: str, replacement: str) -> Column:
        return Column(pc.replace_substring_regex(self.values, pattern, replacement), self.codes)

    def matches(self, pattern: str) -> Mask:
        return self.spread(pc.match_substring_regex(self.values, pattern, ignore_case=True))

    def equals(self, value: str) -> Mask:
        return self.spread(pc.equal(self.values, value))

    def filled(self) -> Mask:
        return ~self.equals("")

    def compact(self) -> Column:
        """Drop the values that no row uses, and merge those that have become equal."""
        if not len(self):
            return Column(self.values[:0], self.codes)
        if len(self.values) == 1:
            return self
        used = np.zeros(len(self.values), bool)
        used[self.codes] = True
        encoded = pc.dictionary_encode(self.values.filter(used))
        if len(encoded.dictionary) == len(self.values):
            return self
        codes = encoded.indices.to_numpy()[np.cumsum(used) - 1]
        return Column(encoded.dictionary, codes[self.codes])

    def put(self, rows: Mask, other: Column | str) -> Column:
        """Return a copy in which the given rows come from `other`."""
        if not rows.any():
            return self
        if isinstance(other, str):
            other = Column.constant(other, len(self))
        if rows.all():
            return other
        codes = np.where(rows, other.codes + len(self.values), self.codes)
        return Column(pa.concat_arrays([self.values, other.values]), codes)

    def otherwise(self, other: Column | str) -> Column:
        """Fill the empty rows from `other`."""
        return self.put(~self.filled(), other)
