"""The one reader of species records, for commands, pages and the API alike."""

import csv
import lzma
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa

from fieldfare.errors import InputError
from fieldfare.records import meaning
from fieldfare.records.column import Column, Mask
from fieldfare.records.dates import check_date_order, read_days
from fieldfare.records.files import open_table
from fieldfare.records.formulas import remove_apostrophes
from fieldfare.records.identity import Values, given_identities, published_uuids, read_identities
from fieldfare.records.mapping import (
    check_place,
    header_positions,
    header_score,
    headers_with_word,
    map_columns,
    missing_column,
)
from fieldfare.records.own_ids import dataset_ids, own_id_header
from fieldfare.records.places import Places, read_places
from fieldfare.records.plots import load_plots
from fieldfare.records.sheet import Sheet
from fieldfare.records.sources import recognise_source
from fieldfare.records.table import Cells, Table, cell_text, cells_from_rows
from fieldfare.records.typed import typings
from fieldfare.records.vocabulary import licence_code, says_something

# The zip module raises NotImplementedError for some damage.
DAMAGE = (
    NotImplementedError,
    OSError,
    EOFError,
    UnicodeError,
    BadZipFile,
    zlib.error,
    lzma.LZMAError,
    csv.Error,
    pa.ArrowException,
)
# These never decide whether a row is usable, or what its sighting is.
_DESCRIPTIVE = ("common_name", "taxon_group", "observer", "licence", "locality", "notes", "own_id")
SIGHTING = (
    *("taxon", "longitude", "latitude", "accuracy_m", "obscured", "first_day", "last_day"),
    *("verification", "finding", "wild", "voucher"),
)


@dataclass(frozen=True)
class Layout:
    """Where a file comes from, and what its columns are taken to hold."""

    source: str
    # Our field -> the file's header.
    columns: dict[str, str]
    headers: tuple[str, ...]


@dataclass(frozen=True)
class Records(Layout):
    """A file's usable rows and its skipped ones. docs/record-files.md lists their columns."""

    rows: pd.DataFrame
    skipped: pd.DataFrame
    # The columns of `rows` on which the file speaks in full. A blank in any other says nothing.
    stated: frozenset[str]
    # `source` and `source_id` of the records that a service lists without their place.
    withheld: pd.DataFrame
    # The header of a column that would tell the rows apart, if the dataset were named.
    own_id: str | None
    # The code page that the text was taken to be in, if nothing settled it.
    guessed_encoding: str | None

    @property
    def read(self) -> int:
        return len(self.rows) + len(self.skipped)


def read_records(
    path: Path,
    *,
    crs: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    dataset: str | None = None,
    name: str | None = None,
) -> Records:
    """Read a file of records, or raise InputError if the file as a whole cannot be used.

    `crs`, `date_order` and `encoding` are for files that do not say. `columns` maps our fields to
    headers, over the source's own mapping. `dataset` lets a table's own identifiers name its rows.
    `name` stands for the file in messages.
    """
    path, chosen = Path(path), columns or {}
    with blaming(name or path.name):
        order = check_date_order(date_order)
        with _opened(path, chosen, encoding) as table:
            sheet = _load_sheet(table, chosen)
        return _records(table, sheet, crs=crs, date_order=order, dataset=dataset)


