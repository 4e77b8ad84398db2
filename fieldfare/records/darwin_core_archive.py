"""The occurrences of a Darwin Core Archive, as its meta.xml describes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree import ElementTree

import pyarrow.compute as pc

from fieldfare.errors import InputError
from fieldfare.records.column import Column
from fieldfare.records.delimited import TextFile, text_encoding
from fieldfare.records.limits import MAX_COLUMNS
from fieldfare.records.table import Cells, Table
from fieldfare.records.unpack import Archive

# A header for the column that links an extension's rows to the core's.
_LINK = "coreid"


@dataclass(frozen=True)
class _Part:
    """The core or one extension."""

    file: TextFile
    indexes: dict[str, int]
    defaults: dict[str, str]

    @property
    def terms(self) -> list[str]:
        return list(self.indexes | self.defaults)

    def load(self, terms: Sequence[str]) -> tuple[Cells, dict[str, Column]]:
        cells = self.file.load(sorted({0, *(self.indexes.get(term, 0) for term in terms)}))
        empty = Column.constant("", len(cells.row_numbers))
        return cells, {
            term: cells.columns.get(self.indexes.get(term, -1), empty).otherwise(
                self.defaults.get(term, "")
            )
            for term in terms
        }


def open_darwin_core_archive(archive: Archive, descriptor: str) -> Table:
    occurrences, events = _read_descriptor(archive, descriptor)
    terms = dict.fromkeys(occurrences.terms + (events.terms if events else []))
    headers = tuple(term for term in terms if term != _LINK)

    def load(positions: Sequence[int]) -> Cells:
        wanted = [headers[position] for position in positions]
        cells, columns = occurrences.load([*wanted, _LINK] if events else wanted)
        if events:
            columns = _with_events(columns, events.load([*wanted, _LINK])[1])
        by_position = {position: columns[headers[position]] for position in positions}
        return Cells(by_position, cells.row_numbers, cells.overlong)

    return Table(headers, load)


def _with_events(occurrences: dict[str, Column], events: dict[str, Column]) -> dict[str, Column]:
    """Fill what an occurrence leaves empty, such as its date and place, from its event."""
    if not len(events[_LINK]):
        return occurrences
    matches = pc.index_in(occurrences[_LINK].text(), events[_LINK].text())
    rows = matches.fill_null(-1).to_numpy()
    return {
        term: column.otherwise(events[term].take(rows).put(rows < 0, ""))
        for term, column in occurrences.items()
    }


def _read_descriptor(archive: Archive, descriptor: str) -> tuple[_Part, _Part | None]:
    folder = PurePosixPath(descriptor).parent
    try:
        root = ElementTree.parse(archive.extract(descriptor)).getroot()
        tables = {_last_word(table.get("rowType", "")): table for table in reversed(root)}
        if "Occurrence" not in tables:
            raise InputError("its meta.xml describes no table of occurrences.")
        occurrences, core = tables["Occurrence"], root.find("{*}core")
        has_events = core is not None and core is tables.get("Event")
        events = read_part(archive, folder, tables["Event"]) if has_events else None
        return read_part(archive, folder, occurrences), events
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"its meta.xml is not valid ({error}).") from error


def read_part(archive: Archive, folder: PurePosixPath, table: ElementTree.Element) -> _Part:
    locations = [(each.text or "").strip() for each in table.findall("{*}files/{*}location")]
    if len(locations) != 1:
        raise InputError(f"its meta.xml names {len(locations)} files for a table, not one.")
    indexes, defaults = {}, {}
    for field in table:
        is_link = _last_word(field.tag).lower() in ("id", "coreid")
        term = _LINK if is_link else _last_word(field.get("term", ""))
        if "index" in field.attrib:
            indexes[term] = int(field.attrib["index"])
        if "default" in field.attrib:
            defaults[term] = field.attrib["default"]
    delimiter = table.get("fieldsTerminatedBy", ",").replace("\\t", "\t")
    quote = table.get("fieldsEnclosedBy", '"')
    header_lines = int(table.get("ignoreHeaderLines", "0"))
    if len(delimiter) != 1 or len(quote) > 1 or not (delimiter + quote).isascii():
        raise ValueError("a separator or quote mark is not one plain character")
    if not all(0 <= number < MAX_COLUMNS for number in (*indexes.values(), header_lines)):
        raise ValueError("an index is out of range")

    path = archive.extract(str(folder / locations[0]))
    encoding = table.get("encoding") or text_encoding(path)
    file = TextFile(path, encoding, delimiter, quote, 0, header_lines, header_lines)
    return _Part(file.as_wide_as_first_row(max(indexes.values(), default=0) + 1), indexes, defaults)


def _last_word(uri: str) -> str:
    return re.split("[/#}]", uri)[-1]
