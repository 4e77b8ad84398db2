"""Excel and GeoPackage, which are complete on disk before their first byte is sent."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyogrio
import shapely
import xlsxwriter

from fieldfare.errors import InputError
from occurrences.exports.text import COORDINATES

LONGEST_CELL = 32_767
CHUNK_BYTES = 2**20


def excel_chunks(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    with TemporaryDirectory(prefix="fieldfare-") as scratch:
        path = Path(scratch, "reports.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(path, options) as workbook:
            sheet, row = workbook.add_worksheet("Reports"), 0
            sheet.freeze_panes(1, 0)
            for table in tables:
                if row == 0:
                    sheet.set_column(0, table.num_columns - 1, 20)
                    sheet.write_row(0, 0, table.column_names, workbook.add_format({"bold": True}))
                for values in zip(*(column.to_pylist() for column in table.columns), strict=True):
                    row += 1
                    _write_row(sheet, row, values)
        yield from _content(path)


def _write_row(sheet: xlsxwriter.worksheet.Worksheet, row: int, values: tuple[object, ...]) -> None:
    for column, value in enumerate(values):
        if not isinstance(value, str):
            sheet.write(row, column, value)
        elif len(value) >= LONGEST_CELL:
            raise InputError(f"Report {values[0]} has more text than a cell holds. Use CSV.")
        elif value:
            # XlsxWriter would take text between these tags for its own markup.
            sheet.write_string(row, column, f"{value} " if value.endswith("</r>") else value)


def geopackage_chunks(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    def with_points(table: pa.Table) -> pa.Table:
        points = shapely.points(*(table[name].to_numpy() for name in COORDINATES))
        geometry = pa.array(shapely.to_wkb(points), pa.binary())
        return table.drop_columns(COORDINATES).append_column("geom", geometry)

    rest = map(with_points, tables)
    first = next(rest)
    batches = (batch for table in chain([first], rest) for batch in table.to_batches())
    with TemporaryDirectory(prefix="fieldfare-") as scratch:
        pyogrio.write_arrow(
            pa.RecordBatchReader.from_batches(first.schema, batches),
            path := Path(scratch, "reports.gpkg"),
            geometry_name="geom",
            geometry_type="Point",
            crs="EPSG:4326",
        )
        yield from _content(path)


def _content(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