def read_sightings(
    path: Path, *, crs: str | None = None, date_order: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the `rows` and `skipped` of `read_records`, but only the columns in SIGHTING.

    It is several times quicker: it makes up no identifiers, and its text is categorical.
    """
    with blaming(path.name):
        order = check_date_order(date_order)
        with _opened(path, {}, None) as table:
            sheet = _load_sheet(table, {}, briefly=True)
        values = _read_values(sheet, table, crs, order)[0]
        given_identities(sheet)
    keep = slice(None) if sheet.usable.all() else sheet.usable
    columns = {
        field: value.take(keep).categorical() if isinstance(value, Column) else value[keep]
        for field, value in values.items()
        if field in SIGHTING
    }
    return pd.DataFrame(columns, copy=False), sheet.skipped()


def read_rows(headers: Sequence[str], rows: Sequence[Sequence[object]], *, name: str) -> Records:
    """Read rows that are already in memory, as if a file held them."""

    def load(positions: Sequence[int]) -> Cells:
        texts = ([cell_text(cell) for cell in row] for row in rows)
        return cells_from_rows(texts, positions, width=len(headers), first_row=2)

    table = Table(tuple(headers), load)
    with blaming(name):
        return _records(table, _load_sheet(table, {}))


def read_layout(path: Path, *, columns: Mapping[str, str], encoding: str | None = None) -> Layout:
    """Read only the headers, which is possible even where `read_records` has a question."""
    with blaming(path.name), _opened(path, columns, encoding) as table:
        source = recognise_source(header_positions(table))
        positions = map_columns(table, source, columns)
    mapped = {field: table.headers[position] for field, position in positions.items()}
    return Layout(source.key, mapped, table.headers)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name}: it cannot be read ({cause}).") from error


@contextmanager
def _opened(path: Path, chosen: Mapping[str, str], encoding: str | None) -> Iterator[Table]:
    with TemporaryDirectory(prefix="fieldfare-") as scratch:
        yield open_table(path, header_score(chosen), Path(scratch), encoding)


def _records(
    table: Table,
    sheet: Sheet,
    *,
    crs: str | None = None,
    date_order: str | None = None,
    dataset: str | None = None,
) -> Records:
    values = _with_identities(sheet, *_read_values(sheet, table, crs, date_order))
    if dataset:
        values = {**values, "content_id": values["source_id"]}
        values["source_id"] = dataset_ids(sheet, values, dataset)
    unplaced = ~sheet["longitude"].filled() & ~sheet["latitude"].filled()
    named = {field: values[field] for field in ("source", "source_id")}
    withheld = _frame(named, unplaced & (sheet.source.id_pattern is not None))
    return Records(
        sheet.source.key,
        sheet.headers,
        table.headers,
        rows=_frame(values, sheet.usable),
        skipped=sheet.skipped(),
        stated=meaning.stated_values(sheet),
        withheld=withheld,
        own_id=own_id_header(sheet),
        guessed_encoding=table.guessed_encoding,
    )


def _load_sheet(table: Table, chosen: Mapping[str, str], *, briefly: bool = False) -> Sheet:
    keys = header_positions(table)
    source = recognise_source(keys)
    positions = map_columns(table, source, chosen)
    check_place(table.headers, positions)
    if not {"taxon", "genus"} & set(positions):
        if plots := load_plots(table, source, positions):
            return plots
        # A vaguer header holds the taxon only when nothing else can.
        vague = headers_with_word(table, "species|taxon|plant|weed")
        if len(vague) != 1 and "name" not in keys:
            raise missing_column("taxon", table.headers)
        positions["taxon"] = vague[0] if len(vague) == 1 else keys["name"]
    if briefly:
        positions = {field: p for field, p in positions.items() if field not in _DESCRIPTIVE}
    wanted = sorted(set(positions.values()))
    if briefly and table.load_typed:
        cells = table.load_typed(wanted, typings(positions))
    else:
        cells = table.load(wanted)
    return Sheet(source, cells, positions, table.headers)


def _read_values(
    sheet: Sheet, table: Table, crs: str | None, date_order: str | None
) -> tuple[Values, Places]:
    if table.crs:
        # An attribute's datum describes the point as it was recorded, not the geometry.
        sheet["datum"] = Column.constant("", len(sheet))
    remove_apostrophes(sheet)
    taxa = meaning.read_taxa(sheet)
    places = read_places(sheet, table.crs or crs)
    first_day, last_day = read_days(sheet, date_order)
    source_status, verification = meaning.read_verification(sheet)
    values: Values = {
        "source_status": source_status,
        "verification": verification,
        "taxon": taxa,
        "common_name": sheet["common_name"],
        "taxon_group": sheet["taxon_group"],
        "longitude": places.longitude,
        "latitude": places.latitude,
        "accuracy_m": places.accuracy_m,
        "obscured": places.obscured,
        "private": places.private,
        "first_day": first_day,
        "last_day": last_day,
        "finding": meaning.read_findings(sheet, places.decimal_mark),
        "wild": meaning.read_wild(sheet),
        "harm": says_something(sheet["harm"]),
        "voucher": meaning.read_vouchers(sheet),
        "observer": sheet["observer"],
        "licence": sheet["licence"].convert(licence_code),
        "locality": sheet["locality"],
        "notes": sheet["notes"],
        "abundance": meaning.read_abundance(sheet),
        "infested_area_m2": meaning.read_infested_area(sheet, places.decimal_mark),
    }
    return values, places


def _with_identities(sheet: Sheet, values: Values, places: Places) -> Values:
    sources, ids = read_identities(sheet, values, places.x, places.y)
    identity = {"source": sources, "source_id": ids, "uuid": published_uuids(sheet)}
    if "report_key" in sheet:
        identity["report_key"] = sheet["report_key"]
    return {"row": sheet.row_numbers, **identity, **values}


def _frame(values: Values, keep: Mask) -> pd.DataFrame:
    frame = {}
    for field, value in values.items():
        # Arrow holds on to what it has freed, which for a million rows is a third of the peak.
        pa.default_memory_pool().release_unused()
        if isinstance(value, Column):
            frame[field] = value.take(keep).text().to_pandas()
        else:
            frame[field] = np.require(value if keep.all() else value[keep], requirements="W")
    return pd.DataFrame(frame, copy=False)
