"""Tables in text: CSV, TSV and their kin."""

import codecs
import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from fieldfare.errors import InputError
from fieldfare.records.column import NULLS, Column, Mask
from fieldfare.records.limits import MAX_COLUMNS, check_rows
from fieldfare.records.sources import recognise_source
from fieldfare.records.table import (
    HEADER_SEARCH_ROWS,
    Cells,
    HeaderScore,
    Table,
    cells_from_rows,
    find_header,
)
from fieldfare.records.typed import Typed

_DELIMITERS = ",\t;| "
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "cp949", "big5", "gb18030"),
    *(f"cp{number}" for number in range(1250, 1258)),
]
# A few accents fit several Latin code pages almost equally, and this one is the commonest.
_ODDS: dict[str | None, float] = {"cp1252": 1.35}
_BLOCK_BYTES = 2**22
_ENCODED = pa.dictionary(pa.int32(), pa.string())
_NUMBER = re.compile(r"\d[.,]\d|\d{5}")

# The default is too small for the outline of a mapped patch.
csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))


class _UnclosedQuoteError(InputError):
    pass


@dataclass(frozen=True)
class TextFile:
    """A delimited file and the way that it is written."""

    path: Path
    encoding: str
    delimiter: str
    quote: str = '"'
    width: int = 0
    # The title and header rows, which take more lines when a cell holds a line break.
    leading_rows: int = 0
    leading_lines: int = 0

    def rows(self) -> Iterator[tuple[list[str], int]]:
        """Yield each row with the number of the line on which it ends."""
        with self.path.open(encoding=self.encoding, newline="") as text:
            reader = csv.reader(
                text,
                delimiter=self.delimiter,
                quotechar=self.quote or None,
                quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
                skipinitialspace=True,
            )
            for row in reader:
                # A table that was copied from a chat or a wiki keeps its Markdown fences.
                is_fence = len(row) == 1 and row[0].startswith("```")
                yield [] if is_fence else row, reader.line_num

    def as_wide_as_first_row(self, at_least: int) -> TextFile:
        row: list[str] = next((row for row, _ in self.rows()), [])
        return replace(self, width=max(at_least, len(row)))

    def load(self, positions: Sequence[int], typings: Sequence[Mapping[int, Typed]] = ()) -> Cells:
        try:
            return self._load(positions, typings)
        except _UnclosedQuoteError:
            if self.delimiter != "\t":
                raise
            # Many programs that write tabs never quote.
            return replace(self, quote="")._load(positions, typings)

    def _load(self, positions: Sequence[int], typings: Sequence[Mapping[int, Typed]]) -> Cells:
        with self.path.open("rb") as file:
            lines, has_quotes = 0, False
            while block := file.read(2**18):
                lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                has_quotes = has_quotes or self.quote.encode() in block
            file.seek(max(0, file.tell() - 4))
            lines += b"\n" not in file.read()[-2:]
        check_rows(lines - self.leading_lines)
        try:
            # Arrow is quicker if it need not look for quotes.
            plain = self if has_quotes else replace(self, quote="")
            cells = plain._load_rectangle(positions, typings)
        except pa.ArrowInvalid:
            return self._load_row_by_row(positions)
        if not len(cells.row_numbers):
            return cells
        if self.quote and any(
            column.matches('^".*"$').mean() > 0.5 for column in cells.columns.values()
        ):
            return self._load_row_by_row(positions)
        if len(cells.row_numbers) < lines - self.leading_lines:
            deque(self._checked_rows(), maxlen=0)
        if np.logical_or.reduce([column.filled() for column in cells.columns.values()]).all():
            return cells
        return cells.take(self._rows_with_text())

    def _load_row_by_row(self, positions: Sequence[int]) -> Cells:
        """Slower than Arrow, but takes rows of differing length and spaces before quotes."""
        return cells_from_rows(
            self._checked_rows(), positions, width=self.width, first_row=self.leading_rows + 1
        )

    def _checked_rows(self) -> Iterator[list[str]]:
        """Yield the rows below the header, unless a stray quote makes one swallow the next."""
        last_line = self.leading_lines
        rows = islice(self.rows(), self.leading_rows, None)
        for number, (row, line) in enumerate(rows, self.leading_rows + 1):
            if line > last_line + 1 and any(map(self._holds_a_row, row)):
                raise _UnclosedQuoteError(
                    f"row {number} opens a quote mark that it does not close. Remove or close it."
                )
            last_line = line
            yield row

    def _holds_a_row(self, cell: str) -> bool:
        return any(
            line.count(self.delimiter) >= self.width - 1 and len(_NUMBER.findall(line)) >= 2
            for line in cell.splitlines()[1:]
        )

    def _load_rectangle(
        self, positions: Sequence[int], typings: Sequence[Mapping[int, Typed]]
    ) -> Cells:
        for typed in typings:
            with suppress(pa.ArrowInvalid):
                return self._load_columns(positions, typed)
        return self._load_columns(positions, {})

    def _load_columns(self, positions: Sequence[int], typed: Mapping[int, Typed]) -> Cells:
        text = Typed(_ENCODED, Column.from_cells)
        kinds = {position: typed.get(position, text) for position in positions}
        types = {position: kind.type for position, kind in kinds.items()}
        table = arrow_csv.read_csv(**self._arrow_options(types, in_haste=bool(typed)))
        columns = {position: kind.column(table[str(position)]) for position, kind in kinds.items()}
        return Cells.numbered(columns, self.leading_rows + 1)

    def _rows_with_text(self) -> Mask:
        masks = []
        types = dict.fromkeys(range(self.width), pa.string())
        for batch in arrow_csv.open_csv(**self._arrow_options(types)):
            joined = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*batch.columns, ""))
            masks.append(pc.not_equal(joined, "").to_numpy(zero_copy_only=False))
        return np.concatenate(masks)

    def _arrow_options(
        self, types: Mapping[int, pa.DataType], *, in_haste: bool = False
    ) -> dict[str, object]:
        wanted = {str(position): cell_type for position, cell_type in types.items()}
        return {
            "input_file": pa.OSFile(str(self.path)),
            "read_options": arrow_csv.ReadOptions(
                column_names=[str(position) for position in range(self.width)],
                skip_rows=self.leading_lines,
                # Arrow drops a byte-order mark itself, and need not recode UTF-8.
                encoding="utf8" if self.encoding == "utf-8-sig" else self.encoding,
                block_size=_BLOCK_BYTES if in_haste else _BLOCK_BYTES // 4,
                use_threads=in_haste,
            ),
            "parse_options": arrow_csv.ParseOptions(
                delimiter=self.delimiter,
                quote_char=self.quote or False,
                newlines_in_values=bool(self.quote),
                ignore_empty_lines=False,
            ),
            "convert_options": arrow_csv.ConvertOptions(
                include_columns=list(wanted),
                column_types=wanted,
                null_values=["", *NULLS.to_pylist()],
            ),
        }


