"""The one reader of species records, for commands, pages and the API alike."""

import csv
import lzma
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

import pandas as pd
import pyarrow as pa

from fieldfare.errors import InputError
from fieldfare.records import meaning
from fieldfare.records.column import Column
from fieldfare.records.dates import check_date_order, read_days
from fieldfare.records.files import open_table
from fieldfare.records.identity import Values, read_identities
from fieldfare.records.mapping import (
    header_positions,
    header_score,
    headers_with_word,
    map_columns,
    missing_column,
)
from fieldfare.records.places import read_places
from fieldfare.records.plots import load_plots
from fieldfare.records.sheet import Sheet
from fieldfare.records.sources import recognise_source
from fieldfare.records.table import Table
from fieldfare.records.vocabulary import licence_code, says_something

# The zip module raises NotImplementedError for some damage.
_DAMAGE = (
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


@dataclass(frozen=True)
class Records:
    """A file's usable rows and its skipped ones. docs/record-files.md lists their columns."""

    source: str
    # Our field -> the file's header.
    columns: dict[str, str]
    headers: tuple[str, ...]
    rows: pd.DataFrame
    skipped: pd.DataFrame

    @property
    def read(self) -> int:
        return len(self.rows) + len(self.skipped)


def read_records(
    path: Path,
    *,
    crs: str | None = None,
    date_order: str | None = None,
    columns: Mapping[str, str] | None = None,
    name: str | None = None,
) -> Records:
    """Read a file of records, or raise InputError if the file as a whole cannot be used.

    `crs` and `date_order` are for files that do not say. `columns` maps our fields to headers,
    over the source's own mapping. `name` stands for the file in messages.
    """
    path, chosen = Path(path), columns or {}
    name = name or path.name
    try:
        order = check_date_order(date_order)
        with TemporaryDirectory(prefix="fieldfare-") as scratch:
            table = open_table(path, header_score(chosen), Path(scratch))
            sheet = _load_sheet(table, chosen)
        if table.crs:
            # An attribute's datum describes the point as it was recorded, not the geometry.
            sheet["datum"] = Column.constant("", len(sheet))
        rows = _usable_rows(sheet, _read_values(sheet, table.crs or crs, order))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name}: it cannot be read ({cause}).") from error
    return Records(sheet.source.key, sheet.headers, table.headers, rows, sheet.skipped())


def _load_sheet(table: Table, chosen: Mapping[str, str]) -> Sheet:
    keys = header_positions(table)
    source = recognise_source(keys)
    positions = map_columns(table, source, chosen)
    if not {"taxon", "genus"} & set(positions):
        if plots := load_plots(table, source, positions):
            return plots
        # A vaguer header holds the taxon only when nothing else can.
        vague = headers_with_word(table, "species|taxon|plant|weed")
        if len(vague) != 1 and "name" not in keys:
            raise missing_column("taxon", table.headers)
        positions["taxon"] = vague[0] if len(vague) == 1 else keys["name"]
    return Sheet(source, table.load(sorted(set(positions.values()))), positions, table.headers)


def _read_values(sheet: Sheet, crs: str | None, date_order: str | None) -> Values:
    taxa = meaning.read_taxa(sheet)
    places = read_places(sheet, crs)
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
    sources, ids = read_identities(sheet, values, places.x, places.y)
    return {"row": sheet.row_numbers, "source": sources, "source_id": ids, **values}


def _usable_rows(sheet: Sheet, values: Values) -> pd.DataFrame:
    keep = sheet.usable
    frame = {}
    for field, value in values.items():
        # Arrow holds on to what it has freed, which for a million rows is a third of the peak.
        pa.default_memory_pool().release_unused()
        if isinstance(value, Column):
            frame[field] = value.take(keep).text().to_pandas()
        else:
            frame[field] = value if keep.all() else value[keep]
    return pd.DataFrame(frame, copy=False)