def open_delimited(path: Path, score: HeaderScore, given_encoding: str | None = None) -> Table:
    encoding = text_encoding(path, given_encoding)
    candidates = [_with_header(TextFile(path, encoding, mark), score) for mark in _DELIMITERS]
    # Spaces separate cells only in a header that has no other separator.
    if set("".join(candidates[-1][1])) & set(_DELIMITERS[:-1]):
        candidates.pop()
    # Where no header is known, the separator that makes most columns lets the user map them.
    file, headers = max(candidates, key=lambda each: score(each[1]) or -1 / (1 + len(each[1])))
    if not any(headers):
        raise InputError("it is empty.")
    if len(headers) > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS:,} columns.")
    if file.delimiter == "\t" and recognise_source(headers).unquoted:
        unquoted, raw_headers = _with_header(replace(file, quote=""), score)
        # Quoted headers show that another program has saved it since.
        if raw_headers == headers:
            file = unquoted
    guessed = None if given_encoding or encoding.startswith("utf") else encoding
    return Table(headers, file.load, guessed_encoding=guessed, load_typed=file.load)


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise InputError(f"--encoding is '{name[:40]}', which is none. Try cp1250.") from error
    encoding = codecs.lookup(name).name
    return "utf-8-sig" if encoding == "utf-8" else encoding


def text_encoding(path: Path, given: str | None = None) -> str:
    if given:
        return _known_encoding(given)
    if not (sample := _telling_sample(path)):
        return "utf-8-sig"
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample),
        include_encodings=_ENCODINGS,
        compat_names=False,
    )
    best = max(guesses, key=lambda each: each["confidence"] * _ODDS.get(each["encoding"], 1))
    if best["encoding"] is None:
        raise InputError("it is not a table of text, a workbook or a vector file.")
    return _known_encoding(best["encoding"])


def _telling_sample(path: Path) -> bytes:
    """Return the first block that is not plain ASCII: a large file does not fit in memory."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            # End on a whole character.
            while not block[-2:].isascii() and len(block) < _BLOCK_BYTES + 2**10:
                if not (more := file.read(2)):
                    break
                block += more
            if not block.isascii():
                return block
    return b""


def _with_header(file: TextFile, score: HeaderScore) -> tuple[TextFile, tuple[str, ...]]:
    top: list[tuple[list[str], int]] = []
    # The wrong delimiter can make one endless cell of the file.
    with suppress(csv.Error):
        top.extend(islice(file.rows(), HEADER_SEARCH_ROWS))
    if not top:
        return file, ()
    position = find_header([row for row, _ in top], score)
    row, line = top[position]
    file = replace(file, width=len(row), leading_rows=position + 1, leading_lines=line)
    return file, tuple(cell.strip() for cell in row)
